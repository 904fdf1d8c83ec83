"""Run a model over users' files, in this process or in several."""

import json
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from eaecli.constraints import warn_of_unlisted_types
from eaecli.document import Document, Schema
from eaecli.errors import EaeError, log, raise_error
from eaecli.formats.reading import read_documents
from eaecli.formats.schema import read_schema
from eaecli.model.spec import Spec
from eaecli.workflows.load import DEFAULT_MODEL, load, open_model

if TYPE_CHECKING:
    from eaecli.model.extractor import Extractor

_DOCUMENTS_PER_JOB = 4


def extract(
    paths: Sequence[str | Path],
    model: str = DEFAULT_MODEL,
    *,
    settings: Mapping[str, Any] | None = None,
    schema: Path | None = None,
    format: str | None = None,
    device: str = "auto",
    jobs: int = 1,
    on_error: Callable[[EaeError], None] = raise_error,
) -> Iterator[Document]:
    """Each input document with its predicted events, in order. Bad ones go to `on_error`."""
    spec = open_model(model, settings or {}).spec
    allowed = read_schema(schema) if schema else None
    documents = read_documents(paths, format, spec.config.options, labels=False, on_error=on_error)
    documents = _suited(documents, spec, allowed)
    if (first := next(documents, None)) is None:
        return
    documents = chain([first], documents)
    recipe: dict[str, Any] = {"model": model, "settings": settings, "device": device}
    recipe["schema"] = schema and str(schema)
    extractor = load(**recipe)  # Workers too rely on its checks, downloads and warnings.
    if jobs == 1:
        yield from extractor.stream(documents, on_error=on_error)
        return

    from joblib import Parallel, delayed

    del extractor
    warnings.filterwarnings(
        "ignore", ".*tasks", UserWarning, "joblib"
    )  # When a reader stops early.
    parts = iter(lambda: list(islice(documents, _DOCUMENTS_PER_JOB)), [])
    calls = (delayed(_job)(json.dumps(recipe), part) for part in parts)
    for results, errors in Parallel(n_jobs=jobs, return_as="generator")(calls):
        for error in errors:
            on_error(error)
        yield from results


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
            log.warning("this model ignores triggers, and pools each document's arguments")
        return
    if ids and not events:
        raise EaeError("this model finds the arguments of given triggers, and the input has none")
    if untriggered:
        log.warning("%d documents have no trigger, so nothing was sought in them", untriggered)
    if unseen := sorted(events.keys() - set(spec.event_types)):
        log.warning("%d event types were not seen in training, such as %s", len(unseen), unseen[0])
    if schema is not None:
        warn_of_unlisted_types([Document("", "", list(events.values()))], schema)


def _job(recipe: str, documents: list[Document]) -> tuple[list[Document], list[EaeError]]:
    errors: list[EaeError] = []
    return list(_worker(recipe).stream(documents, on_error=errors.append)), errors


@lru_cache(maxsize=1)
def _worker(recipe: str) -> "Extractor":
    log.disabled = True
    return load(**json.loads(recipe))
