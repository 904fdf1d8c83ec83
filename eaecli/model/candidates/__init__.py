"""Candidates are the spans that get classified (entry-point group `eae.candidates`)."""

from typing import Protocol

from torch import Tensor

from eaecli.model.units import Batch


class Candidates(Protocol):
    """An `nn.Module`, built as `Candidates(size, roles, **options)` from two whole numbers."""

    needs: frozenset[str]
    """The annotations that it reads."""

    def __call__(self, states: Tensor, batch: Batch) -> tuple[Tensor, Tensor]:
        """Propose spans, given `(B, N, size)` states.

        Returns an `(S, 3)` table of unit, start and exclusive end, sorted and without repeats, and
        a loss of its own, summed over the batch.
        """
        ...
