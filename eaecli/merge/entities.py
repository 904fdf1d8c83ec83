"""Build entities from groups of mentions."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import replace
from typing import TypeVar

from eaecli.document import Argument

Key = TypeVar("Key", bound=Hashable)


def confidence(mention: Argument) -> float:
    """A mention's score."""
    return mention.score or 0.0


def grouped(mentions: Iterable[Argument], key: Callable[[str], Key]) -> dict[Key, list[Argument]]:
    """The mentions by the key of their text."""
    groups: dict[Key, list[Argument]] = {}
    for mention in mentions:
        groups.setdefault(key(mention.text), []).append(mention)
    return groups


def entity(mentions: Sequence[Argument], chosen: Argument | None = None) -> Argument:
    """One argument with the best mention's score, and the text of that one or the `chosen` one."""
    best = max(mentions, key=confidence)
    ordered = [mention.mention for mention in in_text_order(mentions)]
    return replace(chosen or best, score=best.score, mentions=ordered)


def in_text_order(arguments: Iterable[Argument]) -> list[Argument]:
    """Sorted by their first mentions."""
    return sorted(arguments, key=lambda a: (a.mentions[0].start or 0, a.mentions[0].end or 0))
