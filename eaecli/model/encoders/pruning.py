"""Make a transformer faster by dropping neurons from the middle of its feed-forward layers."""

from collections.abc import Callable, Iterator, Mapping
from itertools import pairwise

import torch
from torch import Tensor, nn

_LEAST_RIDGE = 1e-6


def feed_forwards(model: nn.Module) -> Iterator[tuple[str, nn.Linear, nn.Linear]]:
    """Each layer that widens, by name, with the one after it that narrows again."""
    layers = [(name, one) for name, one in model.named_modules() if isinstance(one, nn.Linear)]
    for (name, up), (_, down) in pairwise(layers):
        mirrored = up.weight.shape == down.weight.T.shape and up.out_features > up.in_features
        if mirrored and up.bias is not None and down.bias is not None:
            yield name, up, down


def narrow_to(model: nn.Module, weights: Mapping[str, Tensor]) -> None:
    """Give the model the shapes of weights that may have been pruned."""
    for name, up, down in feed_forwards(model):
        if (count := len(weights.get(f"{name}.bias", up.bias))) < up.out_features:
            _keep(up, down, torch.arange(count, device=up.bias.device))


@torch.no_grad()
def prune(model: nn.Module, count: int, run: Callable[[], object]) -> None:
    """Keep `count` neurons in each, and refit what follows them to the text that `run` encodes."""
    pairs = [(up, down) for _, up, down in feed_forwards(model) if up.out_features > count]
    moments: dict[nn.Module, Tensor] = {}

    def add(layer: nn.Module, inputs: tuple[Tensor]) -> None:
        rows = nn.functional.pad(inputs[0].flatten(0, -2).float(), (0, 1), value=1)
        with torch.autocast(rows.device.type, enabled=False):
            moments[layer] = (rows.T @ rows).double() + moments.get(layer, 0)

    hooks = [down.register_forward_pre_hook(add) for _, down in pairs]
    run()
    for hook, (up, down) in zip(hooks, pairs, strict=True):
        hook.remove()
        pieces = moments[down][-1, -1]
        sums = moments[down] / pieces
        mean, weight = sums[-1, :-1], down.weight.double()
        covariance = sums[:-1, :-1] - mean.outer(mean)
        # A ridge pulls towards the weights as they are, so that little text cannot spoil them.
        ridge = _LEAST_RIDGE + (up.out_features / pieces) ** 2
        covariance.diagonal().add_(ridge * covariance.diagonal().mean())
        neurons = _most_telling(covariance, weight, count)
        refit = torch.linalg.solve(covariance[neurons][:, neurons], covariance[neurons] @ weight.T)
        _keep(up, down, neurons)
        down.weight.copy_(refit.T)
        down.bias.add_(weight @ mean - mean[neurons] @ refit)


@torch.no_grad()
def _keep(up: nn.Linear, down: nn.Linear, neurons: Tensor) -> None:
    up.out_features = down.in_features = len(neurons)
    up.weight, down.weight = nn.Parameter(up.weight[neurons]), nn.Parameter(down.weight[:, neurons])
    up.bias = nn.Parameter(up.bias[neurons])


def _most_telling(covariance: Tensor, weight: Tensor, count: int) -> Tensor:
    """Forward selection: next is the neuron that explains most of the output still unexplained."""
    covariance, with_output = covariance.clone(), covariance @ weight.T
    chosen = covariance.new_zeros(len(covariance), dtype=torch.bool)
    for _ in range(count):
        gains = with_output.square().sum(1) / covariance.diagonal()
        best = int(gains.masked_fill(chosen, -torch.inf).argmax())
        chosen[best] = True
        shares = covariance[best] / covariance[best, best]
        with_output.addr_(shares, with_output[best].clone(), alpha=-1)
        covariance.addr_(shares, covariance[best].clone(), alpha=-1)
    return chosen.nonzero()[:, 0]
