"""A spreadsheet with a row for each argument, beside a folder of texts."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from eaecli.document import POOLED, Argument, Document, Event
from eaecli.errors import EaeError, raise_error
from eaecli.formats import Source
from eaecli.formats.decoding import read_text
from eaecli.formats.paths import find_files, text_ids
from eaecli.formats.records import TEXT_SUFFIXES
from eaecli.formats.rows import Columns, Row, delimiter_of, rows
from eaecli.words import plain

_COLUMNS = Columns(
    required=("id", "role", "text"),
    aliases={"doc id": "id", "document id": "id", "event type": "type", "eventtype": "type"},
)
_WORKBOOKS = (".xlsx", ".xls", ".ods")


class SpreadsheetReader:
    """CSV or TSV of id, role, text and perhaps event type. The option `texts` names the folder."""

    suffixes = ()
    """A folder that holds both a spreadsheet and its texts would give each text twice."""

    def __init__(self, *, texts: str | None = None) -> None:
        self.texts = Path(texts).expanduser() if texts else None

    def recognises(self, source: Source) -> bool:
        """Where labels are wanted, a wrong header is worth an error. Elsewhere it is plain text."""
        if source.suffix in (".csv", ".tsv"):
            return source.labels or bool(delimiter_of(source.text, _COLUMNS))
        return source.suffix in _WORKBOOKS

    def read(self, source: Source) -> Iterator[Document | EaeError]:
        if source.suffix in _WORKBOOKS:
            raise EaeError(f"{source.name}: a workbook cannot be read; save its sheet as CSV")
        table = list(rows(source.text, source.name, _COLUMNS))
        texts = _Texts(self.texts or _folder_beside(source), source.path)
        rows_of: dict[Path, list[Row]] = defaultdict(list)
        spellings = _Spellings()
        for row in table if source.labels else ():
            try:
                if isinstance(row, EaeError):
                    raise row
                rows_of[texts.named_by(_checked(row))].append(row)
                spellings.check(row)
            except EaeError as error:
                yield error
        for path, id in texts.ids.items():
            own = rows_of[path]
            try:
                place = own[0].place if own else str(path)
                yield Document(id, read_text(path), _events(own), source=place)
            except EaeError as error:
                yield error


class _Texts:
    """The text files of a folder, and the names by which a row may call them."""

    def __init__(self, folder: Path, sheet: Path | None) -> None:
        found = filter(None, find_files([folder.absolute()], TEXT_SUFFIXES, raise_error))
        files = [path for path in found if not (sheet and path.resolve() == sheet.resolve())]
        ids, self.folder = text_ids(files), folder
        self.ids = {folder / path.relative_to(folder.absolute()): ids[path] for path in files}
        self.exact = {id: path for path, id in self.ids.items()}
        self.loose: dict[str, set[Path]] = defaultdict(set)
        for path, id in self.ids.items():
            inner = path.relative_to(folder)
            for name in id, path.stem, path.name, inner, inner.with_suffix(""):
                self.loose[_loose(str(name))].add(path)

    def named_by(self, row: Row) -> Path:
        id = row.cells["id"]
        paths = [self.exact[id]] if id in self.exact else sorted(self.loose[_loose(id)])
        if not paths:
            raise EaeError(f"{row.place}: the id {id!r} has no text in the folder {self.folder}")
        if len(paths) > 1:
            raise EaeError(f"{row.place}: the id {id!r} fits both {paths[0]} and {paths[1]}")
        return paths[0]


class _Spellings:
    """Refuses `company` after `Company`, which would be learned as another role."""

    def __init__(self) -> None:
        self.first: dict[tuple[str, str], Row] = {}

    def check(self, row: Row) -> None:
        for column in filter(row.cells.get, ("role", "type")):
            name = row.cells[column]
            first = self.first.setdefault((column, plain(name).casefold().rstrip(".")), row)
            if first.cells[column] != name:
                raise EaeError(
                    f"{row.place}: the {column} {name!r} is spelled {first.cells[column]!r} "
                    f"at {first.place}; keep to one spelling"
                )


def _loose(name: str) -> str:
    """Excel drops the zeros of `007` and capitalises words, and macOS decomposes accents."""
    return unicodedata.normalize("NFC", name).casefold().replace("\\", "/").lstrip("0")


def _folder_beside(source: Source) -> Path:
    names = [source.path.stem, "texts", "docs"] if source.path else []
    for name in names:
        if source.path and (folder := source.path.parent / name).is_dir():
            return folder
    beside = f"put them beside it in a folder {names[0]}/ or texts/, or " if names else ""
    raise EaeError(
        f"{source.name}: its texts are missing; {beside}give --set spreadsheet.texts=DIR"
    )


def _checked(row: Row) -> Row:
    """An id alone says that its text has nothing to label."""
    for column in ("id", "role", "text") if _is_argument(row) else ("id",):
        if not row.cells.get(column):
            raise EaeError(f"{row.place}: the {column} is blank")
    return row


def _is_argument(row: Row) -> bool:
    return bool(row.cells.get("role") or row.cells.get("text"))


def _events(rows: list[Row]) -> list[Event]:
    """One event of each type. A row that is repeated counts once."""
    events: dict[str, Event] = {}
    for row in filter(_is_argument, rows):
        type = row.cells.get("type") or POOLED
        arguments = events.setdefault(type, Event(type)).arguments
        if (argument := Argument(row.cells["role"], row.cells["text"])) not in arguments:
            arguments.append(argument)
    return list(events.values())
