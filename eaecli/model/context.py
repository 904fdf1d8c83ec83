"""From word vectors to word states: positions, event type, BiLSTM (RICB 3.1, MREAD 2.1)."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from eaecli.document import Span
from eaecli.model.bilstm import BiLSTM
from eaecli.model.dropout import Dropout
from eaecli.model.spec import Spec
from eaecli.model.units import Batch

_STEPS = (1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 16, 24, 32, 48, 64, 128, 256)
"""Distances from one of these up to the next share an embedding, since far ones are rare."""


class Positions(nn.Module):
    """An embedding of each word's distance from a span."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.table = nn.Embedding(2 * len(_STEPS) + 1, size)

    def forward(self, spans: Sequence[Span | None], batch: Batch) -> Tensor:
        """`(B, N, size)`, from one span for each unit."""
        starts, ends = torch.tensor(spans, device=batch.device)[..., None].unbind(1)
        words = torch.arange(batch.mask.shape[1], device=batch.device)
        distances = words - words.clamp(starts, ends - 1)
        steps = torch.bucketize(distances.abs(), words.new_tensor(_STEPS), right=True)
        return self.table(distances.sign() * steps + len(_STEPS))


class ContextEncoder(nn.Module):
    """`(B, N, inputs)` word vectors to `(B, N, size)` states."""

    def __init__(self, spec: Spec, inputs: int) -> None:
        super().__init__()
        config = spec.config
        self.size, self.residual = 2 * config.hidden, config.residual
        self.dropout = Dropout(config.dropout)
        self.from_trigger = self.from_focus = self.types = None
        if spec.triggered and config.position_size:
            self.from_trigger = Positions(config.position_size)
            inputs += config.position_size
        if config.per_candidate and config.position_size:
            self.from_focus = Positions(config.position_size)
            inputs += config.position_size
        if spec.triggered and config.type_size:
            self.types = nn.Embedding(len(spec.event_types) + 1, config.type_size, padding_idx=0)
            inputs += config.type_size
        self.project = nn.Linear(inputs, self.size) if config.projection else nn.Identity()
        inputs = self.size if config.projection else inputs
        self.lstm = BiLSTM(inputs, config.hidden, config.lstm_layers, config.dropout)

    def forward(self, vectors: Tensor, batch: Batch) -> Tensor:
        parts = [self.dropout(vectors)]
        if self.from_trigger:
            parts.append(self.from_trigger([unit.trigger for unit in batch.units], batch))
        if self.from_focus:
            parts.append(self.from_focus([unit.focus for unit in batch.units], batch))
        if self.types:
            types = batch.lengths.new_tensor([unit.type for unit in batch.units])
            parts.append(self.types(types)[:, None].expand(-1, vectors.shape[1], -1))
        inputs = self.project(torch.cat(parts, dim=2) if len(parts) > 1 else parts[0])
        states = self.lstm(inputs, batch.lengths)
        return states + inputs if self.residual else states
