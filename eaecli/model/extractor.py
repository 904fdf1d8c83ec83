"""A trained model at work."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import islice

from safetensors.torch import load_file

from eaecli.annotate.pipeline import choose_annotator
from eaecli.document import Document, Schema
from eaecli.errors import EaeError, log, raise_error
from eaecli.merge import LearnedMerger, Merger
from eaecli.model.decoding import assemble, find_mentions
from eaecli.model.device import choose_device
from eaecli.model.folder import NETWORK, ModelFolder, merger_file
from eaecli.model.framing import units_of
from eaecli.model.pipeline import Pipeline
from eaecli.model.units import Unit
from eaecli.options import build

_DOCUMENTS_PER_GPU_STEP = 32


class Extractor:
    """What `eaecli.load` returns."""

    def __init__(self, folder: ModelFolder, device: str, schema: Schema | None = None) -> None:
        self.spec, self.schema = folder.spec, schema
        weights = folder.file(NETWORK)
        self.pipeline = Pipeline(self.spec, choose_device(device))
        try:
            self.pipeline.network.load_state_dict(load_file(weights))
        except RuntimeError as error:
            raise EaeError(f"{weights} does not fit the config beside it") from error
        if self.pipeline.network.needs:
            choose_annotator(self.spec.config.annotator, self.spec.config.options)
        self.merger = self._merger(folder)

    def extract(self, texts: str | Document | Iterable[str | Document]) -> list[Document]:
        """One document with its events for each text. A plain string's id is its position."""
        items = [texts] if isinstance(texts, str | Document) else list(texts)
        if self.spec.triggered and any(isinstance(item, str) for item in items):
            raise EaeError("this model needs triggers: give it Documents whose events have them")
        documents = (
            item if isinstance(item, Document) else Document(str(index), item)
            for index, item in enumerate(items)
        )
        return list(self.stream(documents))

    def stream(
        self,
        documents: Iterable[Document],
        *,
        cache: bool = False,
        on_error: Callable[[EaeError], None] = raise_error,
    ) -> Iterator[Document]:
        """The same, lazily. With `cache`, parses and the encoder's vectors are kept on disk."""
        network, spec = self.pipeline.network, self.spec
        step = 1 if network.device.type == "cpu" else _DOCUMENTS_PER_GPU_STEP
        remaining = self._framed(documents, on_error)
        while chunk := list(islice(remaining, step)):
            self.pipeline.prepare([unit for _, units in chunk for unit in units], cache=cache)
            for document, units in chunk:
                found = find_mentions(network, spec, document, units, spec.threshold, self.schema)
                yield assemble(spec, document, found, spec.threshold, self.merger, self.schema)

    def _framed(
        self, documents: Iterable[Document], on_error: Callable[[EaeError], None]
    ) -> Iterator[tuple[Document, list[Unit]]]:
        for document in documents:
            try:
                yield document, units_of(document, self.spec)
            except EaeError as error:
                on_error(error)

    def _merger(self, folder: ModelFolder) -> Merger:
        config = self.spec.config
        merger = build("mergers", config.merge, config.options)
        if not isinstance(merger, LearnedMerger):
            return merger
        if merger_file(config.merge) in folder.files:
            merger.load(folder.file(merger_file(config.merge)), self.pipeline.encoder)
            return merger
        log.warning(
            "this model has no trained %r merger, so it uses 'string' instead. Training one takes "
            "gold that lists several mentions of an entity.",
            config.merge,
        )
        self.spec.config = replace(config, merge="string")
        return self._merger(folder)
