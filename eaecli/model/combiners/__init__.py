"""Combiners pass word states along document structures (entry-point group `eae.combiners`)."""

from collections.abc import Sequence
from typing import Protocol

from torch import Tensor

from eaecli.model.structures import Adjacency


class Combiner(Protocol):
    """An `nn.Module`, built as `Combiner(size, structures, **options)` from two whole numbers."""

    size: int
    """The length of an output state."""

    def __call__(self, states: Tensor, structures: Sequence[Adjacency], mask: Tensor) -> Tensor:
        """`(B, N, self.size)` from `(B, N, size)` states. `mask` is true at real words."""
        ...
