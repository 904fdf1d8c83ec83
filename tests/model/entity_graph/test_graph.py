import pytest
import torch
from torch import nn
from torch.nn.functional import leaky_relu

from eaecli.errors import UsageError
from eaecli.model.entity_graph import Edges
from eaecli.model.entity_graph.backend import TorchBackend
from eaecli.model.entity_graph.edges import ENTITY_ENTITY, ENTITY_SENTENCE, REACH, edges_of
from eaecli.model.entity_graph.graph import EntityGraph
from eaecli.model.units import Batch, Unit
from tests.model.entity_graph.samples import CPU, passage_of, random_batch

SIZE = 12
L = SIZE // 2


def graph_of(**options):
    return EntityGraph(SIZE, TorchBackend(), **options).double()


def rule(d, start, end):
    return torch.cat([d[start][:L], d[end - 1][L:]])


def node(d, start, end):
    """Equations 1 and 2."""
    memory = torch.cat([d[start][L:], d[end - 1][:L]])
    return torch.cat([memory, rule(d, start, end)])


def neighbours(i, candidates, passage):
    """Node i's neighbours, with the type of the edge."""
    head = passage.parse.head_of
    for chain in passage.parse.chains:
        heads = [head(mention) for mention in chain]
        for j, other in enumerate(candidates):
            if j != i and head(candidates[i]) in heads and head(other) in heads:
                yield j, ENTITY_ENTITY
    for j, (start, end) in enumerate(passage.words.sentences):
        if start <= candidates[i][0] < end:
            yield len(candidates) + j, ENTITY_SENTENCE


def propagate(layer, h, i, linked):
    """Equations 3 to 6."""
    parts = []
    for head, w in enumerate(layer.transform.weight.chunk(layer.heads)):
        powers = {}
        for j, kind in linked:
            w_e = torch.cat([layer.attention[0, kind, head], layer.attention[1, kind, head]])
            powers[j] = leaky_relu(w_e @ torch.cat([w @ h[i], w @ h[j]]), 0.2).exp()
        parts.append(sum(powers[j] / sum(powers.values()) * (w @ h[j]) for j in powers).relu())
    received = torch.cat(parts)
    beta = layer.gate(torch.cat([h[i], received])).sigmoid()
    return beta * h[i] + (1 - beta) * received


def reread(bilstm, d, candidates, fused):
    """Equation 7, by torch's own bidirectional LSTM."""
    lstm = nn.LSTM(2 * SIZE, L, bidirectional=True).double()
    backward = {f"{name}_reverse": p for name, p in bilstm.backwards[0].state_dict().items()}
    lstm.load_state_dict(bilstm.forwards[0].state_dict() | backward)
    inputs = []
    for word, state in enumerate(d):
        covering = [h for h, (a, b) in zip(fused, candidates, strict=True) if a <= word < b]
        entity = sum(covering) / len(covering) if covering else torch.zeros_like(state)
        inputs.append(torch.cat([state, entity]))
    return lstm(torch.stack(inputs))[0]


def literal(graph, d, candidates, passage):
    h = [graph.project(node(d, *span)) for span in candidates + passage.words.sentences]
    fused = [
        propagate(graph.attention, h, i, list(neighbours(i, candidates, passage)))
        for i in range(len(candidates))
    ]
    if graph.graph2token is None:
        return fused
    d = reread(graph.graph2token.lstm, d, candidates, fused)
    return [torch.cat([fused[i], rule(d, *span)]) for i, span in enumerate(candidates)]  # 8


@pytest.mark.parametrize("graph2token", [True, False])
@pytest.mark.parametrize("heads", [1, 2, 3])
def test_equations_1_to_8(heads, graph2token):
    states, spans, batch = random_batch(SIZE, seed=heads)
    graph = graph_of(heads=heads, graph2token=graph2token)
    expected = []
    for row, unit in enumerate(batch.units):
        candidates = [(start, end) for owner, start, end in spans.tolist() if owner == row]
        expected += literal(graph, states[row, : batch.lengths[row]], candidates, unit.passage)
    vectors = graph(states, spans, batch)
    assert vectors.shape == (len(spans), graph.size)
    torch.testing.assert_close(vectors, torch.stack(expected))


def test_batched_equals_single():
    states, spans, batch = random_batch(SIZE, seed=4)
    graph = graph_of(dropout=0.5).eval()
    together = graph(states, spans, batch)
    for row, unit in enumerate(batch.units):
        own = spans[:, 0] == row
        alone = graph(
            states[row, None, : batch.lengths[row]],
            spans[own] - torch.tensor([row, 0, 0]),
            Batch([unit], CPU),
        )
        torch.testing.assert_close(alone, together[own])


def test_gradients_reach_every_parameter_and_no_padding():
    states, spans, batch = random_batch(SIZE, seed=5)
    graph = graph_of(dropout=0.1)
    graph(states.requires_grad_(), spans, batch).square().sum().backward()
    assert [name for name, p in graph.named_parameters() if not p.grad.any()] == []
    assert graph.attention.attention.grad.abs().sum(-1).all()
    assert not states.grad[~batch.mask].any()


def links(passage, candidates):
    batch = Batch([Unit(passage)], CPU)
    edges = edges_of(batch.span_table([candidates]), batch)
    rows = torch.stack([edges.sources, edges.targets, edges.types], dim=1).tolist()
    return sorted((candidates[a], candidates[b]) for a, b, kind in rows if kind == ENTITY_ENTITY)


def test_a_candidate_joins_the_chain_of_its_head_word():
    # The town mayor fled . He hid
    passage = passage_of([(0, 5), (5, 7)], [2, 2, 3, 3, 3, 6, 6], [[(0, 3), (5, 6)]])
    town, mayor, he = (1, 2), (1, 3), (5, 6)
    assert links(passage, [town, mayor, he]) == [(mayor, he), (he, mayor)]


def test_a_word_that_heads_two_mentions_keeps_the_chain_of_the_shorter():
    # Ana and Luis left . She and they ...
    chains = [[(0, 1), (5, 6)], [(0, 3), (7, 8)]]
    passage = passage_of([(0, 5), (5, 8)], [3, 2, 0, 3, 3, 5, 7, 5], chains)
    ana, she, they = (0, 1), (5, 6), (7, 8)
    assert links(passage, [ana, she, they]) == [(ana, she), (she, ana)]


def test_without_chains_there_are_only_sentence_edges():
    assert links(passage_of([(0, 2)], [0, 0], []), [(0, 1), (0, 2)]) == []


def test_a_huge_chain_links_only_its_nearest_mentions():
    mentions = [(word, word + 1) for word in range(200)]
    passage = passage_of(mentions, list(range(200)), [mentions])
    expected = [(a, b) for a in mentions for b in mentions if 0 < abs(a[0] - b[0]) <= REACH]
    assert links(passage, mentions[::2] + mentions[1::2]) == expected


def test_softmax_takes_scores_of_any_size():
    targets = torch.tensor([0, 1, 0, 1])
    edges = Edges(torch.arange(4), targets, torch.zeros_like(targets), nodes=4, entities=2)
    scores = torch.tensor([[1000.0], [-1000.0], [1001.0], [-1002.0]])
    expected = scores.view(2, 2).softmax(0).view(4, 1)
    torch.testing.assert_close(TorchBackend().softmax(edges, scores), expected)


@pytest.mark.parametrize("heads", [0, 5])
def test_heads_must_divide_the_size(heads):
    with pytest.raises(UsageError, match="heads must divide"):
        graph_of(heads=heads)
