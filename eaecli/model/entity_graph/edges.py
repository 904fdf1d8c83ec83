"""Graph construction (RICB 3.2). The nodes are a batch's candidates, then its sentences."""

from itertools import accumulate

import torch
from torch import Tensor

from eaecli.model.entity_graph import Edges
from eaecli.model.units import Batch, Passage

EDGE_TYPES = ENTITY_ENTITY, ENTITY_SENTENCE = range(2)

REACH = 16
"""A candidate is linked to this many of its chain on either side, in text order. So a short chain
is a clique, and a long one has edges in proportion to its length."""


def edges_of(spans: Tensor, batch: Batch) -> Edges:
    """The edges that reach each candidate: from its sentence, and from its coreference chain.

    The graph has one layer, so nothing would read what a sentence node received.
    """
    passages = [unit.passage for unit in batch.units]
    firsts = list(accumulate((len(p.words.sentences) for p in passages), initial=len(spans)))
    sentences, members = [], []
    for row, (unit, start, end) in enumerate(spans.tolist()):
        passage = passages[unit]
        sentences.append(firsts[unit] + passage.words.sentence_of[start])
        chain = _chain_by_head(passage).get(passage.parse.head_of((start, end)))
        if chain is not None:
            members.append((chain * len(passages) + unit, start, end, row))

    earlier, later = _coreferent(spans.new_tensor(sorted(members)).view(-1, 4))
    sources = torch.cat([spans.new_tensor(sentences), earlier, later])
    targets = torch.cat([torch.arange(len(spans), device=spans.device), later, earlier])
    types = torch.where(sources < len(spans), ENTITY_ENTITY, ENTITY_SENTENCE)
    return Edges(sources, targets, types, nodes=firsts[-1], entities=len(spans))


def _chain_by_head(passage: Passage) -> dict[int, int]:
    """The chain of each word that heads a mention; of the shortest, if it heads several."""
    if "entity_graph" not in passage.memo:
        parse = passage.parse
        mentions = [(span, chain) for chain, spans in enumerate(parse.chains) for span in spans]
        mentions.sort(key=lambda mention: mention[0][0] - mention[0][1])
        passage.memo["entity_graph"] = {parse.head_of(span): chain for span, chain in mentions}
    return passage.memo["entity_graph"]


def _coreferent(members: Tensor) -> tuple[Tensor, Tensor]:
    """The rows of linked pairs, from a sorted `(M, 4)` table of chain, start, end and row."""
    chains, _, _, rows = members.unbind(1)
    places = torch.arange(len(members), device=members.device)
    following = (
        torch.searchsorted(chains.contiguous(), chains.contiguous(), right=True) - places - 1
    )
    steps = torch.arange(REACH, device=members.device)
    earlier, step = (steps < following[:, None]).nonzero().unbind(1)
    return rows[earlier], rows[earlier + step + 1]
