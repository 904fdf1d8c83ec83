"""Frame a document as the units that the network runs on. No argument label is read here."""

from collections.abc import Iterator
from dataclasses import replace

from eaecli.document import Document, Mention, Span
from eaecli.errors import EaeError
from eaecli.model.spec import Spec
from eaecli.model.units import Passage, Unit
from eaecli.words import Words, words_of


def units_of(document: Document, spec: Spec) -> list[Unit]:
    """One unit for each trigger, over the whole text; without triggers, one for each passage.

    Passages keep a long document like those that the model was trained on, and keep time and
    memory linear. With `per_candidate`, there is a unit for each candidate of each of those.
    """
    config = spec.config
    units = list(_events(document, spec))
    if config.candidates == "gold" and units:
        if document.candidates is None:
            raise EaeError(
                f"{document.where} lists no candidates, and `--candidates gold` needs them. "
                "A model for other data needs `--candidates learned` or `chunks`."
            )
        for unit in units:
            spans = {place(mention, unit.passage.words) for mention in document.candidates}
            unit.given = sorted(span for span in spans if span)
        if config.per_candidate:
            return [replace(unit, focus=span, labels=[]) for unit in units for span in unit.given]
    return units


def place(mention: Mention, words: Words, near: int = 0) -> Span | None:
    """A mention's words: by its offsets, or else its occurrence nearest to the word `near`."""
    if mention.start is not None and mention.end is not None:
        return words.covering(mention.start, mention.end)
    return min(words.occurrences(mention.text), key=lambda span: abs(span[0] - near), default=None)


def _events(document: Document, spec: Spec) -> Iterator[Unit]:
    words = words_of(document)
    if not spec.triggered:
        yield from (Unit(Passage(part)) for part in words.split(spec.config.passage_words))
        return
    passage = Passage(words)
    types = {name: index for index, name in enumerate(spec.event_types, 1)}
    for index, event in enumerate(document.triggered_events):
        trigger = place(event.trigger, words) if event.trigger else None
        if trigger is None:
            raise EaeError(f"{document.where}: a trigger of type {event.type} is not in the text")
        yield Unit(passage, index, types.get(event.type, 0), trigger)
