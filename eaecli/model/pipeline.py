"""The encoder and the network together, and the work that readies documents for them."""

from collections.abc import Sequence
from typing import cast

import torch
from torch import nn

from eaecli.annotate.pipeline import annotate
from eaecli.model.encoders import Encoder
from eaecli.model.encoders.features import cached_features, features
from eaecli.model.network import Network
from eaecli.model.spec import Spec
from eaecli.model.units import Unit
from eaecli.options import build


class Pipeline:
    """A model's parts, on one device. The network starts out untrained."""

    def __init__(self, spec: Spec, device: torch.device) -> None:
        self.spec = spec
        name, source = spec.config.encoder_parts
        self.encoder: Encoder = build("encoders", name, spec.config.options, source)
        cast(nn.Module, self.encoder).to(device).eval()
        with torch.random.fork_rng(devices=[]):
            torch.default_generator.manual_seed(spec.config.seed)
            self.network = Network(spec, self.encoder).to(device).eval()

    def prepare(self, units: Sequence[Unit], *, cache: bool, jobs: int = 1) -> None:
        """Annotate and encode the units' passages, as far as the network needs it."""
        config = self.spec.config
        passages = list(dict.fromkeys(unit.passage for unit in units))
        texts = [passage.words for passage in passages]
        if needs := self.network.needs:
            parses = annotate(
                texts, config.annotator, needs, config.options, jobs=jobs, cache=cache
            )
            for passage, annotations in zip(passages, parses, strict=True):
                passage.annotations = annotations
        if not config.finetune:
            matrices = (cached_features if cache else features)(self.encoder, texts)
            for passage, vectors in zip(passages, matrices, strict=True):
                passage.vectors = vectors
        self.network.prepare(passages)
