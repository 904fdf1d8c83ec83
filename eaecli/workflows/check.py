"""Count the labels of some splits, and find what would spoil a training run or its scores."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from eaecli.document import Document
from eaecli.errors import EaeError
from eaecli.formats.reading import read_documents
from eaecli.options import Options
from eaecli.words import plain, words_of


@dataclass(frozen=True)
class Problem:
    """One thing to mend. The message starts with its place."""

    kind: Literal["unreadable", "missing-mention", "repeated-id", "shared-document"]
    message: str


@dataclass(frozen=True)
class Split:
    """One file's counts: documents, those without arguments, arguments by role, events by type."""

    name: str
    documents: int
    without_arguments: int
    roles: Counter[str]
    types: Counter[str]


@dataclass(frozen=True)
class Findings:
    """All that `eae data check` shows."""

    splits: list[Split]
    problems: list[Problem]

    def to_json(self) -> dict[str, Any]:
        return {key: list(map(vars, items)) for key, items in vars(self).items()}


def check(
    paths: Sequence[str | Path], format: str | None = None, options: Options | None = None
) -> Findings:
    """Check each path as one split, and the splits against each other."""
    problems: list[Problem] = []
    splits = []
    for path in paths:
        errors: list[EaeError] = []
        splits.append(list(read_documents([path], format, options, on_error=errors.append)))
        if not (splits[-1] or errors):
            errors.append(EaeError(f"{path}: there is no document"))
        problems += [Problem("unreadable", str(error)) for error in errors]
        problems += [problem for document in splits[-1] for problem in _missing(document)]
    counts = [_counted(str(path), split) for path, split in zip(paths, splits, strict=True)]
    return Findings(counts, [*problems, *_repeats(splits)])


def _counted(name: str, documents: list[Document]) -> Split:
    events = [event for document in documents for event in document.events]
    return Split(
        name,
        len(documents),
        sum(not any(event.arguments for event in document.events) for document in documents),
        Counter(sorted(argument.role for event in events for argument in event.arguments)),
        Counter(sorted(event.type for event in events)),
    )


def _missing(document: Document) -> Iterator[Problem]:
    """Readers check offsets. Other mentions are sought as training seeks them: as whole words."""
    sought = dict.fromkeys(
        (argument.role, mention.text)
        for event in document.events
        for argument in event.arguments
        for mention in argument.mentions
        if mention.start is None or not document.text
    )
    if not sought:
        return
    words = words_of(document)
    for role, text in sought:
        if not any(words.occurrences(text)):
            how = " as whole words" if text in document.text else ""
            message = f"{document.where}: {role} {text!r} is not in the text{how}"
            yield Problem("missing-mention", message)


def _repeats(splits: list[list[Document]]) -> Iterator[Problem]:
    """Texts are the same whatever their case and spacing. A shared document is named once."""
    by_id: dict[str, Document] = {}
    earlier: dict[str, Document] = {}
    for documents in splits:
        by_text: dict[str, Document] = {}
        for document in documents:
            if text := plain(document.text).casefold():
                by_text.setdefault(text, document)
            first, twin = by_id.setdefault(document.id, document), earlier.get(text)
            if twin:
                message = f"{document.where} is also in another split, as {twin.where}"
                yield Problem("shared-document", message)
            if first is not document and first is not twin:
                yield Problem("repeated-id", f"{document.where} has the same id as {first.source}")
        earlier = by_text | earlier
