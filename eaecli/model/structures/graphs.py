"""An `Adjacency` made of one graph for each unit, so that padding costs nothing."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import torch
from torch import Tensor
from torch.nn.functional import pad

from eaecli.model.structures import Adjacency
from eaecli.model.units import Batch


class Graph(Protocol):
    """One unit's n×n matrix A, over its real words."""

    def __matmul__(self, values: Tensor) -> Tensor:
        """A X for `(n, D)` values, without forming A."""
        ...

    def dense(self) -> Tensor:
        """A itself. It is asked only of short passages."""
        ...


@dataclass
class Graphs:
    """The graphs of a batch's units, in order."""

    graphs: Sequence[Graph]
    batch: Batch

    def __call__(self, values: Tensor) -> Tensor:
        """A X for `(B, N, D)` values."""
        if len(values) == 1:  # It has no padding, and a long document is spared the copies.
            return (self.graphs[0] @ values.squeeze(0)).unsqueeze(0)
        lengths = [len(unit.passage.words) for unit in self.batch.units]
        parts = zip(self.graphs, values.unbind(), lengths, strict=True)
        return padded([graph @ rows[:length] for graph, rows, length in parts], values.shape[1])


def padded(matrices: Sequence[Tensor], length: int) -> Tensor:
    """As `pad_sequence`, whose backward pass copies the whole batch once for each matrix."""
    return torch.stack([pad(matrix, (0, 0, 0, length - len(matrix))) for matrix in matrices])


def dense(structure: Adjacency, states: Tensor, lengths: Sequence[int]) -> list[Tensor]:
    """Each unit's own n×n matrix, for any structure of these `(B, N, size)` states."""
    if isinstance(structure, Graphs):
        return [graph.dense().to(states.dtype) for graph in structure.graphs]
    count, longest, _ = states.shape
    identity = torch.eye(longest, dtype=states.dtype, device=states.device).repeat(count, 1, 1)
    return [matrix[:n, :n] for matrix, n in zip(structure(identity), lengths, strict=True)]
