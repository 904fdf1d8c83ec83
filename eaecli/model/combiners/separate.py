"""The ablation MREAD-GTN."""

from collections.abc import Sequence

import torch
from torch import Tensor

from eaecli.model.combiners.gcn import GraphConvolutions, check_positive
from eaecli.model.structures import Adjacency


class Separate(GraphConvolutions):
    """A GCN on each structure, without mixing."""

    def __init__(self, size: int, structures: int, *, layers: int = 2, hidden: int = 100) -> None:
        check_positive("separate", layers=layers, hidden=hidden)
        super().__init__(size, structures, layers, hidden)

    def matrices(self, structures: Sequence[Tensor]) -> Tensor:
        """The structures themselves."""
        return torch.stack(list(structures))

    def products(self, structures: Sequence[Adjacency], values: Tensor) -> Tensor:
        """Each structure times its own values."""
        parts = zip(structures, values.unbind(2), strict=True)
        return torch.stack([structure(part) for structure, part in parts], dim=2)
