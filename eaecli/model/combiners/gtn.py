"""The graph transformer network (MREAD, section 2.3)."""

from eaecli.model.combiners.gcn import check_positive
from eaecli.model.combiners.mixing import Mixtures


class GraphTransformer(Mixtures):
    """In each channel, a GCN on the product of learned mixtures of the structures."""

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
        check_positive("gtn", channels=channels, factors=factors, layers=layers, hidden=hidden)
        super().__init__(size, (channels, factors, structures), factors, layers, hidden)
