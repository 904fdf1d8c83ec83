"""The ablation MREAD-Multi-hop."""

from eaecli.model.combiners.gcn import check_positive
from eaecli.model.combiners.mixing import Mixtures


class OneHop(Mixtures):
    """A GCN on each learned mixture of the structures, without their product."""

    def __init__(
        self,
        size: int,
        structures: int,
        *,
        channels: int = 3,
        factors: int = 3,
        layers: int = 2,
        hidden: int = 100,
    ) -> None:
        check_positive("one-hop", channels=channels, factors=factors, layers=layers, hidden=hidden)
        super().__init__(size, (channels, factors, structures), 1, layers, hidden)
