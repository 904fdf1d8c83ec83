"""The built-in graph backend."""

from torch import Tensor

from eaecli.model.entity_graph import Edges


class TorchBackend:
    """Graph operations in plain torch."""

    def softmax(self, edges: Edges, scores: Tensor) -> Tensor:
        zeros = scores.new_zeros(edges.entities, scores.shape[1])
        targets = edges.targets[:, None].expand_as(scores)
        peaks = zeros.scatter_reduce(0, targets, scores.detach(), "amax", include_self=False)
        powers = (scores - peaks.index_select(0, edges.targets)).exp()
        return powers / zeros.index_add(0, edges.targets, powers).index_select(0, edges.targets)

    def weighted_sum(self, edges: Edges, weights: Tensor, values: Tensor) -> Tensor:
        messages = values.index_select(0, edges.sources) * weights[..., None]
        zeros = values.new_zeros(edges.entities, *values.shape[1:])
        return zeros.index_add(0, edges.targets, messages)
