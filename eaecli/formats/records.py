"""The records of a JSON file: the items of an array, one object, or JSON Lines."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from eaecli.document import Document
from eaecli.errors import EaeError
from eaecli.formats import Source
from eaecli.formats.fields import Field, Origin

JSON_SUFFIXES = (".json", ".jsonl", ".jsonlines", ".ndjson")
TEXT_SUFFIXES = (".txt", ".text", ".md")

_OPENING = re.compile(r'\s*(\[\s*\]\s*$|(\[\s*)?\{\s*["}])')
_VISIBLE = re.compile(r"[^\s\ufeff]|\Z")
_NEW_RECORD = re.compile(r"\n(?=\ufeff?\{)")


class JsonReader:
    """The base of readers that make a document of each record. A bad record spoils only itself."""

    suffixes = JSON_SUFFIXES

    def recognises(self, source: Source) -> bool:
        """Judge by the first record that parses."""
        found = records(source.text, source.name) if is_json(source) else ()
        return next((self.fits(record) for record in found if isinstance(record, Field)), False)

    def read(self, source: Source) -> Iterator[Document | EaeError]:
        """Each record's documents, or its error."""
        for record in records(source.text, source.name):
            if isinstance(record, EaeError):
                yield record
                continue
            try:
                for document in self.documents(record, source):
                    document.source = f"{source.name}:{record.origin.line}"
                    yield document
            except EaeError as error:
                yield error

    def fits(self, record: Field) -> bool:
        """Whether a record has this layout's keys."""
        raise NotImplementedError

    def documents(self, record: Field, source: Source) -> Iterator[Document]:
        """A record's documents: usually one."""
        raise NotImplementedError


def is_json(source: Source) -> bool:
    """Whether the input is meant as JSON: by its extension, or else by how it opens."""
    if source.suffix in JSON_SUFFIXES + TEXT_SUFFIXES:
        return source.suffix in JSON_SUFFIXES
    return bool(_OPENING.match(source.text))


def records(text: str, name: str) -> Iterator[Field | EaeError]:
    """Each record, or its syntax error. Reading resumes at the next line that opens with `{`."""
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    line = 1
    for part in [text] if _is_one_value(text) else _NEW_RECORD.split(text):
        try:
            yield from _Parser(part, name, line).records()
        except EaeError as error:
            yield error
        line += part.count("\n") + 1


def valid_records(text: str, name: str) -> Iterator[Field]:
    """Each record of a file that is of no use in part."""
    for record in records(text, name):
        if isinstance(record, EaeError):
            raise record
        yield record


def _is_one_value(text: str) -> bool:
    """Whether the text is an array or a single object, in which any line may open with `{`."""
    if re.match(r"\s*\[", text):
        return True
    try:
        json.loads(text)
    except (ValueError, RecursionError):
        return False
    return True


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(found := dict(pairs)) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise ValueError(f"an object has the key {key!r} twice")
    return found


class _Parser:
    """Walks over values and arrays of values, counting lines."""

    decoder = json.JSONDecoder(object_pairs_hook=_object)

    def __init__(self, text: str, name: str, line: int) -> None:
        self.text, self.name, self.line, self.at = text.rstrip(), name, line, 0

    def records(self) -> Iterator[Field]:
        while self._peek():
            if not self._take("["):
                yield self._value()
            elif not self._take("]"):
                yield self._value()
                while self._take(","):
                    yield self._value()
                if not self._take("]"):
                    raise self._error("expecting ',' or ']'")

    def _value(self) -> Field:
        self._peek()
        try:
            value, end = self.decoder.raw_decode(self.text, self.at)
        except json.JSONDecodeError as error:
            self._move(error.pos)
            cause = re.sub(r"( starting)? at$", "", error.msg[0].lower() + error.msg[1:])
            if self.text[: self.at].rstrip().endswith(",") and self._peek() in ("]", "}"):
                cause = "a trailing comma before the bracket"
            found = self.text[self.at : self.at + 20].partition("\n")[0]
            raise self._error(f"{cause} at column {error.colno}: {found!r}") from None
        except ValueError as error:
            raise self._error(str(error)) from None
        except RecursionError:
            raise self._error("it is nested too deeply") from None
        origin = Origin(self.name, self.line, self.text[self.at : end])
        self._move(end)
        return Field(value, origin)

    def _peek(self) -> str:
        match = _VISIBLE.search(self.text, self.at)
        assert match
        self._move(match.start())
        return match.group()

    def _take(self, mark: str) -> bool:
        found = self._peek() == mark
        self.at += found
        return found

    def _move(self, to: int) -> None:
        self.line += self.text.count("\n", self.at, to)
        self.at = to

    def _error(self, cause: str) -> EaeError:
        cause = cause if self.at < len(self.text) else "it ends too early"
        return EaeError(f"{self.name}:{self.line}: not valid JSON: {cause}")
