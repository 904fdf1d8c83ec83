"""The rows of a CSV or TSV file, by the names of their columns."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from eaecli.errors import EaeError

_DELIMITERS = ",;\t|"
_MOST_TITLE_ROWS = 20


@dataclass(frozen=True)
class Row:
    """A row's cells by column, without their outer spaces, and its place as `file:line`."""

    place: str
    cells: dict[str, str]


@dataclass(frozen=True)
class Columns:
    """The columns that a table must have, and other names for these and for optional ones."""

    required: Sequence[str]
    aliases: Mapping[str, str]

    def names(self, cells: list[str]) -> list[str]:
        """The columns that a header's cells name, whatever their case and spacing."""
        words = (" ".join(re.findall(r"[^\W_]+", cell.lower())) for cell in cells)
        return [self.aliases.get(name, name) for name in words]

    def are_in(self, cells: list[str]) -> bool:
        """Whether the cells are a header."""
        return set(self.required) <= set(self.names(cells))


def delimiter_of(text: str, columns: Columns) -> str | None:
    """The delimiter under which one of the first rows is the header."""
    for delimiter in _DELIMITERS:
        with suppress(csv.Error):
            table = csv.reader(_lines(text), delimiter=delimiter, skipinitialspace=True)
            if any(map(columns.are_in, islice(table, _MOST_TITLE_ROWS))):
                return delimiter
    return None


def rows(text: str, name: str, columns: Columns) -> Iterator[Row | EaeError]:
    """The rows below the header that are not blank. A broken file or header raises an error."""
    if not (delimiter := delimiter_of(text, columns)):
        wanted, first = ", ".join(columns.required), next(_lines(text), "").strip()
        raise EaeError(f"{name}:1: expected a header with the columns {wanted}, not {first[:60]!r}")
    header: list[str] = []
    for place, cells in _cells(text, name, delimiter):
        if columns.are_in(cells):  # It may come again, where tables were pasted together.
            header = columns.names(cells)
            while not header[-1]:
                header.pop()
            for column in {*columns.required, *columns.aliases.values()}:
                if header.count(column) > 1:
                    raise EaeError(f"{place}: two columns give the {column}")
        elif header and any(cells[len(header) :]):
            yield EaeError(
                f"{place}: the row has more cells than the header; "
                f"put quotes around a text with {delimiter!r} in it"
            )
        elif header and any(cells):
            yield Row(place, dict(zip(header, cells, strict=False)))


def _cells(text: str, name: str, delimiter: str) -> Iterator[tuple[str, list[str]]]:
    table = csv.reader(_lines(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    line = 1
    try:
        for cells in table:
            yield f"{name}:{line}", [cell.strip() for cell in cells]
            line = table.line_num + 1
    except csv.Error as error:
        raise EaeError(
            f"{name}:{line}: the row cannot be read; check its quotes ({error})"
        ) from None


def _lines(text: str) -> Iterator[str]:
    return io.StringIO(unicodedata.normalize("NFC", text), newline=None)
