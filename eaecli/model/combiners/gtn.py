"""The graph transformer network (MREAD, section 2.3)."""

from eaecli.model.combiners.mixing import Mixtures


class GraphTransformer(Mixtures):
    """In each channel, a GCN on the product of learned mixtures of the structures."""

    name = "gtn"
    multiplies = True
