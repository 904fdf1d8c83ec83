"""Run a model over users' files, in this process or in several."""

from collections import Counter
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from itertools import chain, islice
from logging import WARNING
from logging.handlers import BufferingHandler
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from eaecli.cache import digest, release
from eaecli.constraints import warn_of_unlisted_types
from eaecli.document import Document, Schema
from eaecli.errors import EaeError, log, raise_error
from eaecli.files import unpack
from eaecli.formats.paths import check_not_an_input, is_live
from eaecli.formats.reading import read_documents
from eaecli.formats.schema import read_schema
from eaecli.formats.writing import write_documents
from eaecli.model.folder import CONFIG, ModelFolder
from eaecli.model.spec import Spec
from eaecli.progress import progress
from eaecli.workflows.journal import journal_of
from eaecli.workflows.load import DEFAULT_MODEL, open_model
from eaecli.workflows.spool import spooled
from eaecli.workflows.workers import Workers

if TYPE_CHECKING:
    from eaecli.model.extractor import Extractor

_DOCUMENTS_PER_CALL = 8


class Extraction:
    """A model with its settings. Inputs that fail go to `on_error`."""

    def __init__(
        self,
        model: str | Path = DEFAULT_MODEL,
        *,
        settings: Mapping[str, Any] | None = None,
        schema: Path | None = None,
        format: str | None = None,
        workers: Workers | None = None,
        on_error: Callable[[EaeError], None] = raise_error,
    ) -> None:
        self.folder = open_model(model, settings or {})
        self.schema = read_schema(schema) if schema else None
        self._own_files = [self.folder.path / CONFIG, *filter(None, [schema])]
        self.format, self.workers = format, workers or Workers()
        self._on_error, self._failed = on_error, False

    def stream(self, paths: Sequence[str | Path], *, counted: bool = False) -> Iterator[Document]:
        """Each document with its events, in order. `counted` reads all first, to show progress."""
        if not counted:
            yield from self._results(self._read(paths), ahead=not any(map(is_live, paths)))
            return
        with spooled(self._read(paths)) as documents:
            yield from progress(self._results(documents), "Extracting", len(documents))

    def write(self, paths: Sequence[str | Path], output: Path, *, resume: bool = False) -> None:
        """Replace `output` once all is done. Until then a journal keeps each result."""
        check_not_an_input(output, [*paths, *self._own_files], labels=False)
        job = digest([release(), asdict(self.folder.spec), self.folder.files, self.schema])
        with (
            journal_of(output, job, resume) as journal,
            spooled(self._read(paths), output.resolve().parent) as documents,
        ):
            left = sum(document not in journal for document in documents)
            if resume and left < len(documents):
                log.info("Resuming: %d of %d documents are left.", left, len(documents))
            with closing(self._results(one for one in documents if one not in journal)) as fresh:
                results = journal.joined(documents, iter(progress(fresh, "Extracting", left)))
                first = list(islice(results, 1))
                if first or not self._failed:  # Else an earlier output stays as it is.
                    write_documents(chain(first, results), output)
                    journal.finished = True

    def _read(self, paths: Sequence[str | Path]) -> Iterator[Document]:
        spec = self.folder.spec
        options = spec.config.options
        documents = read_documents(paths, self.format, options, labels=False, on_error=self._report)
        return _suited(documents, spec, self.schema)

    def _results(
        self, documents: Iterable[Document], *, ahead: bool = True
    ) -> Generator[Document, None, None]:
        documents = iter(documents)
        if (first := next(documents, None)) is None:  # Then no model need be loaded.
            return
        documents = chain([first], documents)
        model = _Model(self.folder, self.workers.device, self.schema)
        if self.workers.cluster:
            model.files = {name: self.folder.file(name).read_bytes() for name in self.folder.files}
        elif self.workers.jobs == 1:
            yield from model.extractor.stream(documents, ahead=ahead, on_error=self._report)
            return
        parts = iter(lambda: list(islice(documents, _DOCUMENTS_PER_CALL)), [])
        said: set[str] = set()
        for results, errors, warnings in self.workers.map(model, parts):
            for warning in sorted(warnings - said):
                log.warning("%s", warning)
            said |= warnings
            for error in errors:
                self._report(error)
            yield from results

    def _report(self, error: EaeError) -> None:
        self._failed = True
        self._on_error(error)


@dataclass
class _Model:
    """A model that is loaded where it is first used."""

    folder: ModelFolder
    device: str
    schema: Schema | None
    files: dict[str, bytes] | None = None
    """The folder's content, for workers that cannot see this disk."""

    @cached_property
    def extractor(self) -> "Extractor":
        from eaecli.model.extractor import Extractor  # Torch is slow to import.

        folder = self.folder
        if self.files is not None:
            self._copy = TemporaryDirectory(prefix="eae-")  # It lasts as long as this object.
            folder = replace(folder, path=Path(self._copy.name))
            unpack(self.files, folder.path)
        return Extractor(folder, self.device, self.schema)

    def __call__(self, part: list[Document]) -> tuple[list[Document], list[EaeError], set[str]]:
        """A worker's results, errors and warnings."""
        errors: list[EaeError] = []
        heard = BufferingHandler(capacity=1000)
        heard.setLevel(WARNING)
        log.addHandler(heard)
        try:
            results = list(self.extractor.stream(part, ahead=True, on_error=errors.append))
        finally:
            log.removeHandler(heard)
        return results, errors, {record.getMessage() for record in heard.buffer}


def _suited(documents: Iterable[Document], spec: Spec, schema: Schema | None) -> Iterator[Document]:
    """Pass the documents on, and then say how they did not suit the model or the schema."""
    events, ids, untriggered = {}, Counter[str](), 0
    for document in documents:
        events.update({event.type: event for event in document.triggered_events})
        ids[document.id] += 1
        untriggered += not document.triggered_events
        yield document
    if repeated := [id for id, count in ids.items() if count > 1]:
        log.warning("documents share %d ids, such as %r", len(repeated), repeated[0])
    if not spec.triggered:
        if events:
            log.warning("this model ignores the input's triggers")
        return
    if untriggered and spec.config.candidates == "gold":
        if not events:
            raise EaeError("this model needs given triggers, and the input has none")
        log.warning("%d documents have no trigger, so nothing was sought in them", untriggered)
    if unseen := sorted(events.keys() - set(spec.event_types)):
        log.warning("%d event types were not seen in training, such as %s", len(unseen), unseen[0])
    if schema is not None:
        warn_of_unlisted_types([Document("", "", list(events.values()))], schema)
