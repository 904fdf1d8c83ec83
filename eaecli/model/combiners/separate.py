"""The ablation MREAD-GTN."""

from collections.abc import Sequence

import torch
from torch import Tensor

from eaecli.model.combiners.gcn import GraphConvolutions, check_positive
from eaecli.model.structures import Adjacency


class Separate(GraphConvolutions):
    """A GCN on each structure, without mixing."""

    def __init__(self, size: int, structures: int, *, layers: int = 2, hidden: int = 200) -> None:
        check_positive("separate", layers=layers, hidden=hidden)
        super().__init__(size, structures, layers, hidden)

    def matrices(self, structures: Sequence[Tensor]) -> Tensor:
        """The structures themselves."""
        return torch.stack(list(structures))

    def products(self, structures: Sequence[Adjacency], values: Tensor) -> Tensor:
        """Each structure times its own values."""
        parts = values.expand(-1, -1, len(structures), -1).unbind(2)
        return torch.stack([s(part) for s, part in zip(structures, parts, strict=True)], dim=2)
