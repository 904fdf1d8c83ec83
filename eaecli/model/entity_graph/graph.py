"""The entity coreference graph (RICB 3.2)."""

import torch
from torch import Tensor, nn

from eaecli.annotate.annotations import COREFERENCE, PARSE
from eaecli.model.dropout import Dropout
from eaecli.model.entity_graph import GraphBackend
from eaecli.model.entity_graph.attention import GatedAttention
from eaecli.model.entity_graph.edges import edges_of
from eaecli.model.entity_graph.graph2token import Graph2Token
from eaecli.model.spans import memory_and_rule
from eaecli.model.units import Batch


class EntityGraph(nn.Module):
    """Candidates' vectors that take in their sentences and their coreferent mentions.

    `size` is 2l, the length of a BiLSTM state. Memory and rule together are twice that, so they
    are projected to give nodes of the paper's length, 2l. Dropout falls on the nodes as they enter
    the graph and as they enter graph2token, not on the states.
    """

    needs = frozenset({PARSE, COREFERENCE})

    def __init__(
        self,
        size: int,
        backend: GraphBackend,
        *,
        heads: int = 2,
        graph2token: bool = True,
        dropout: float = 0.0,
    ) -> None:
        super().__init__()
        self.size = 2 * size if graph2token else size
        """The length of a candidate's vector."""
        self.project = nn.Linear(2 * size, size)
        self.attention = GatedAttention(size, heads, backend)
        self.graph2token = Graph2Token(size) if graph2token else None
        self.dropout = Dropout(dropout)

    def forward(self, states: Tensor, spans: Tensor, batch: Batch) -> Tensor:
        """`(B, N, size)` states to a vector for each of the `(S, 3)` spans: `(S, self.size)`."""
        if not len(spans):
            return states.new_zeros(0, self.size)
        sentences = batch.span_table([unit.passage.words.sentences for unit in batch.units])
        nodes = torch.cat(memory_and_rule(states, torch.cat([spans, sentences])), dim=1)  # 1, 2
        entities = self.attention(self.dropout(self.project(nodes)), edges_of(spans, batch))
        if self.graph2token is None:
            return entities
        reread = self.graph2token(states, self.dropout(entities), spans, batch.lengths)
        return torch.cat([entities, memory_and_rule(reread, spans)[1]], dim=1)  # Equation 8
