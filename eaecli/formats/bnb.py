"""Beyond NomBank (Gerber and Chai 2010), as Ebner et al. laid it out: a predicate to a line."""

from collections.abc import Iterator

from eaecli.document import Document, Event
from eaecli.formats import Source
from eaecli.formats.fields import Field
from eaecli.formats.records import JsonReader
from eaecli.formats.tokens import Tokens, filling, in_order, joined


class BnbReader(JsonReader):
    """Beyond NomBank's explicit and implicit arguments, one document for each predicate."""

    def fits(self, record: Field) -> bool:
        return "doc_key" in record and "trigger" in record

    def documents(self, record: Field, source: Source) -> Iterator[Document]:
        sentences = [sentence.strings() for sentence in record["sentences"]]
        document = joined(record["trigger"]["node_id"].name(), sentences)
        tokens = Tokens(document)
        trigger = tokens.inclusive(record["trigger"]["span"])
        roles = record["arguments"]
        arguments = [
            filling(role, tokens.inclusive(filler["span"]))
            for role, fillers in (roles.items() if source.labels or roles.value else ())
            for filler in fillers
        ]
        if not source.gold:
            document.candidates = in_order(argument.mention for argument in arguments)
        document.events = [Event(trigger.text.lower(), trigger, arguments if source.labels else [])]
        yield document
