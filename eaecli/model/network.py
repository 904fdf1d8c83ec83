"""The one network that both papers are settings of."""

from collections.abc import Sequence
from typing import NamedTuple, cast

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from eaecli.model.candidates import Candidates
from eaecli.model.combiners import Combiner
from eaecli.model.context import ContextEncoder
from eaecli.model.dropout import Dropout
from eaecli.model.encoders import Encoder
from eaecli.model.entity_graph.graph import EntityGraph
from eaecli.model.incidents import Incidents
from eaecli.model.losses import Loss, ReadsNames
from eaecli.model.names import name_vectors
from eaecli.model.side_tasks import SideTasks
from eaecli.model.spans import marks, mean_over, memory_and_rule
from eaecli.model.spec import Spec
from eaecli.model.structures import Structure
from eaecli.model.units import Batch, Passage
from eaecli.options import build


class Output(NamedTuple):
    """A batch's candidates."""

    spans: Tensor
    """`(S, 3)`: unit, start and exclusive end."""
    vectors: Tensor
    """`(S, size)`: what the loss classifies."""
    pooled: Tensor
    """`(B, size)`: the maximum over each unit's word states."""
    side_loss: Tensor
    """The losses of the stages before that, summed over the batch."""


class Network(nn.Module):
    """Word states, structures, candidates, the entity graph, and a vector for each span."""

    def __init__(self, spec: Spec, encoder: Encoder) -> None:
        super().__init__()
        self.config = config = spec.config
        self.triggered, self.roles = spec.triggered, len(spec.roles)
        options = config.options
        self.dropout = Dropout(config.dropout)
        self.context = ContextEncoder(spec, encoder)
        size = self.context.size

        self.structures = nn.ModuleList(
            build("structures", name, options, size, encoder) for name in config.structures
        )
        if self.structures:
            count = len(self.structures)
            self.combiner: Combiner = build("combiners", config.combiner, options, size, count)
            if config.residual:
                self.narrow = nn.Linear(self.combiner.size, size)
            else:
                size = self.combiner.size

        self.size = size
        """The length of a word's state."""
        self.candidates: Candidates = build(
            "candidates", config.candidates, options, size, self.roles
        )
        self.graph = None
        features = size * {"ends": 2, "mean": 1, "both": 3}[config.span_vector]
        if config.entity_graph:
            self.graph = EntityGraph(
                size,
                build("graph_backends", config.graph_backend, options),
                heads=config.graph_heads,
                graph2token=config.graph2token,
                dropout=config.dropout,
            )
            features = self.graph.size
        features += size * (spec.triggered + config.document_vector)

        self.side_tasks = SideTasks(config, size, self.roles)
        self.classifier = nn.Sequential()
        if config.classifier_size:
            layers = nn.Linear(features, config.classifier_size), nn.ReLU()
            self.classifier, features = nn.Sequential(*layers), config.classifier_size
        self.loss: Loss = build("losses", config.loss, options, features, self.roles)
        if isinstance(self.loss, ReadsNames):
            self.loss.read_names(lambda: name_vectors(spec.roles, encoder))
        types = len(spec.event_types)
        self.incidents = Incidents(features, size, types) if spec.incidents else None
        self.finder = Network(spec.finder, encoder) if spec.finds_triggers else None

    @property
    def needs(self) -> frozenset[str]:
        """The annotations that its stages read."""
        stages = [*self._structures, self.candidates, self.graph]
        return frozenset(need for stage in stages if stage is not None for need in stage.needs)

    @property
    def device(self) -> torch.device:
        return next(self.context.parameters()).device

    def prepare(self, passages: Sequence[Passage]) -> None:
        """Let the structures do their work on annotated passages once, ahead of any batch."""
        for structure in self._structures:
            structure.prepare(passages)

    def forward(self, batch: Batch) -> Output:
        states = self.dropout(self.states(batch))
        spans, side_loss = self.candidates(states, batch)
        if self.graph:
            parts = [self.graph(states, spans, batch)]
        else:
            kind = self.config.span_vector
            parts = [] if kind == "mean" else list(memory_and_rule(states, spans))
            parts += [] if kind == "ends" else [mean_over(states, spans)]

        pooled = states.masked_fill(~batch.mask[..., None], -torch.inf).max(1).values
        shared = [pooled] if self.config.document_vector else []
        if self.triggered:
            shared.append(mean_over(states, batch.triggers))
        parts += [vectors.index_select(0, spans[:, 0]) for vectors in shared]
        if self.training:
            side_loss = side_loss + self.side_tasks(states, pooled, batch)
        return Output(spans, self.classifier(torch.cat(parts, dim=1)), pooled, side_loss)

    def objective(self, batch: Batch) -> Tensor:
        """The training loss, summed over the batch. Its units are all scans, or none is."""
        if self.finder and batch.units[0].scan:
            return self.finder.objective(batch)
        spans, vectors, pooled, loss = self(batch)
        if len(spans):
            loss = loss + self.loss(vectors, self.targets(spans, batch))
        if self.incidents:
            loss = loss + self.incidents(spans, vectors, pooled, batch)
        return loss

    def targets(self, spans: Tensor, batch: Batch) -> Tensor:
        """`(S, roles)`: 1 where a candidate is a gold span of the role."""
        return marks(spans, batch.labels, batch.targets, self.roles)

    @property
    def _structures(self) -> list[Structure]:
        return cast(list[Structure], list(self.structures))

    def states(self, batch: Batch) -> Tensor:
        """`(B, N, size)`: RICB's D, or with structures MREAD's H'."""
        rows = [cast(Tensor, unit.passage.vectors) for unit in batch.units]
        vectors = pad_sequence(rows, batch_first=True).to(batch.device, torch.float32)
        states = self.context(vectors, batch)
        if not self.structures:
            return states
        structures = [structure(states, batch) for structure in self._structures]
        combined = self.combiner(states, structures, batch.mask)
        return states + self.narrow(combined) if self.config.residual else combined
