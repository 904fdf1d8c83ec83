"""Turn whatever we read into our layout, or into Label Studio's."""

from collections.abc import Callable, Sequence
from pathlib import Path

from eaecli.document import Document
from eaecli.errors import EaeError, UsageError
from eaecli.formats.label_studio.config import labelling_config
from eaecli.formats.label_studio.tasks import to_task
from eaecli.formats.paths import check_not_an_input
from eaecli.formats.reading import read_documents
from eaecli.formats.writing import check_output, write_array, write_documents, write_text
from eaecli.options import Options


def _write_tasks(documents: list[Document], path: Path | None) -> None:
    write_array([to_task(document) for document in documents], path)


def _write_config(documents: list[Document], path: Path | None) -> None:
    write_text(labelling_config(documents), path)


_TARGETS: dict[str, tuple[Callable[[list[Document], Path | None], None], tuple[str, ...]]] = {
    "native": (write_documents, (".json", ".jsonl")),
    "label-studio": (_write_tasks, (".json",)),
    "label-studio-config": (_write_config, (".xml",)),
}
"""Each target's writer and extensions."""


def convert(
    paths: Sequence[str | Path],
    output: Path | None = None,
    *,
    to: str = "native",
    format: str | None = None,
    options: Options | None = None,
) -> int:
    """Write all the documents, or none if one cannot be read. Return their number."""
    if to not in _TARGETS:
        raise UsageError(f"unknown target {to!r}; choose from {', '.join(_TARGETS)}")
    write, suffixes = _TARGETS[to]
    check_not_an_input(output, paths)
    check_output(output, suffixes)
    errors: list[EaeError] = []
    documents = list(read_documents(paths, format, options, on_error=errors.append))
    if errors or not documents:
        causes = "".join(f"\n  {error}" for error in errors) or " there is no document"
        raise EaeError(f"nothing was written:{causes}")
    write(documents, output)
    return len(documents)
