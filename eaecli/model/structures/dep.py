"""The syntax-based structure (MREAD, section 2.2)."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise

import torch
from torch import Tensor, nn

from eaecli.annotate.annotations import PARSE
from eaecli.model.encoders import Encoder
from eaecli.model.structures.graphs import Graphs
from eaecli.model.units import Batch, Passage, Unit


@dataclass
class Edges:
    """An undirected graph of `words` words, from `(E, 2)` pairs."""

    pairs: Tensor
    words: int

    def __matmul__(self, values: Tensor) -> Tensor:
        sources, targets = self.pairs.flatten(), self.pairs.flip(1).flatten()
        return torch.zeros_like(values).index_add_(0, targets, values.index_select(0, sources))

    def dense(self) -> Tensor:
        """The n×n matrix."""
        matrix = torch.zeros(self.words, self.words, device=self.pairs.device)
        matrix[self.pairs, self.pairs.flip(1)] = 1
        return matrix


class Dependencies(nn.Module):
    """Dependency trees linked at their roots: the path from trigger to candidate, or all edges."""

    needs = frozenset({PARSE})

    def __init__(self, size: int, encoder: Encoder) -> None:
        super().__init__()

    def prepare(self, passages: Sequence[Passage]) -> None:
        """Keep each word's parent in one tree, where a root hangs from the root before it."""
        for passage in passages:
            parents = list(passage.parse.heads)
            roots = [word for word, head in enumerate(parents) if word == head]
            for previous, root in pairwise(roots):
                parents[root] = previous
            passage.memo["dep"] = parents

    def forward(self, states: Tensor, batch: Batch) -> Graphs:
        """Each unit's edges. They go to the device together."""
        own = list(map(_pairs, batch.units))
        parts = batch.table(list(chain.from_iterable(own)), 2).split(list(map(len, own)))
        return Graphs(list(map(Edges, parts, map(len, batch.units))), batch)


def _pairs(unit: Unit) -> list[tuple[int, int]]:
    parents = unit.passage.memo["dep"]
    words: Sequence[int] = range(len(parents))
    if unit.trigger and unit.focus:
        trigger, candidate = map(unit.passage.parse.head_of, (unit.trigger, unit.focus))
        # The two ways to the root differ by just the path between the two words.
        words = sorted(set(_upwards(trigger, parents)) ^ set(_upwards(candidate, parents)))
    return [(word, parents[word]) for word in words if parents[word] != word]


def _upwards(word: int, parents: Sequence[int]) -> Iterator[int]:
    """A word and its ancestors, but for the root."""
    while parents[word] != word:
        yield word
        word = parents[word]
