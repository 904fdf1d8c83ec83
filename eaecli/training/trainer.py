"""The optimiser's side of training: one epoch at a time, with a state that can be stored."""

import random
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property

import torch
from torch import Tensor
from torch.optim.swa_utils import get_ema_multi_avg_fn

from eaecli.errors import EaeError
from eaecli.model.device import in_parts
from eaecli.model.losses import StartsFromData
from eaecli.model.pipeline import Pipeline
from eaecli.model.units import Unit, batched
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

    def __init__(self, pipeline: Pipeline, units: Sequence[Unit]) -> None:
        self.pipeline, self.units = pipeline, units
        self.config = config = pipeline.spec.config
        self.weights = pipeline.weights()
        self.average = _copy(self.weights)
        own = [weight for name, weight in self.weights.items() if name not in pipeline.unfrozen]
        groups = [{"params": own, "peak": config.learning_rate}]
        if pretrained := list(pipeline.unfrozen.values()):
            groups.append({"params": pretrained, "peak": config.encoder_learning_rate})
        self.optimizer = torch.optim.AdamW(groups, weight_decay=config.weight_decay, fused=True)
        self.steps = 0

    @cached_property
    def _forms(self) -> list[str]:
        return [form for unit in self.units for form in unit.passage.words.forms]

    @property
    def epochs(self) -> int:
        """With `auto`: 8, or for small data as many as make 1,500 steps, up to 40."""
        if self.config.epochs != "auto":
            return self.config.epochs
        return max(8, min(40, 1500 // len(self._batches(random.Random(0)))))

    @torch.no_grad()
    def start(self) -> None:
        """Show the untrained vectors of the gold spans to a loss that starts from them."""
        network, config = self.pipeline.network, self.config
        if not isinstance(network.loss, StartsFromData):
            return
        self.pipeline.train(True)
        torch.manual_seed(config.seed)
        vectors, targets = [], []
        labelled = sorted((unit for unit in self.units if unit.labels and not unit.scan), key=len)
        for run in batched(labelled, config.batch_size, config.batch_words):
            batch = self.pipeline.batch(run, with_gold=True)
            output = network(batch)
            roles = network.targets(output.spans, batch)
            vectors.append(output.vectors[roles.any(1)])
            targets.append(roles[roles.any(1)])
        network.loss.start(torch.cat(vectors), torch.cat(targets))
        self.average = _copy(self.weights)

    def run_epoch(self, epoch: int) -> float:
        """Train for the epoch with this number, counted from 1. Returns the mean loss."""
        torch.manual_seed(random.Random(f"{self.config.seed} {epoch} dropout").getrandbits(32))
        chance = random.Random(f"{self.config.seed} {epoch}")
        self.pipeline.train(True)
        batches, epochs = self._batches(chance), self.epochs
        total = torch.zeros((), device=self.pipeline.network.device)
        for index, run in enumerate(progress(batches, f"Epoch {epoch}")):
            if self.config.word_noise:
                run = [self._noisy(unit, chance) for unit in run]
            total += in_parts(self._gradients, run)
            self._step(done=(epoch - 1 + (index + 0.5) / len(batches)) / epochs)
        if not total.isfinite():
            raise EaeError(f"training diverged in epoch {epoch}; try a lower learning_rate")
        return total.item() / len(batches)

    @contextmanager
    def averaged(self) -> Iterator[None]:
        """Let the network have the averaged weights for a while."""
        own = _copy(self.weights)
        self.pipeline.restore(self.average)
        yield
        self.pipeline.restore(own)

    def state(self) -> dict[str, Tensors]:
        """All that `restore` needs."""
        moments = self.optimizer.state_dict()["state"]
        return {
            "network": self.pipeline.state(),
            "average": self.average,
            "moments": {f"{i} {key}": v for i, own in moments.items() for key, v in own.items()},
            "counters": {"steps": torch.tensor(self.steps, device="cpu")},
        }

    def restore(self, state: dict[str, Tensors]) -> None:
        """Go on from a stored state."""
        self.pipeline.restore(state["network"])
        self.average = {name: state["average"][name].to(p) for name, p in self.weights.items()}
        moments: dict[int, Tensors] = {}
        for name, value in state.get("moments", {}).items():
            index, key = name.split()
            moments.setdefault(int(index), {})[key] = value
        self.optimizer.load_state_dict(self.optimizer.state_dict() | {"state": moments})
        self.steps = int(state["counters"]["steps"])

    def _gradients(self, parts: list[Sequence[Unit]]) -> Tensor:
        """Set them for a batch that comes in parts, and return its loss for each unit."""
        self.optimizer.zero_grad()
        count, losses = sum(map(len, parts)), []
        for part in parts:
            loss = self.pipeline.network.objective(self.pipeline.batch(part)) / count
            if loss.requires_grad:  # A batch without candidates may have nothing to teach.
                loss.backward()
            losses.append(loss.detach())
        return torch.stack(losses).sum()

    def _step(self, done: float) -> None:
        """`done` is the share of the whole training that lies behind."""
        linear = min(done / _WARM_UP, (1 - done) / (1 - _WARM_UP))
        for group in self.optimizer.param_groups:
            group["lr"] = group["peak"] * (linear if self.config.schedule == "linear" else 1)
        torch.nn.utils.clip_grad_norm_(self.weights.values(), 5.0)
        self.optimizer.step()
        self.steps += 1
        decay = min(self.config.averaging, self.steps / (self.steps + 9))
        weights = [weight.detach() for weight in self.weights.values()]
        get_ema_multi_avg_fn(decay)(list(self.average.values()), weights, None)

    def _batches(self, chance: random.Random) -> list[list[Unit]]:
        """Scans, which go to the trigger finder, have batches of their own."""
        config, runs = self.config, []
        step = _POOL * config.batch_size
        for scan in (False, True):
            units = [
                unit
                for unit in self.units
                if unit.scan == scan and (_has_events(unit) or chance.random() < config.keep_empty)
            ]
            chance.shuffle(units)
            pools = (sorted(units[i : i + step], key=len) for i in range(0, len(units), step))
            runs += [
                run for p in pools for run in batched(p, config.batch_size, config.batch_words)
            ]
        chance.shuffle(runs)
        return runs

    def _noisy(self, unit: Unit, chance: random.Random) -> Unit:
        """The unit with some of its words replaced by others from the data."""
        words = unit.passage.words
        forms = [
            chance.choice(self._forms) if chance.random() < self.config.word_noise else form
            for form in words.forms
        ]
        return replace(unit, passage=replace(unit.passage, words=replace(words, forms=forms)))


def _has_events(unit: Unit) -> bool:
    return bool(unit.incidents) or max(unit.labels.values(), default=0) > 0.25


def _copy(weights: Tensors) -> Tensors:
    return {name: weight.detach().clone() for name, weight in weights.items()}
