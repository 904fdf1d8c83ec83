"""A trained model at work."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

import torch

from eaecli.annotate.pipeline import choose_annotator
from eaecli.document import Document, Schema
from eaecli.errors import EaeError, log, raise_error
from eaecli.merge import LearnedMerger, Merger
from eaecli.model.decoding import assemble, propose
from eaecli.model.device import choose_device
from eaecli.model.folder import ModelFolder, merger_file
from eaecli.model.framing import Frame, frame
from eaecli.model.pipeline import Pipeline
from eaecli.model.triggers import find_triggers
from eaecli.options import build

_WORDS_PER_GPU_STEP = 100_000
_WORDS_PER_THREAD = 2000


class Extractor:
    """What `eaecli.load` returns."""

    def __init__(self, folder: ModelFolder, device: str, schema: Schema | None = None) -> None:
        self.spec, self.schema = folder.spec, schema
        self.pipeline = Pipeline.load(folder, choose_device(device))
        if self.pipeline.network.needs:
            choose_annotator(self.spec.config.annotator, self.spec.config.options)
        self.merger = self._merger(folder)

    def extract(self, texts: str | Document | Iterable[str | Document]) -> list[Document]:
        """One document with its events for each text. A plain string's id is its position."""
        items = [texts] if isinstance(texts, str | Document) else list(texts)
        if self.spec.config.candidates == "gold" and any(isinstance(item, str) for item in items):
            raise EaeError("this model needs triggers and candidates: give it Documents with them")
        documents = (
            item if isinstance(item, Document) else Document(str(index), item)
            for index, item in enumerate(items)
        )
        return list(self.stream(documents, ahead=True))

    def stream(
        self,
        documents: Iterable[Document],
        *,
        ahead: bool = False,
        cache: bool = False,
        on_error: Callable[[EaeError], None] = raise_error,
    ) -> Iterator[Document]:
        """The same, lazily. Reading `ahead` is faster, but waits for a source that is slow.

        With `cache`, parses and the encoder's vectors are kept on disk.
        """
        spec, schema = self.spec, self.schema
        on_cpu = self.pipeline.network.device.type == "cpu"
        threads = torch.get_num_threads() if ahead else 0
        words = _WORDS_PER_THREAD * threads if on_cpu else _WORDS_PER_GPU_STEP
        for frames in _steps(self._frames(documents, on_error), words):
            frames = self._with_triggers(frames, cache)
            if on_cpu:  # Each is parsed alone: in a parser's batch, others could sway it.
                for one in frames:
                    self.pipeline.annotate(one.units, cache=cache)
            self.pipeline.prepare([unit for one in frames for unit in one.units], cache=cache)
            proposals = propose(self.pipeline.network, spec, frames, schema)
            for one, own in zip(frames, proposals, strict=True):
                yield assemble(spec, one.document, own, spec.threshold, self.merger, schema)

    def _frames(
        self, documents: Iterable[Document], on_error: Callable[[EaeError], None]
    ) -> Iterator[Frame]:
        for document in documents:
            if self.spec.config.triggers == "find":
                document = replace(document, events=[])
            try:
                yield frame(document, self.spec)
            except EaeError as error:
                on_error(error)

    def _with_triggers(self, frames: list[Frame], cache: bool) -> list[Frame]:
        """Documents without triggers get those that the model finds, from the same vectors."""
        spec, finder = self.spec, self.pipeline.network.finder
        if finder is None or spec.config.triggers == "given":
            return frames
        bare = [one for one in frames if not one.units]
        self.pipeline.encode([scan for one in bare for scan in one.scans], cache=cache)
        found = iter(find_triggers(finder, spec, bare))

        def filled(one: Frame) -> Frame:
            events = [event for event, score in next(found) if score > spec.trigger_threshold]
            return frame(replace(one.document, events=events), spec, one.whole)

        return [one if one.units else filled(one) for one in frames]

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


def _steps(frames: Iterable[Frame], full: int) -> Iterator[list[Frame]]:
    """Enough words at a time to keep the device busy. All that precedes an error comes first."""
    step, words = [], 0
    try:
        for one in frames:
            step.append(one)
            words += len(one.whole.words) + 1
            if words > full:
                yield step
                step, words = [], 0
    except Exception:
        if step:
            yield step
        raise
    if step:
        yield step
