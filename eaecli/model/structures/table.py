"""Structures in which a score depends only on the two words' classes: sentences or synsets."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn

from eaecli.model.structures.graphs import Graphs
from eaecli.model.units import Batch, Passage


@dataclass
class Table:
    """The graph `a[i, j] = scores[classes[i], classes[j]]`."""

    classes: Tensor
    """`(n,)`, each below K."""
    scores: Tensor
    """`(K, K)`, dense or sparse."""

    def __matmul__(self, values: Tensor) -> Tensor:
        sums = values.new_zeros(len(self.scores), values.shape[1])
        sums.index_add_(0, self.classes, values)
        return (self.scores.to(values.dtype) @ sums).index_select(0, self.classes)

    def dense(self) -> Tensor:
        """The n×n matrix."""
        return self.scores.to_dense().index_select(1, self.classes).index_select(0, self.classes)

    def to(self, device: torch.device) -> "Table":
        """The same table on a device, without waiting for the work that is queued there."""
        return Table(*(part.to(device, non_blocking=True) for part in (self.classes, self.scores)))


class TableStructure(nn.Module):
    """A structure without weights, whose table is worked out once for each passage."""

    name: str
    """Its key in a passage's `memo`."""

    def table(self, passage: Passage) -> Table:
        """The passage's graph, on the CPU."""
        raise NotImplementedError

    def prepare(self, passages: Sequence[Passage]) -> None:
        """Keep each passage's table."""
        for passage in passages:
            if self.name not in passage.memo:
                passage.memo[self.name] = self.table(passage)

    def forward(self, states: Tensor, batch: Batch) -> Graphs:
        """Each unit's table. Units of one passage share it."""
        passages = [unit.passage for unit in batch.units]
        tables = {passage: passage.memo[self.name].to(states.device) for passage in set(passages)}
        return Graphs([tables[passage] for passage in passages], batch)
