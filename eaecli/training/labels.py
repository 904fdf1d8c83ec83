"""Find the gold arguments among a unit's words."""

from collections.abc import Sequence

import torch

from eaecli.document import Argument, Document, Span
from eaecli.errors import EaeError, log
from eaecli.model.framing import place
from eaecli.model.network import Network
from eaecli.model.spec import Spec
from eaecli.model.units import Batch, Unit

Framed = Sequence[tuple[Document, list[Unit]]]
"""Documents, each with its units."""


def gold_spans(argument: Argument, unit: Unit) -> set[Span]:
    """With a trigger, the annotated mention. Without, every occurrence of any of its strings.

    Role-filler data gives one occurrence of each string, not always the one in the event's
    description, and the metric accepts them all.
    """
    words = unit.passage.words
    if unit.trigger:
        span = place(argument.mention, words, near=unit.trigger[0])
        return {span} if span else set()
    spans = {span for string in argument.strings for span in words.occurrences(string)}
    placed = (place(one, words) for one in argument.mentions if one.start is not None)
    return spans or {span for span in placed if span}


def label(framed: Framed, spec: Spec) -> None:
    """Fill in the units' labels, and warn of arguments that are not in their text."""
    roles = {role: index for index, role in enumerate(spec.roles)}
    lost = []
    for document, units in framed:
        for argument, own in _arguments(document, units):
            spans = [gold_spans(argument, unit) for unit in own]
            for unit, found in zip(own, spans, strict=True):
                unit.labels += [(span, roles[argument.role]) for span in sorted(found)]
            if not any(spans):
                lost.append(f"{document.where}: {argument.role} {argument.text!r}")
    if not any(unit.labels for _, units in framed for unit in units):
        raise EaeError(f"no labelled argument is in its document's text, as in {lost[0]}")
    if lost:
        shown = "".join(f"\n  {line}" for line in lost[:5])
        log.warning("%d arguments are not in their text, and are left out:%s", len(lost), shown)


@torch.no_grad()
def recall_ceiling(network: Network, framed: Framed) -> float:
    """The per cent of gold arguments that have a mention among the candidates."""
    reached = []
    for document, units in framed:
        proposed = {
            unit: {(a, b) for _, a, b in network(Batch([unit], network.device)).spans.tolist()}
            for unit in units
        }
        for argument, own in _arguments(document, units):
            reached.append(any(gold_spans(argument, unit) & proposed[unit] for unit in own))
    return 100 * sum(reached) / len(reached)


def _arguments(document: Document, units: list[Unit]) -> list[tuple[Argument, list[Unit]]]:
    """Each gold argument, with the units of its event."""
    return [
        (argument, [unit for unit in units if unit.event == index])
        for index, event in enumerate(document.events)
        for argument in event.arguments
    ]
