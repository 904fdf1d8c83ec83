"""The optimiser's side of training: one epoch at a time, with a state that can be stored."""

import random
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import torch
from torch import Tensor

from eaecli.config import Config
from eaecli.errors import EaeError
from eaecli.model.losses import StartsFromData
from eaecli.model.network import Network
from eaecli.model.units import Batch, Unit, batched
from eaecli.progress import progress
from eaecli.training.checkpoint import Tensors

_WARM_UP = 0.05
_POOL = 32
"""Units are sorted by length within pools of this many batches, to save padding."""


class Trainer:
    """AdamW, with a moving average of the weights that is scored and kept in their place.

    All of an epoch's randomness follows from the seed and the epoch's number, so a resumed run
    gives the same model as an unbroken one.
    """

    def __init__(self, network: Network, units: Sequence[Unit], config: Config) -> None:
        self.network, self.units, self.config = network, units, config
        self.weights = {name: p for name, p in network.named_parameters() if p.requires_grad}
        self.average = {name: p.detach().clone() for name, p in self.weights.items()}
        groups = [
            {"params": [p], "peak": self._peak_rate(name)} for name, p in self.weights.items()
        ]
        self.optimizer = torch.optim.AdamW(groups, weight_decay=config.weight_decay, fused=True)
        self.steps = 0

    @property
    def epochs(self) -> int:
        """With `auto`: 8, or for small data as many as make 600 steps, up to 40."""
        if self.config.epochs != "auto":
            return self.config.epochs
        return max(8, min(40, 600 // len(self._batches(0))))

    @torch.no_grad()
    def start(self) -> None:
        """Show the untrained vectors of the gold spans to a loss that starts from them."""
        network, config = self.network.train(), self.config
        if not isinstance(network.loss, StartsFromData):
            return
        torch.manual_seed(config.seed)
        vectors, targets = [], []
        labelled = sorted((unit for unit in self.units if unit.labels), key=_length)
        for run in batched(labelled, config.batch_size, config.batch_words):
            batch = Batch(run, network.device, with_gold=True)
            output = network(batch)
            roles = network.targets(output.spans, batch)
            vectors.append(output.vectors[roles.any(1)])
            targets.append(roles[roles.any(1)])
        network.loss.start(torch.cat(vectors), torch.cat(targets))
        self.average = {name: p.detach().clone() for name, p in self.weights.items()}

    def run_epoch(self, epoch: int) -> float:
        """Train for the epoch with this number, counted from 1. Returns the mean loss."""
        torch.manual_seed(random.Random(f"{self.config.seed} {epoch} dropout").getrandbits(32))
        self.network.train()
        batches, epochs = self._batches(epoch), self.epochs
        total = torch.zeros((), device=self.network.device)
        for index, run in enumerate(progress(batches, f"Epoch {epoch}")):
            loss = self.network.objective(Batch(run, self.network.device))
            if loss.requires_grad:  # A batch without candidates may have nothing to teach.
                self._step(loss, done=(epoch - 1 + (index + 0.5) / len(batches)) / epochs)
                total += loss.detach()
        if not total.isfinite():
            raise EaeError(f"training diverged in epoch {epoch}; try a lower learning_rate")
        return total.item() / len(batches)

    @contextmanager
    def averaged(self) -> Iterator[None]:
        """Let the network have the averaged weights for a while."""
        own = {name: p.detach().clone() for name, p in self.weights.items()}
        self.network.load_state_dict(self.average, strict=False)
        yield
        self.network.load_state_dict(own, strict=False)

    def state(self) -> dict[str, Tensors]:
        """All that `restore` needs."""
        moments = self.optimizer.state_dict()["state"]
        return {
            "network": self.network.state_dict(),
            "average": self.average,
            "moments": {f"{i} {key}": v for i, own in moments.items() for key, v in own.items()},
            "counters": {"steps": torch.tensor(self.steps)},
        }

    def restore(self, state: dict[str, Tensors]) -> None:
        """Go on from a stored state."""
        self.network.load_state_dict(state["network"])
        self.average = {name: v.to(self.network.device) for name, v in state["average"].items()}
        moments: dict[int, Tensors] = {}
        for name, value in state.get("moments", {}).items():
            index, key = name.split()
            moments.setdefault(int(index), {})[key] = value
        self.optimizer.load_state_dict(self.optimizer.state_dict() | {"state": moments})
        self.steps = int(state["counters"]["steps"])

    def _peak_rate(self, name: str) -> float:
        pretrained = name.startswith("encoder.")
        return self.config.encoder_learning_rate if pretrained else self.config.learning_rate

    def _step(self, loss: Tensor, done: float) -> None:
        """`done` is the share of the whole training that lies behind."""
        linear = min(done / _WARM_UP, (1 - done) / (1 - _WARM_UP))
        for group in self.optimizer.param_groups:
            group["lr"] = group["peak"] * (linear if self.config.schedule == "linear" else 1)
        self.optimizer.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(self.weights.values(), 5.0)
        self.optimizer.step()
        self.steps += 1
        decay = min(self.config.averaging, self.steps / (self.steps + 9))
        for name, weight in self.weights.items():
            self.average[name].lerp_(weight.detach(), 1 - decay)

    def _batches(self, epoch: int) -> list[list[Unit]]:
        config = self.config
        chance = random.Random(f"{config.seed} {epoch}")
        units = [unit for unit in self.units if unit.labels or chance.random() < config.keep_empty]
        chance.shuffle(units)
        step = _POOL * config.batch_size
        pools = (sorted(units[i : i + step], key=_length) for i in range(0, len(units), step))
        runs = [run for p in pools for run in batched(p, config.batch_size, config.batch_words)]
        chance.shuffle(runs)
        return runs


def _length(unit: Unit) -> int:
    return len(unit.passage.words)
