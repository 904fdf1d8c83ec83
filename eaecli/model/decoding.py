"""From the network's confidences to a document's events."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import torch
from torch import Tensor

from eaecli.constraints import constrain
from eaecli.document import Argument, Document, Event, Schema
from eaecli.merge import Merger
from eaecli.merge.entities import confidence
from eaecli.model.network import Network
from eaecli.model.spec import Spec
from eaecli.model.units import Batch, Unit, batched

Found = dict[tuple[int, int], list[Argument]]
"""Unmerged mentions in text order, by the index of their event and of their role."""

_UNITS_PER_BATCH = 32


@torch.no_grad()
def find_mentions(
    network: Network,
    spec: Spec,
    document: Document,
    units: Sequence[Unit],
    threshold: float,
    schema: Schema | None = None,
) -> Found:
    """The mentions above a threshold. No batch mixes documents, so none affects another."""
    found: Found = defaultdict(list)
    permits = [_allowed(event, spec, schema) for event in _empty_events(document, spec)]
    for run in batched(units, _UNITS_PER_BATCH, spec.config.batch_words):
        spans, vectors, _ = network(Batch(run, network.device))
        scores = network.loss.confidences(vectors)
        allowed = scores.new_tensor([permits[unit.event] for unit in run])
        scores = _decided(scores, allowed[spans[:, 0]], network.loss.exclusive)
        rows, roles = (scores > threshold).nonzero().unbind(1)
        hits = zip(spans[rows].tolist(), roles.tolist(), scores[rows, roles].tolist(), strict=True)
        for (index, first, last), role, score in hits:
            start, end = run[index].passage.words.characters((first, last))
            mention = Argument(spec.roles[role], document.text[start:end], start, end, score)
            found[run[index].event, role].append(mention)
    if spec.config.candidates == "gold":  # Given spans may nest, and all be right.
        return found
    return {key: _without_overlaps(mentions) for key, mentions in found.items()}


def assemble(
    spec: Spec,
    document: Document,
    found: Found,
    threshold: float,
    merger: Merger,
    schema: Schema | None = None,
) -> Document:
    """The document with its predicted events in place of any that it had."""
    events = _empty_events(document, spec)
    for (event, _), mentions in sorted(found.items()):
        if kept := [mention for mention in mentions if confidence(mention) > threshold]:
            merged = (replace(one, score=round(confidence(one), 4)) for one in merger.merge(kept))
            events[event].arguments += sorted(merged, key=lambda one: (-confidence(one), one.start))
    if schema is not None:
        events = [constrain(event, schema) for event in events]
    return replace(
        document,
        events=[event for event in events if event.trigger or event.arguments],
        candidates=document.candidates if spec.config.candidates == "gold" else None,
    )


def _empty_events(document: Document, spec: Spec) -> list[Event]:
    if spec.triggered:
        return [Event(event.type, event.trigger) for event in document.triggered_events]
    return [Event(spec.event_types[0])]


def _allowed(event: Event, spec: Spec, schema: Schema | None) -> list[bool]:
    roles = schema.get(event.type) if schema else None
    return [roles is None or role in roles for role in spec.roles]


def _decided(scores: Tensor, allowed: Tensor, exclusive: bool) -> Tensor:
    """Zero the roles that a span may not fill and, where roles compete, those that lose."""
    permitted = scores * allowed
    if not exclusive:
        return permitted
    best, role = permitted.max(1, keepdim=True)
    none = 1 - scores.sum(1, keepdim=True)
    return torch.zeros_like(scores).scatter_(1, role, best * (best > none))


def _without_overlaps(mentions: list[Argument]) -> list[Argument]:
    """Of overlapping mentions in one role, the most confident."""

    def winners() -> Iterator[Argument]:
        taken: set[int] = set()
        for mention in sorted(mentions, key=confidence, reverse=True):
            characters = range(mention.start or 0, mention.end or 0)
            if taken.isdisjoint(characters):
                taken.update(characters)
                yield mention

    return sorted(winners(), key=lambda mention: mention.start or 0)
