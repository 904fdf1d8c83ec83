"""The contextual semantic-based structure (MREAD, equation 1)."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import torch
from torch import Tensor, nn

from eaecli.errors import UsageError
from eaecli.model.encoders import Encoder
from eaecli.model.structures.graphs import Graphs
from eaecli.model.units import Batch, Passage

LONGEST_KEPT = 2500
"""Up to this many words (25 MB), the matrix is computed once for all its products."""
ROWS = 256
"""How many rows of a longer passage's matrix exist at a time."""


@dataclass
class Attention:
    """The graph `a[i, j] = softmax over j of (k[i] · q[j])`, from `(n, width)` keys and queries."""

    keys: Tensor
    queries: Tensor

    def __matmul__(self, values: Tensor) -> Tensor:
        if len(self.keys) <= LONGEST_KEPT:
            return self._matrix @ values
        product: Tensor = _Product.apply(self.keys, self.queries, values)
        return product

    def dense(self) -> Tensor:
        """The n×n matrix."""
        return self._matrix

    @cached_property
    def _matrix(self) -> Tensor:
        return _rows(self.keys, self.queries)


class Context(nn.Module):
    """Attention between the words' BiLSTM states."""

    needs: frozenset[str] = frozenset()

    def __init__(self, size: int, encoder: Encoder, *, width: int = 64) -> None:
        super().__init__()
        if width < 1:
            raise UsageError("context.width must be at least 1")
        self.keys = nn.Linear(size, width, bias=False)
        self.queries = nn.Linear(size, width, bias=False)

    def prepare(self, passages: Sequence[Passage]) -> None:
        """Nothing is known before the states are."""

    def forward(self, states: Tensor, batch: Batch) -> Graphs:
        """Each unit's attention. The softmax never sees padding."""
        lengths = [len(unit.passage.words) for unit in batch.units]
        parts = zip(self.keys(states), self.queries(states), lengths, strict=True)
        return Graphs([Attention(keys[:n], queries[:n]) for keys, queries, n in parts], batch)


def _rows(keys: Tensor, queries: Tensor) -> Tensor:
    return (keys @ queries.T).softmax(-1)


class _Product(torch.autograd.Function):
    """A X by blocks of rows, which the backward pass computes again instead of keeping.

    Torch's own CPU kernel needs values as narrow as the keys, and ours are several times wider.
    """

    @staticmethod
    def forward(context: Any, keys: Tensor, queries: Tensor, values: Tensor) -> Tensor:
        context.save_for_backward(keys, queries, values)
        product = values.new_empty(values.shape)
        for block, out in zip(keys.split(ROWS), product.split(ROWS), strict=True):
            torch.mm(_rows(block, queries), values, out=out)
        return product

    @staticmethod
    def backward(context: Any, by_product: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        keys, queries, values = context.saved_tensors
        by_keys, by_queries, by_values = [], torch.zeros_like(queries), torch.zeros_like(values)
        for block, by_block in zip(keys.split(ROWS), by_product.split(ROWS), strict=True):
            rows = _rows(block, queries)
            by_values.addmm_(rows.T, by_block)
            by_scores = (by_block @ values.T).mul_(rows)
            by_scores.addcmul_(rows, by_scores.sum(-1, keepdim=True), value=-1)
            by_keys.append(by_scores @ queries)
            by_queries.addmm_(by_scores.T, block)
        return torch.cat(by_keys), by_queries, by_values
