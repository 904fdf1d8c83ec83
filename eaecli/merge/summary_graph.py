"""RICB's entity summary graph (section 3.4).

The paper has a node for each mention. Here the mentions of one name, which match with score 1,
share a node.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from itertools import combinations, pairwise

from eaecli.document import Argument
from eaecli.merge.entities import confidence, entity, in_text_order
from eaecli.merge.names import Covers, Name, longest_first, spellings
from eaecli.merge.pairs import Pair

Match = Callable[[Sequence[Pair]], list[float]]

_ALL_PAIRS_UP_TO = 24
_COVERING = 3


def summarise(
    nodes: Mapping[Name, list[Argument]], match: Match, threshold: float, apart: float
) -> list[Argument]:
    """One entity for each component, named by the mention with the largest sum of weights."""
    pairs = compared(list(nodes))
    edges = {pair: m for pair, m in zip(pairs, match(pairs), strict=True) if m > threshold}
    component = _components(list(nodes), edges, match, apart)
    weights = {name: [len(mentions) - 1.0] for name, mentions in nodes.items()}
    for (a, b), weight in edges.items():
        if component[a] is component[b]:
            weights[a].append(weight * len(nodes[b]))
            weights[b].append(weight * len(nodes[a]))
    entities = []
    for names in (names for name, names in component.items() if names[0] == name):
        weighed = [(math.fsum(weights[name]), m) for name in names for m in nodes[name]]
        _, chosen = max(weighed, key=lambda item: (item[0], confidence(item[1])))
        entities.append(entity([mention for _, mention in weighed], chosen))
    return in_text_order(entities)


def compared(names: Sequence[Name]) -> list[Pair]:
    """All pairs of a few names. Of many, each with the next one and with a few that cover it."""
    if len(names) <= _ALL_PAIRS_UP_TO:
        return list(combinations(names, 2))
    pairs = list(pairwise(names))
    covers = Covers(spellings(names))
    for name in longest_first(names):
        pairs += [(full, name) for full in covers.of(name)[-_COVERING:]]
        covers.add(name, name)
    return list(dict.fromkeys((min(pair), max(pair)) for pair in pairs))


def _components(
    names: Sequence[Name], edges: Mapping[Pair, float], match: Match, apart: float
) -> dict[Name, list[Name]]:
    """Each name's component, joined by the strongest edges first.

    Two stay separate if their longest names score below `apart`, so that "Keller" does not chain
    "Maria Keller" to "Thomas Keller". At 0, these are the paper's connected subgraphs.
    """
    component = {name: [name] for name in names}
    longest = {name: name for name in names}  # By each component's first name.
    for pair in sorted(edges, key=edges.__getitem__, reverse=True):
        small, large = sorted((component[name] for name in pair), key=len)
        fullest = longest[small[0]], longest[large[0]]
        if small is not large and match([fullest])[0] >= apart:
            longest[large[0]] = longest_first(fullest)[0]
            large += small
            component.update(dict.fromkeys(small, large))
    return component
