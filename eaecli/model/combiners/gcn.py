"""What the combiners share: G graphs made from the structures, and a GCN on each (equation 2)."""

from collections.abc import Callable, Sequence
from functools import partial

import torch
from torch import Tensor, nn
from torch.nn.functional import pad

from eaecli.errors import UsageError
from eaecli.model.structures import Adjacency
from eaecli.model.structures.graphs import dense, padded

LONGEST_DENSE = 512
"""Up to this many words, n×n matrices are multiplied. Beyond it, they only multiply states."""
SMALLEST_SUM = 0.01
"""The least that equation 2 divides by."""


def check_positive(combiner: str, **options: int) -> None:
    """Refuse a size below 1."""
    for key, value in options.items():
        if value < 1:
            raise UsageError(f"{combiner}.{key} must be at least 1")


class GraphConvolutions(nn.Module):
    """A combiner whose subclass gives its G graphs in two forms: `matrices` and `products`."""

    def __init__(self, size: int, graphs: int, layers: int, hidden: int) -> None:
        super().__init__()
        self.size = graphs * hidden
        self.layers = nn.ParameterList(
            torch.randn(graphs, inputs, hidden) * (2 / inputs) ** 0.5  # He's initialisation
            for inputs in [size] + [hidden] * (layers - 1)
        )

    def matrices(self, structures: Sequence[Tensor]) -> Tensor:
        """One unit's `(G, n, n)` graphs, from its `(n, n)` structures."""
        raise NotImplementedError

    def products(self, structures: Sequence[Adjacency], values: Tensor) -> Tensor:
        """Each graph times its own `(B, N, G, D)` values."""
        raise NotImplementedError

    def forward(self, states: Tensor, structures: Sequence[Adjacency], mask: Tensor) -> Tensor:
        """`(B, N, G * hidden)` from `(B, N, size)` states, and zero at padded positions."""
        count, longest, _ = states.shape
        if longest > LONGEST_DENSE:
            average = partial(self._average, structures, count)
            outputs = self._convolve((states * mask[..., None]).flatten(0, 1), average)
            return outputs.view(count, longest, -1)
        # Unit by unit, no time goes into padding and the matrices stay in the processor's cache.
        lengths = mask.sum(1).tolist()
        units = zip(states, lengths, *(dense(s, states, lengths) for s in structures), strict=True)
        rows = []
        for words, length, *matrices in units:
            graphs = self.matrices(matrices)
            graphs = graphs * _reciprocal(graphs.sum(-1, keepdim=True))
            rows.append(self._convolve(words[:length], graphs.matmul))
        return padded(rows, longest)

    def _convolve(self, states: Tensor, average: Callable[[Tensor], Tensor]) -> Tensor:
        """Equation 2 on W words. U comes first, so that `average` gets the narrower values."""
        for weights in self.layers:
            states = average(states @ weights).relu()  # (G, W, hidden)
        return states.transpose(0, 1).flatten(1)

    def _average(self, structures: Sequence[Adjacency], count: int, states: Tensor) -> Tensor:
        """The row sums come from the same products, on one more column that holds ones."""
        values = pad(states.transpose(0, 1), (0, 1), value=1.0)
        products = self.products(structures, values.unflatten(0, (count, -1))).flatten(0, 1)
        totals, sums = products.split([states.shape[-1], 1], dim=-1)
        return (totals * _reciprocal(sums)).transpose(0, 1)


def _reciprocal(sums: Tensor) -> Tensor:
    """Of row sums, which may be zero (no neighbours) or negative (gloss cosines)."""
    return sums.abs().clamp(min=SMALLEST_SUM).reciprocal()
