"""Mergers that go by spelling alone."""

from collections.abc import Sequence

from eaecli.document import Argument
from eaecli.merge.entities import confidence, entity, grouped, in_text_order
from eaecli.merge.names import Covers, Name, folded, longest_first, name_of, spellings


class NoMerger:
    """Keep every mention as an argument of its own."""

    def merge(self, mentions: Sequence[Argument]) -> list[Argument]:
        """The mentions as they are."""
        return list(mentions)


class ExactMerger:
    """Join mentions that are the same string, up to case and spacing (RICB's ablation)."""

    def merge(self, mentions: Sequence[Argument]) -> list[Argument]:
        """One entity for each string."""
        return [entity(group) for group in grouped(mentions, folded).values()]


class FuzzyMerger:
    """Join a name with its shorter forms, spelling variants and acronyms."""

    def merge(self, mentions: Sequence[Argument]) -> list[Argument]:
        """Longest first, each name joins one full name that covers it, or becomes a full name.

        Full names never join, so "Garcia" cannot chain two people: it goes to the likelier one.
        """
        groups = grouped(mentions, name_of)
        best = {name: max(map(confidence, group)) for name, group in groups.items()}
        covers = Covers(spellings(groups))
        entities: dict[Name, list[Argument]] = {}
        for name in longest_first(groups):
            full = max(covers.of(name), key=best.__getitem__, default=name)
            covers.add(name, full)
            entities.setdefault(full, []).extend(groups[name])
        return in_text_order(map(entity, entities.values()))
