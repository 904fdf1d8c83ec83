"""Fit a model to a corpus: train, keep the best epoch, and set the threshold on dev."""

import time
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import torch

from eaecli import registry
from eaecli.annotate.pipeline import choose_annotator
from eaecli.config import Config
from eaecli.errors import UsageError, log
from eaecli.merge import LearnedMerger, Merger
from eaecli.model.folder import NETWORK, ModelFolder, merger_file
from eaecli.model.framing import units_of
from eaecli.model.pipeline import Pipeline
from eaecli.model.spec import Spec
from eaecli.options import build, resolved
from eaecli.training.checkpoint import Tensors, read_checkpoint, write_checkpoint, write_tensors
from eaecli.training.corpus import Corpus
from eaecli.training.dev import DevRun
from eaecli.training.labels import label, recall_ceiling
from eaecli.training.trainer import Trainer
from eaecli.training.transfer import transfer


class Fitting:
    """Construction refuses whatever cannot be trained, before any costly work. `run` does that."""

    def __init__(self, config: Config, corpus: Corpus, device: torch.device) -> None:
        config = replace(config, per_candidate=config.per_candidate and config.candidates == "gold")
        self.corpus = corpus
        self.init: ModelFolder | None = None
        self.spec = spec = Spec(config, corpus.roles, corpus.event_types, corpus.triggered)
        self.train = [(document, units_of(document, spec)) for document in corpus.train]
        self.dev = [(document, units_of(document, spec)) for document in corpus.dev]
        label(self.train, spec)
        self.mergers: dict[str, Merger] = {
            name: build("mergers", name, config.options) for name in config.mergers
        }
        self.pipeline = Pipeline(spec, device)
        self.network = self.pipeline.network
        if config.finetune and not any(n.startswith("encoder.") for n in self.network.state_dict()):
            raise UsageError(f"--finetune needs an encoder with weights; {config.encoder} has none")
        if config.threshold == 0 and not self.network.loss.exclusive:
            log.info("At threshold 0, %s accepts every role: setting it on dev.", config.loss)
            config = replace(config, threshold="dev")
        if config.merge == "none" and not spec.triggered:
            log.warning("without triggers, merge = none makes each repeated mention an error")
        spec.config = self._pinned(config)

    def start_from(self, model: ModelFolder) -> None:
        """Begin with a trained model's weights."""
        transfer(model, self.pipeline)
        self.init = model

    def run(self, folder: Path, checkpoint: Path, jobs: int) -> ModelFolder:
        """Train, going on from the checkpoint if there is one, and write the model."""
        spec = self.spec
        sizes = {"train": len(self.train), "dev": len(self.dev)}
        roles = ", ".join(spec.roles) if len(spec.roles) < 10 else len(spec.roles)
        log.info("%d training and %d dev documents. Roles: %s.", *sizes.values(), roles)
        units = [unit for _, units in self.train + self.dev for unit in units]
        self.pipeline.prepare(units, cache=True, jobs=jobs)
        learned = self._fit_mergers()
        merger = self.mergers[spec.config.merge]
        history = self._train(merger, checkpoint)

        dev = DevRun(self.network, spec, self.dev)
        spec.threshold = dev.best_threshold(merger)
        for one in learned.values():
            one.calibrate(partial(dev.f1, spec.threshold, one))
        report, ceiling = dev.report(spec.threshold, merger), recall_ceiling(self.network, self.dev)
        best = _best(history)["epoch"]
        spec.training = {
            "documents": sizes,
            "data": self.corpus.fingerprint(),
            "best_epoch": best,
            "recall_ceiling": ceiling,
            "dev": report.to_json(),
            "history": history,
        }
        log.info(
            "Candidates (%s) reach %.1f%% of dev's arguments.", spec.config.candidates, ceiling
        )
        log.info("Kept epoch %d: dev F1 %.2f (%s).", best, report.f1, report.metric)
        weights = partial(write_tensors, self.network.state_dict())
        writers = {merger_file(name): one.save for name, one in learned.items()}
        readers = registry.names("readers")  # Their options suit the training files alone.
        options = {name: own for name, own in spec.config.options.items() if name not in readers}
        spec.config = replace(spec.config, options=options)
        return ModelFolder.write(folder, spec, {NETWORK: weights, **writers})

    def _pinned(self, config: Config) -> Config:
        """The config with nothing left to defaults, the working folder or what is installed."""
        if self.network.needs:
            config = replace(config, annotator=choose_annotator(config.annotator, config.options))
        name, source = config.encoder_parts[0], self.pipeline.encoder.source
        options = {n: resolved(stage, n, config.options) for stage, n in config.components()}
        options |= {
            n: dict(config.options[n]) for n in registry.names("readers") if n in config.options
        }
        options[name]["revision"] = self.pipeline.encoder.revision
        return replace(config, encoder=f"{name}:{source}", options=options)

    def _fit_mergers(self) -> dict[str, LearnedMerger]:
        """Those that learned something. If the model's own did not, `string` takes its place."""
        config, learned = self.spec.config, {}
        for name, merger in list(self.mergers.items()):
            if not isinstance(merger, LearnedMerger):
                continue
            if merger.fit(self.corpus.train, self.pipeline.encoder, config.seed):
                learned[name] = merger
            elif self.init and merger_file(name) in self.init.files:
                merger.load(self.init.file(merger_file(name)), self.pipeline.encoder)
                learned[name] = merger
            elif name == config.merge:
                log.warning(
                    "no gold entity has several mentions to train %r on; using 'string'", name
                )
                self.spec.config = replace(config, merge="string")
                self.mergers["string"] = build("mergers", "string", config.options)
        return learned

    def _knows_its_roles(self, earlier: Spec) -> bool:
        same_loss = earlier.config.loss == self.spec.config.loss
        return same_loss and set(self.spec.roles) <= set(earlier.roles)

    def _train(self, merger: Merger, checkpoint: Path) -> list[dict[str, Any]]:
        """Leave the network with its best epoch's weights, and return the training curve."""
        trainer = Trainer(self.network, [u for _, us in self.train for u in us], self.spec.config)
        history: list[dict[str, Any]] = []
        best: Tensors = {}
        if checkpoint.exists():
            state, history = read_checkpoint(checkpoint)
            trainer.restore(state)
            best = state["best"]
            log.info("Resuming after epoch %d.", len(history))
        elif not (self.init and self._knows_its_roles(self.init.spec)):
            trainer.start()
        for epoch in range(len(history) + 1, trainer.epochs + 1):
            began = time.perf_counter()
            row = {"epoch": epoch, "loss": trainer.run_epoch(epoch)}
            with trainer.averaged():
                dev = DevRun(self.network, self.spec, self.dev)
                row["threshold"] = dev.best_threshold(merger)
                report = dev.report(row["threshold"], merger)
                row |= {"precision": report.precision, "recall": report.recall, "f1": report.f1}
                history.append(row | {"seconds": round(time.perf_counter() - began, 1)})
                if _best(history)["epoch"] == epoch:
                    best = {name: v.clone() for name, v in self.network.state_dict().items()}
            write_checkpoint(checkpoint, trainer.state() | {"best": best}, history)
            log.info(_EPOCH_LINE, history[-1] | {"epochs": trainer.epochs})
        self.network.load_state_dict(best)
        return history


_EPOCH_LINE = (
    "Epoch %(epoch)d/%(epochs)d: loss %(loss).3f, dev P %(precision).1f R %(recall).1f "
    "F1 %(f1).2f at threshold %(threshold).2f, %(seconds).0f s"
)


def _best(history: list[dict[str, Any]]) -> dict[str, Any]:
    """Of epochs with equal F1, the later."""
    return max(reversed(history), key=lambda row: row["f1"])
