"""RICB's entity coreference graph, and its backends (entry-point group `eae.graph_backends`)."""

from dataclasses import dataclass
from typing import Protocol

from torch import Tensor


@dataclass(frozen=True)
class Edges:
    """E directed edges, from any of V nodes to the first S of them. Each of the S has some."""

    sources: Tensor
    """`(E,)` the node that each edge leaves."""
    targets: Tensor
    """`(E,)` the node that it reaches."""
    types: Tensor
    """`(E,)` its type."""
    nodes: int
    """V."""
    entities: int
    """S."""


class GraphBackend(Protocol):
    """The graph operations of an attention layer with H heads. Built as `Backend(**options)`."""

    def softmax(self, edges: Edges, scores: Tensor) -> Tensor:
        """Normalise `(E, H)` scores over the edges that reach each node."""
        ...

    def weighted_sum(self, edges: Edges, weights: Tensor, values: Tensor) -> Tensor:
        """Send `(V, H, D)` values along edges of `(E, H)` weights, and sum them to `(S, H, D)`."""
        ...
