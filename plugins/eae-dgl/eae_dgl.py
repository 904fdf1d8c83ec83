"""The entity coreference graph's operations in DGL."""

import os

from torch import Tensor

from eaecli.model.entity_graph import Edges

# Without this, DGL's first import writes ~/.dgl and prints on standard output.
os.environ["DGLBACKEND"] = "pytorch"

import dgl


class DglBackend:
    """Graph operations by DGL's sparse kernels, on the CPU."""

    def softmax(self, edges: Edges, scores: Tensor) -> Tensor:
        return dgl.ops.edge_softmax(_block(edges), scores.cpu()).to(scores.device)

    def weighted_sum(self, edges: Edges, weights: Tensor, values: Tensor) -> Tensor:
        sums = dgl.ops.u_mul_e_sum(_block(edges), values.cpu(), weights.cpu()[..., None])
        return sums.to(values.device)


def _block(edges: Edges) -> dgl.DGLGraph:
    """On the CPU, since PyPI's build of DGL has no CUDA kernels."""
    ends = edges.sources.cpu(), edges.targets.cpu()
    return dgl.create_block(ends, num_src_nodes=edges.nodes, num_dst_nodes=edges.entities)
