"""Readers, which turn one file into documents (entry-point group `eae.readers`)."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Protocol

from eaecli.document import Document
from eaecli.errors import EaeError
from eaecli.formats.decoding import decode


@dataclass
class Source:
    """One input, and what is wanted of it."""

    name: str
    """What messages call it."""
    id: str
    """The id of its document, if the whole input is one."""
    path: Path | None
    """None for standard input."""
    data: bytes = field(repr=False)
    labels: bool = True
    """If false, arguments and events without a trigger are not read."""
    gold: Mapping[str, Document] = field(default_factory=dict, repr=False)
    """If the input holds predictions, the documents that they are about, by id.

    A prediction has `candidates` only if it was chosen among them, not where it copies the gold's.
    """

    @property
    def suffix(self) -> str:
        """The extension, in lower case and with its dot."""
        return self.path.suffix.lower() if self.path else ""

    @cached_property
    def text(self) -> str:
        """The decoded content. Binary data raises an `EaeError`."""
        return decode(self.data, self.name)


class Reader(Protocol):
    """One layout."""

    @property
    def suffixes(self) -> tuple[str, ...]:
        """The extensions of the files to take from a folder, such as `.json`."""

    def recognises(self, source: Source) -> bool:
        """Whether the input is in this layout."""

    def read(self, source: Source) -> Iterator[Document | EaeError]:
        """The documents in order, with an error in place of each that cannot be read."""
