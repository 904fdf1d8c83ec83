"""The encoder and the network together, and the work that readies documents for them."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import cast

import torch
from safetensors.torch import load_file
from torch import Tensor, nn

from eaecli.annotate.pipeline import annotate
from eaecli.errors import EaeError, UsageError
from eaecli.model.encoders import Encoder, Tunable
from eaecli.model.encoders.features import cached_features, features
from eaecli.model.folder import ENCODER, NETWORK, ModelFolder
from eaecli.model.network import Network
from eaecli.model.spec import Spec
from eaecli.model.units import Batch, Passage, Unit
from eaecli.options import build

IN_ENCODER = "encoder."
"""How the names of the encoder's weights begin, in `weights` and `state`."""


class Pipeline:
    """A model's parts, on one device. The network starts out untrained, and the encoder frozen."""

    def __init__(self, spec: Spec, device: torch.device) -> None:
        self.spec = spec
        name, source = spec.config.encoder_parts
        with torch.device("cpu"):
            self.encoder: Encoder = build("encoders", name, spec.config.options, source)
        cast(nn.Module, self.encoder).to(device).eval()
        self.unfrozen: dict[str, Tensor] = {}
        with self._seeded():
            self.network = Network(spec, self.encoder).to(device).eval()

    @classmethod
    def load(cls, folder: ModelFolder, device: torch.device) -> "Pipeline":
        """A finished model."""
        weights = folder.file(NETWORK)
        pipeline = cls(folder.spec, device)
        pipeline.adopt_encoder(folder)
        try:
            pipeline.network.load_state_dict(load_file(weights))
        except RuntimeError as error:
            raise EaeError(f"{weights} does not fit the config beside it") from error
        return pipeline

    def adopt_encoder(self, folder: ModelFolder) -> None:
        """Take a model's fine-tuned encoder weights, if it has any."""
        if ENCODER in folder.files:
            self._tunable.adopt(load_file(folder.file(ENCODER)), folder.files[ENCODER])

    def unfreeze(self) -> None:
        """Have the encoder trained too."""
        with self._seeded():
            self.unfrozen = {IN_ENCODER + n: p for n, p in self._tunable.unfreeze().items()}

    def weights(self) -> dict[str, Tensor]:
        """The parameters that are trained."""
        own = {name: p for name, p in self.network.named_parameters() if p.requires_grad}
        return {**own, **self.unfrozen}

    def state(self) -> dict[str, Tensor]:
        """All that training changes. The tensors are not copies."""
        return self.network.state_dict() | {n: p.detach() for n, p in self.unfrozen.items()}

    def restore(self, state: Mapping[str, Tensor]) -> None:
        """Take a `state`, or a part of one."""
        own = self.state()
        for name, value in state.items():
            own[name].copy_(value)

    def train(self, mode: bool) -> None:
        """Switch between training and prediction."""
        self.network.train(mode)
        cast(nn.Module, self.encoder).train(mode and bool(self.unfrozen))

    def annotate(self, units: Sequence[Unit], *, cache: bool, jobs: int = 1) -> None:
        """Parse the units' texts, as far as the network needs it and it is not yet done."""
        if not (needs := self.network.needs):
            return
        config = self.spec.config
        texts = [text for text in _texts(units) if text.annotations is None]
        words = [text.words for text in texts]
        parses = annotate(words, config.annotator, needs, config.options, jobs=jobs, cache=cache)
        for text, annotations in zip(texts, parses, strict=True):
            text.annotations = annotations
        for passage in {unit.passage for unit in units}:
            if passage.whole and passage.annotations is None:
                passage.annotations = passage.whole.parse.part(*passage.bounds)

    def encode(self, units: Sequence[Unit], *, cache: bool) -> None:
        """Give the units their vectors: one pass over each text, however many units share it."""
        texts = [text for text in _texts(units) if text.vectors is None or self.unfrozen]
        compute = cached_features if cache and not self.unfrozen else features
        for text, vectors in zip(
            texts, compute(self.encoder, [t.words for t in texts]), strict=True
        ):
            text.vectors = vectors
        for passage in {unit.passage for unit in units}:
            if passage.whole:
                passage.vectors = cast(Tensor, passage.whole.vectors)[slice(*passage.bounds)]

    def prepare(self, units: Sequence[Unit], *, cache: bool, jobs: int = 1) -> None:
        """Do all that the network needs. An encoder in training does its part in `batch`."""
        self.annotate(units, cache=cache, jobs=jobs)
        if not self.unfrozen:
            self.encode(units, cache=cache)
        self.network.prepare(list(dict.fromkeys(u.passage for u in units if not u.scan)))

    def batch(self, units: Sequence[Unit], with_gold: bool = False) -> Batch:
        """A batch to train on. An encoder in training reads just these units' words."""
        if self.unfrozen:
            passages = list(dict.fromkeys(unit.passage for unit in units))
            matrices = self.encoder([passage.words for passage in passages])
            fresh = {p: replace(p, vectors=m) for p, m in zip(passages, matrices, strict=True)}
            units = [replace(unit, passage=fresh[unit.passage]) for unit in units]
        return Batch(units, self.network.device, with_gold)

    @property
    def _tunable(self) -> Tunable:
        if not isinstance(self.encoder, Tunable):
            encoder = self.spec.config.encoder
            raise UsageError(f"--finetune needs an encoder with weights; {encoder} has none")
        return self.encoder

    @contextmanager
    def _seeded(self) -> Iterator[None]:
        """New weights are drawn on the CPU, so that a seed means the same on every device."""
        with torch.random.fork_rng(devices=[]), torch.device("cpu"):
            torch.default_generator.manual_seed(self.spec.config.seed)
            yield


def _texts(units: Sequence[Unit]) -> list[Passage]:
    return list(dict.fromkeys(unit.passage.whole or unit.passage for unit in units))
