"""What fine-tuning trains: the layers, or low-rank adapters (LoRA) small enough to ship."""

from collections.abc import Mapping

import torch
from torch import Tensor, nn
from torch.nn.utils.parametrize import register_parametrization

from eaecli.errors import EaeError
from eaecli.model.encoders.pruning import narrow_to


class _LowRank(nn.Module):
    """Adds a product of two thin matrices to a weight. It starts at zero."""

    def __init__(self, weight: Tensor, rank: int) -> None:
        super().__init__()
        outputs, inputs = weight.shape
        drawn = torch.randn(rank, inputs, device="cpu") / inputs**0.5
        self.down = nn.Parameter(drawn.to(weight.device))
        self.up = nn.Parameter(weight.new_zeros(outputs, rank))

    def forward(self, weight: Tensor) -> Tensor:
        return torch.addmm(weight, self.up, self.down)


def trainable(model: nn.Module, rank: int) -> dict[str, Tensor]:
    """The parameters to train. With a `rank` they are adapters, which the first call adds."""
    if rank and not any(isinstance(module, _LowRank) for module in model.modules()):
        _add_adapters(model, rank)
    return {name: weight for name, weight in model.named_parameters() if weight.requires_grad}


@torch.no_grad()
def assign(model: nn.Module, rank: int, weights: Mapping[str, Tensor]) -> None:
    """Give those parameters their trained values."""
    narrow_to(model, weights)
    with torch.random.fork_rng(devices=[]):  # New adapters' random values are overwritten.
        own = trainable(model, rank)
    if {n: w.shape for n, w in weights.items()} != {n: w.shape for n, w in own.items()}:
        raise EaeError("the fine-tuned weights do not fit the encoder's layers and rank")
    for name, weight in own.items():
        weight.copy_(weights[name])


def _add_adapters(model: nn.Module, rank: int) -> None:
    """Freeze the model, and give each linear layer an adapter. Its `weight` is then the sum."""
    model.requires_grad_(False)
    for layer in list(model.modules()):
        if isinstance(layer, nn.Linear):
            register_parametrization(layer, "weight", _LowRank(layer.weight, rank))
