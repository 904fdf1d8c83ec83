"""MREAD's section 2.3 as printed, with N×N matrices, for the tests and the benchmark."""

from functools import reduce

import torch

from eaecli.model.combiners.gcn import SMALLEST_SUM
from eaecli.model.combiners.gtn import GraphTransformer
from eaecli.model.combiners.separate import Separate


def literal(combiner, states, structures):
    """The combiner's output for `(..., N, size)` states and `(..., N, N)` structures, unpadded."""
    outputs = []
    for k, q in enumerate(_graphs(combiner, structures)):
        h, sums = states, q.sum(-1, keepdim=True).abs().clamp(min=SMALLEST_SUM)
        for u in combiner.layers:
            h = torch.relu((q @ h / sums) @ u[k])
        outputs.append(h)
    return torch.cat(outputs, dim=-1)


def _graphs(combiner, structures):
    if isinstance(combiner, Separate):
        return structures
    initial = [*structures, torch.eye(structures[0].shape[-1], dtype=structures[0].dtype)]
    channels = [
        [sum(alpha * a for alpha, a in zip(alphas, initial, strict=True)) for alphas in channel]
        for channel in combiner.mixing()
    ]
    if isinstance(combiner, GraphTransformer):
        return [reduce(torch.matmul, channel) for channel in channels]
    return [q for channel in channels for q in channel]
