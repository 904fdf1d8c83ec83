"""Read documents from files, folders and standard input, each in the layout that it has."""

import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

from eaecli import registry
from eaecli.document import Document
from eaecli.errors import EaeError, log, raise_error
from eaecli.formats import Reader, Source
from eaecli.formats.decoding import read_bytes
from eaecli.formats.paths import find_files, text_ids
from eaecli.formats.records import JSON_SUFFIXES
from eaecli.options import Options, build

_LAST_ASKED = ("native", "text")
"""These take any JSON and anything else."""


def read_documents(
    paths: Sequence[str | Path],
    format: str | None = None,
    options: Options | None = None,
    *,
    labels: bool = True,
    on_error: Callable[[EaeError], None] = raise_error,
) -> Iterator[Document]:
    """The documents of files, folders, patterns and `-`, one file at a time.

    With `labels=False`, events keep only their triggers and types, and those without a trigger
    are dropped. A bad file or record raises an `EaeError`, or goes to `on_error` and is skipped.
    """
    return _documents(paths, _Readers(format, options or {}), labels, {}, on_error)


def read_predictions(
    path: str | Path,
    gold: Sequence[Document],
    format: str | None = None,
    options: Options | None = None,
) -> list[Document]:
    """Predictions in any layout. Those that only count tokens are placed on the gold's."""
    by_id = {document.id: document for document in gold}
    return list(_documents([path], _Readers(format, options or {}), True, by_id, raise_error))


class _Readers:
    """The reader that was asked for, or else all that work, with the plugins first."""

    def __init__(self, format: str | None, options: Options) -> None:
        self.format = format
        self.readers: dict[str, Reader] = {}
        self.suffixes: set[str] = set()
        others = [name for name in reversed(registry.names("readers")) if name not in _LAST_ASKED]
        for name in [format] if format else [*others, *_LAST_ASKED]:
            try:
                reader = build("readers", name, options)
                self.suffixes.update(reader.suffixes)
                self.readers[name] = reader
            except Exception as error:  # A third party's code.
                if isinstance(error, EaeError) and (format or name in options):
                    raise
                if format:
                    raise EaeError(_failure(name, error)) from error
                log.warning("%s", _failure(name, error))

    def read(self, source: Source) -> Iterator[Document | EaeError]:
        """The input's documents and errors."""
        name = self.format or next(n for n in list(self.readers) if self._recognises(n, source))
        try:
            yield from self.readers[name].read(source)
        except EaeError as error:
            yield error
        except Exception as error:  # A third party's code.
            yield EaeError(f"{source.name}: {_failure(name, error)}")

    def _recognises(self, name: str, source: Source) -> bool:
        try:
            return self.readers[name].recognises(source)
        except EaeError:  # Binary data: another reader may know it, or else the last says so.
            return name == _LAST_ASKED[-1]
        except Exception as error:  # A third party's code.
            log.warning("%s: %s", source.name, _failure(name, error))
            return False


def _documents(
    paths: Sequence[str | Path],
    readers: _Readers,
    labels: bool,
    gold: Mapping[str, Document],
    report: Callable[[EaeError], None],
) -> Iterator[Document]:
    files = find_files(paths, readers.suffixes, report)
    ids = text_ids([path for path in files if path and path.suffix.lower() not in JSON_SUFFIXES])
    for path in files:
        try:
            data = read_bytes(path) if path else sys.stdin.buffer.read()
        except EaeError as error:
            report(error)
            continue
        name, id = (str(path), ids.get(path, path.stem)) if path else ("stdin", "stdin")
        if not data.strip():
            log.warning("%s is empty", name)
        for item in readers.read(Source(name, id, path, data, labels, gold)):
            if isinstance(item, EaeError):
                report(item)
            else:
                item.source = item.source or name
                yield item


def _failure(name: str, error: Exception) -> str:
    if isinstance(error, EaeError):
        return str(error)
    return f"the reader {name!r} is broken: {type(error).__name__}: {error}"
