"""The ablation MREAD-Multi-hop."""

from eaecli.model.combiners.mixing import Mixtures


class OneHop(Mixtures):
    """A GCN on each learned mixture of the structures, without their product."""

    name = "one-hop"
    multiplies = False
