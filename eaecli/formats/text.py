"""Plain text."""

from collections.abc import Iterator

from eaecli.document import Document
from eaecli.formats import Source
from eaecli.formats.records import TEXT_SUFFIXES, is_json


class TextReader:
    """Plain text, one document to a file."""

    suffixes = TEXT_SUFFIXES

    def recognises(self, source: Source) -> bool:
        return not is_json(source)

    def read(self, source: Source) -> Iterator[Document]:
        yield Document(source.id, source.text)
