"""Dropout that is quick on a CPU."""

import torch
from torch import Tensor, nn


class Dropout(nn.Module):
    """As `nn.Dropout`, to the nearest 1/256.

    On a CPU, torch draws one random number for each element, which costs more than the layer that
    follows. Here one 64-bit draw serves eight.
    """

    def __init__(self, rate: float) -> None:
        super().__init__()
        self.dropped = min(round(rate * 256), 255)

    def forward(self, inputs: Tensor) -> Tensor:
        """Zero some elements and scale up the rest, in training."""
        if not (self.training and self.dropped):
            return inputs
        draws = inputs.new_empty(inputs.numel() // 8 + 1, dtype=torch.long).random_(-(2**63), None)
        keep = draws.view(torch.uint8)[: inputs.numel()].view(inputs.shape) >= self.dropped
        return inputs * keep.to(inputs.dtype).mul_(256 / (256 - self.dropped))
