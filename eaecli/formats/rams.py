"""RAMS (Ebner et al. 2020): its gold layout, and the prediction layout of its scorer."""

import re
from collections.abc import Iterator
from typing import Any

from eaecli.document import Argument, Document, Event, Mention
from eaecli.errors import EaeError
from eaecli.formats import Source
from eaecli.formats.fields import Field
from eaecli.formats.records import JsonReader
from eaecli.formats.tokens import Tokens, filling, in_order, joined
from eaecli.words import words_of

_ROLE_PREFIX = re.compile(r"^evt\d+arg\d+")


class RamsReader(JsonReader):
    """RAMS, in its gold layout or its official prediction layout."""

    def fits(self, record: Field) -> bool:
        return "doc_key" in record and ("evt_triggers" in record or "predictions" in record)

    def documents(self, record: Field, source: Source) -> Iterator[Document]:
        id = record["doc_key"].name()
        if "predictions" not in record:
            yield _annotated(id, record, source)
        elif id in source.gold:
            yield _placed(record["predictions"], source.gold[id])
        else:
            yield Document(id, "")


def to_prediction(document: Document) -> dict[str, Any]:
    """A document's line in the official prediction layout."""
    words = words_of(document)

    def span(mention: Mention | None) -> list[int]:
        if document.sentences is None or mention is None:
            raise EaeError(
                f"{document.source or document.id}: RAMS's layout needs a data set's own tokens "
                "and triggers; write a .json or .jsonl file instead"
            )
        placed = mention.start is not None and mention.end is not None
        if not (placed and (tokens := words.covering(mention.start or 0, mention.end or 0))):
            raise EaeError(f"{document.source or document.id}: {mention.text!r} is on no token")
        return [tokens[0], tokens[1] - 1]

    def link(argument: Argument) -> list[Any]:
        confidence = 1.0 if argument.score is None else argument.score
        return [*span(argument.mention), argument.role, confidence]

    events = [[span(event.trigger), *map(link, event.arguments)] for event in document.events]
    return {"doc_key": document.id, "predictions": events}


def _annotated(id: str, record: Field, source: Source) -> Document:
    document = joined(id, [sentence.strings() for sentence in record["sentences"]])
    tokens = Tokens(document, predicted=bool(source.gold))
    for trigger in record["evt_triggers"]:
        event_type = trigger.first(3)[2].first(1)[0].first(1)[0]  # [first, last, [[type, 1.0]]]
        document.events.append(Event(event_type.name(), tokens.inclusive(trigger)))
    if (spans := record["ent_spans"]) and not source.gold:
        document.candidates = in_order(map(tokens.inclusive, spans))
    events = {event.trigger: event for event in document.events}
    for link in record["gold_evt_links"] if source.labels else ():
        trigger, span, role = link.first(3)
        if not (event := events.get(tokens.inclusive(trigger))):
            raise trigger.error("is not among evt_triggers")
        event.arguments.append(filling(_role(role), tokens.inclusive(span)))
    return document


def _placed(predictions: Field, gold: Document) -> Document:
    """Predictions on the gold's tokens. They name no event type, so they take the gold's."""
    if gold.sentences is None:
        raise predictions.error("count tokens, but the gold document has no tokens of its own")
    document = Document(gold.id, gold.text, sentences=gold.sentences)
    tokens = Tokens(gold, predicted=True)
    types = {event.trigger: event.type for event in gold.events}
    for span, *links in (list(event) for event in predictions if event.value != []):
        trigger = tokens.inclusive(span)
        document.events.append(event := Event(types.get(trigger, "unknown"), trigger))
        for link in links:
            _, _, role, confidence = link.first(4)
            event.arguments.append(argument := filling(_role(role), tokens.inclusive(link)))
            argument.score = confidence.number()
    return document


def _role(field: Field) -> str:
    return _ROLE_PREFIX.sub("", field.name())
