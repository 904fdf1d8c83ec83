from itertools import combinations

from hypothesis import given
from hypothesis import strategies as st

from eaecli.merge.entities import grouped
from eaecli.merge.names import name_of
from eaecli.merge.summary_graph import compared, summarise

WORDS = "bcdefg"
EIGHTHS = st.integers(0, 8).map(lambda n: n / 8)


def matching(table):
    return lambda pairs: [table.get(frozenset(map(" ".join, pair)), 0.0) for pair in pairs]


def as_printed(found, table, s):
    """Section 3.4, with a node for each mention."""
    nodes = range(len(found))
    m = [
        [1 if a.text == b.text else table[frozenset((a.text, b.text))] for b in found]
        for a in found
    ]
    linked = [[j for j in nodes if j != i and m[i][j] > s] for i in nodes]
    subgraphs = set()
    for i in nodes:
        reached = {i}
        for _ in nodes:
            reached |= {k for j in reached for k in linked[j]}
        subgraphs.add(tuple(sorted(reached)))
    for subgraph in sorted(subgraphs):
        best = max(subgraph, key=lambda i: (sum(m[i][j] for j in linked[i]), found[i].score))
        yield found[best].mention, [found[i].mention for i in subgraph]


@given(
    texts=st.lists(st.sampled_from(WORDS), max_size=9),
    ranks=st.permutations(range(9)),
    scores=st.lists(EIGHTHS, min_size=15, max_size=15),
    s=st.sampled_from([0.25, 0.5, 0.75, 0.875]),
)
def test_agrees_with_the_paper(mentions, texts, ranks, scores, s):
    found = mentions(*((text, rank / 9) for text, rank in zip(texts, ranks, strict=False)))
    table = dict(zip(map(frozenset, combinations(WORDS, 2)), scores, strict=True))
    entities = summarise(grouped(found, name_of), matching(table), s, apart=0)
    assert [(e.mention, e.mentions) for e in entities] == list(as_printed(found, table, s))


def test_a_surname_chains_two_people_only_in_the_papers_graph(mentions):
    nodes = grouped(mentions("ana vega", "vega", "luis vega"), name_of)
    match = matching({frozenset(("ana vega", "vega")): 0.8, frozenset(("luis vega", "vega")): 0.9})
    assert [e.text for e in summarise(nodes, match, 0.5, apart=0)] == ["vega"]
    entities = summarise(nodes, match, 0.5, apart=0.05)
    assert [e.strings for e in entities] == [["ana vega"], ["vega", "luis vega"]]


def test_many_names_give_few_pairs_that_still_reach_far():
    units = [(f"x{i}", "unit") for i in range(1000)]
    names = [("northern", "front"), *units, ("nf",), ("x7",), ("unit",)]
    pairs = set(map(frozenset, compared(names)))
    assert len(pairs) <= 4 * len(names)
    assert {("northern", "front"), ("nf",)} in pairs
    assert {("x7", "unit"), ("x7",)} in pairs
