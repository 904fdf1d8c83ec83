"""Graph propagation (RICB equations 3 to 6)."""

import torch
from torch import Tensor, nn
from torch.nn.functional import leaky_relu

from eaecli.errors import UsageError
from eaecli.model.entity_graph import Edges, GraphBackend
from eaecli.model.entity_graph.edges import EDGE_TYPES
from eaecli.model.spans import at

SLOPE = 0.2
"""Of the LeakyReLU, as in the graph attention network that the paper cites."""


class GatedAttention(nn.Module):
    """Attention over a node's neighbours with weights by edge type, gated with the node itself."""

    def __init__(self, size: int, heads: int, backend: GraphBackend) -> None:
        super().__init__()
        if heads < 1 or size % heads:
            raise UsageError(
                f"the entity graph's heads must divide its size {size}, not be {heads}"
            )
        self.heads = heads
        self.backend = backend
        self.transform = nn.Linear(size, size, bias=False)
        self.attention = nn.Parameter(torch.empty(2, len(EDGE_TYPES), heads, size // heads))
        """Equation 4's weights: the half for the receiving node, then that for its neighbour."""
        nn.init.normal_(self.attention, std=(2 * size // heads) ** -0.5)
        self.gate = nn.Linear(2 * size, size)

    def forward(self, nodes: Tensor, edges: Edges) -> Tensor:
        """`(V, size)` nodes to `(S, size)` fused entities."""
        values = self.transform(nodes).unflatten(1, (self.heads, -1))
        own, other = torch.einsum("vhd,sthd->svth", values, self.attention)
        scores = at(own, edges.targets, edges.types) + at(other, edges.sources, edges.types)
        weights = self.backend.softmax(edges, leaky_relu(scores, SLOPE))  # Equation 4
        received = self.backend.weighted_sum(edges, weights, values).flatten(1).relu()  # 3
        entities = nodes[: edges.entities]
        kept = self.gate(torch.cat([entities, received], dim=1)).sigmoid()  # 5
        return torch.lerp(received, entities, kept)  # 6
