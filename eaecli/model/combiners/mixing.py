"""The intermediate structures Q: learned sums of the structures and the identity (section 2.3)."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from eaecli.model.combiners.gcn import GraphConvolutions, check_positive
from eaecli.model.structures import Adjacency

SHARPNESS = 20.0
"""Scales the logits. Adam moves a parameter by 0.001 a step at most, and these have far to go."""


def mixing_weights(logits: Tensor) -> Tensor:
    """The weights α, from a combiner's saved `logits`: `(C, M, structures + 1)`, identity last."""
    return (SHARPNESS * logits).softmax(-1)


class Mixtures(GraphConvolutions):
    """A combiner whose graphs are the products of `hops` consecutive Q's of a channel."""

    name: str
    multiplies: bool
    """Whether a channel's Q's make one graph together, or each a graph of its own."""

    def __init__(
        self,
        size: int,
        structures: int,
        *,
        channels: int = 3,
        factors: int = 3,
        layers: int = 2,
        hidden: int = 100,
    ) -> None:
        check_positive(self.name, channels=channels, factors=factors, layers=layers, hidden=hidden)
        shape, hops = (channels, factors, structures), factors if self.multiplies else 1
        super().__init__(size, channels * factors // hops, layers, hidden)
        self.hops = hops
        # The structures' rows sum to about n and the identity's to 1, so even weights would average
        # a word's own state away. Each channel starts further from the identity than the last.
        start = torch.linspace(-7.5, -5.5, channels)[:, None, None] + torch.randn(shape) / 2
        self.logits = nn.Parameter(nn.functional.pad(start, (0, 1)) / SHARPNESS)

    def mixing(self) -> Tensor:
        """`(channels, factors, structures + 1)` weights, the identity's last."""
        return mixing_weights(self.logits)

    def matrices(self, structures: Sequence[Tensor]) -> Tensor:
        """Q₁ Q₂ … for each graph."""
        words, weights = len(structures[0]), self._by_hop()
        identity = torch.eye(words, dtype=weights.dtype, device=weights.device)
        mixed = weights.flatten(0, 1) @ torch.stack([*structures, identity]).flatten(1)
        product, *factors = mixed.view(self.hops, -1, words, words).unbind()
        for factor in factors:
            product = product.bmm(factor)
        return product

    def products(self, structures: Sequence[Adjacency], values: Tensor) -> Tensor:
        """Q₁ (Q₂ (… X)) for each graph."""
        for weights in reversed(self._by_hop().unbind()):
            *others, own = weights.T[..., None]  # Each is (G, 1).
            mixed = own * values
            for weight, structure in zip(others, structures, strict=True):
                mixed.addcmul_(weight, structure(values.flatten(2)).reshape(values.shape))
            values = mixed
        return values

    def _by_hop(self) -> Tensor:
        """`(hops, G, structures + 1)`."""
        return self.mixing().view(-1, self.hops, self.logits.shape[-1]).transpose(0, 1)
