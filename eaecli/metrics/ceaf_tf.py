"""CEAF-TF, on role fillers (Du et al. 2021, GRIT) and on templates (Du et al. 2021, GTT)."""

import re
import string
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

from eaecli.document import POOLED, Document, Event
from eaecli.metrics import Comparison, Counts, Pair, summed
from eaecli.metrics.assignment import best_pairs, one_to_one

TYPE_SLOT = "incident_type"
"""The row in which a template's type is counted."""

Entity = frozenset[str]
"""An entity's normalised mentions."""
Fillers = dict[str, list[Entity]]
"""Entities by role."""

_PUNCTUATION = str.maketrans("", "", string.punctuation)
_ARTICLE = re.compile(r"\b(?:a|an|the)\b")


class CeafTf:
    """Entities by their strings, on role fillers or on templates, as for MUC-4.

    A predicted entity is its `text`, or with `all_mentions` matches only if all its mentions do.
    """

    def __init__(self, *, all_mentions: bool = False) -> None:
        self.all_mentions = all_mentions

    def compare(self, pairs: Sequence[Pair]) -> Comparison:
        predicted_types = {event.type for predicted, _ in pairs for event in predicted.events}
        gold_types = {event.type for _, gold in pairs for event in gold.events}
        templates = len(gold_types) > 1 or any(_has_several_templates(g) for _, g in pairs)
        warnings = []
        if templates and predicted_types == {POOLED} and POOLED not in gold_types:
            templates = False
            warnings.append(
                "the gold has templates but the predictions are pooled role fillers, so the gold "
                "is pooled too; the figures do not compare with published ones"
            )
        elif not templates and any(_has_several_templates(predicted) for predicted, _ in pairs):
            warnings.append("the gold has role fillers, so the predicted templates are pooled")
        if not self.all_mentions and any(_has_bare_clusters(predicted) for predicted, _ in pairs):
            warnings.append(
                "each predicted entity is scored by one of its mentions; to require them all, as "
                "GRIT's and GTT's scorers do, add --set ceaf-tf.all_mentions=true"
            )
        count = _count_templates if templates else _count_fillers
        documents = [count(predicted, gold, self.all_mentions) for predicted, gold in pairs]
        return Comparison(documents, "templates" if templates else "role fillers", warnings)

    def extras(self, pairs: Sequence[Pair]) -> dict[str, dict[str, Counts]]:
        return {}


@lru_cache(maxsize=1 << 16)
def normalise(text: str) -> str:
    """Compose accents and lower-case, then drop ASCII punctuation, articles and extra spaces."""
    text = unicodedata.normalize("NFC", text).lower()
    return " ".join(_ARTICLE.sub(" ", text.translate(_PUNCTUATION)).split())


def _has_several_templates(document: Document) -> bool:
    return sum(event.trigger is None for event in document.events) > 1


def _has_bare_clusters(predicted: Document) -> bool:
    """Whether entities are lists of strings without a text, as in GRIT's and GTT's layouts."""
    arguments = (argument for event in predicted.events for argument in event.arguments)
    return not predicted.text and any(a.start is None and len(a.strings) > 1 for a in arguments)


def _fillers(events: Sequence[Event], all_mentions: bool) -> Fillers:
    """The events' entities, pooled. One that an earlier event has in that role counts once."""
    fillers: Fillers = defaultdict(list)
    earlier: set[tuple[str, Entity]] = set()
    for event in events:
        slots = [
            (a.role, frozenset(map(normalise, a.strings if all_mentions else [a.text])))
            for a in event.arguments
        ]
        for role, entity in slots:
            if (role, entity) not in earlier:
                fillers[role].append(entity)
        earlier.update(slots)
    return fillers


def _count_fillers(predicted: Document, gold: Document, all_mentions: bool) -> dict[str, Counts]:
    found = _fillers(predicted.events, all_mentions)
    wanted = _fillers(gold.events, all_mentions=True)
    return {
        role: one_to_one([[p <= g for g in wanted[role]] for p in found[role]], len(wanted[role]))
        for role in wanted | found
    }


def _count_templates(predicted: Document, gold: Document, all_mentions: bool) -> dict[str, Counts]:
    found = [(event.type, _fillers([event], all_mentions)) for event in predicted.events]
    wanted = [(event.type, _fillers([event], all_mentions=True)) for event in _distinct(gold)]
    hits = [[_hits(p, g) if kind in kinds else {} for kinds, g in wanted] for kind, p in found]
    gains = [[sum(c.precise + c.recalled for c in pair.values()) for pair in row] for row in hits]
    return summed(
        [
            {TYPE_SLOT: Counts(predicted=len(found), gold=len(wanted))},
            *({role: Counts(gold=len(g[role])) for role in g} for _, g in wanted),
            *({role: Counts(predicted=len(p[role])) for role in p} for _, p in found),
            *(hits[i][j] for i, j in best_pairs(gains)),
        ]
    )


def _hits(found: Fillers, wanted: Fillers) -> dict[str, Counts]:
    """The precise and the recalled slots of two templates, were they aligned."""
    hits = {TYPE_SLOT: Counts(precise=1, recalled=1)}
    for role in found.keys() & wanted.keys():
        hits[role] = Counts(
            precise=sum(any(p <= g for g in wanted[role]) for p in found[role]),
            recalled=sum(any(p <= g for p in found[role]) for g in wanted[role]),
        )
    return hits


def _distinct(gold: Document) -> list[Event]:
    """Templates with the same type and the same strings count once."""

    def content(event: Event) -> tuple[object, ...]:
        by_role = sorted(event.arguments, key=lambda argument: argument.role)
        return event.type, *((argument.role, *argument.strings) for argument in by_role)

    return list({content(event): event for event in gold.events}.values())
