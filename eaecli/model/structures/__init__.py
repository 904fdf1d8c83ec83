"""Document structures: weighted graphs over words (entry-point group `eae.structures`)."""

from collections.abc import Callable, Sequence
from typing import Protocol

from torch import Tensor

from eaecli.model.units import Batch, Passage

Adjacency = Callable[[Tensor], Tensor]
"""A batch of N×N matrices A, as the function from `(B, N, D)` values X to A X.

So no structure has to be stored densely. Rows and columns at padded positions are zero.
"""


class Structure(Protocol):
    """An `nn.Module`, built as `Structure(size, encoder, **options)`.

    `size` is the length of a BiLSTM state. The encoder is not part of a structure's weights: keep
    its methods, if you need them, and not the module itself.
    """

    needs: frozenset[str]
    """The annotations that it reads."""

    def prepare(self, passages: Sequence[Passage]) -> None:
        """Work out what training does not change, and keep it in each passage's `memo`."""
        ...

    def __call__(self, states: Tensor, batch: Batch) -> Adjacency:
        """The structure of a batch of prepared passages, given its `(B, N, size)` states."""
        ...
