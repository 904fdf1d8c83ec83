"""Fit a model to a corpus: train, keep the best epoch, and set the threshold on dev."""

import shutil
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, cast

import torch
from torch import Tensor

from eaecli import registry
from eaecli.annotate.pipeline import choose_annotator
from eaecli.config import Config, of_training
from eaecli.errors import UsageError, log
from eaecli.merge import LearnedMerger, Merger
from eaecli.metrics.evaluation import evaluate
from eaecli.model import calibration
from eaecli.model.encoders.transformer import Transformer
from eaecli.model.folder import ENCODER, NETWORK, ModelFolder, merger_file
from eaecli.model.framing import frame, units_in
from eaecli.model.pipeline import IN_ENCODER, Pipeline
from eaecli.model.spec import Spec
from eaecli.model.units import Unit
from eaecli.options import build, resolved
from eaecli.progress import progress
from eaecli.training.checkpoint import History, Tensors, write_tensors
from eaecli.training.corpus import Corpus
from eaecli.training.dev import DevRun
from eaecli.training.epochs import run_epochs
from eaecli.training.hints import with_hints
from eaecli.training.labels import label, recall_ceiling
from eaecli.training.teachers import Teachers
from eaecli.training.trainer import Trainer
from eaecli.training.transfer import transfer

_PRUNING_WORDS = 40_000
"""About how much of the training text shows which neurons matter."""


class Fitting:
    """Construction refuses whatever cannot be trained, before any costly work. `run` does that."""

    def __init__(
        self, config: Config, corpus: Corpus, device: torch.device, init: ModelFolder | None = None
    ) -> None:
        """`init` is a trained model to begin with."""
        per_candidate = (
            config.per_candidate and config.candidates == "gold" and not corpus.incidents
        )
        config = replace(config, per_candidate=per_candidate)
        self.corpus, self.init = corpus, init
        self.spec = spec = _spec(config, corpus) if config.epochs else _kept(config, corpus, init)
        spec.check_triggers()
        self.train = [frame(document, spec) for document in corpus.train]
        self.dev = [frame(document, spec) for document in corpus.dev]
        evaluate(corpus.dev, corpus.dev)  # The metric may refuse this gold.
        self.mergers: dict[str, Merger] = {
            name: build("mergers", name, config.options) for name in config.mergers
        }
        if init and not config.epochs:
            self.pipeline = Pipeline.load(replace(init, spec=spec), device)
        else:
            label(self.train, spec)
            self.teachers = Teachers(spec, device) if config.teachers else None
            self.pipeline = Pipeline(spec, device)
            if init:
                transfer(init, self.pipeline)
            if config.finetune:
                self.pipeline.unfreeze()
            if config.neurons:
                cast(Transformer, self.pipeline.encoder).check_prunable(config.neurons)
        if config.threshold == 0 and not self.pipeline.network.loss.exclusive:
            log.info("At threshold 0, %s accepts every role: setting it on dev.", config.loss)
            config = replace(config, threshold="dev")
        if config.threshold != "dev":
            spec.threshold = config.threshold
        if config.merge == "none" and not spec.triggered:
            log.warning("without triggers, merge = none makes each repeated mention an error")
        spec.config = self._pinned(config)

    def run(self, folder: Path, checkpoint: Path, jobs: int) -> ModelFolder:
        """Train, going on from the checkpoint if there is one, and write the model."""
        spec = self.spec
        sizes = {"train": len(self.train), "dev": len(self.dev)}
        roles = ", ".join(spec.roles) if len(spec.roles) < 10 else len(spec.roles)
        log.info("%d training and %d dev documents. Roles: %s.", *sizes.values(), roles)
        self.pipeline.prepare(units_in(self.dev), cache=True, jobs=jobs)
        learned = self._fit_mergers()
        if self.init and not spec.config.epochs:
            spec.config = replace(spec.config, **of_training(self.init.spec.config))
        else:
            kept, history = self._train(checkpoint, jobs)
            spec.training = {"documents": sizes, "data": self.corpus.fingerprint()}
            spec.training |= {"best_epoch": kept, "history": history}
        state = {name: _halved(weights) for name, weights in self.pipeline.state().items()}
        self.pipeline.restore(state)
        spec.training = spec.training | self._settle(learned)
        readers = registry.names("readers")  # Their options suit the training files alone.
        options = {name: own for name, own in spec.config.options.items() if name not in readers}
        spec.config = replace(spec.config, options=options)
        writers = {merger_file(name): one.save for name, one in learned.items()}
        return ModelFolder.write(folder, spec, self._writers(state) | writers)

    def _settle(self, learned: dict[str, LearnedMerger]) -> dict[str, Any]:
        """Set the calibration and the thresholds on dev, and return the scores there."""
        spec, merger = self.spec, self.mergers[self.spec.config.merge]
        dev = DevRun(self.pipeline, self.dev)
        if spec.config.threshold == "dev":  # A given one speaks of the network's own scores.
            spec.calibration = calibration.fit(dev.bins(merger))
        spec.threshold = dev.best_threshold(merger)
        for one in learned.values():
            one.calibrate(partial(dev.f1, spec.threshold, one))
        report = dev.report(spec.threshold, merger)
        ceiling = recall_ceiling(self.pipeline.network, self.dev)
        scores = {"recall_ceiling": ceiling, "dev": report.to_json()}
        scores["calibration_error"] = calibration.error(dev.bins(merger))
        log.info(
            "Candidates (%s) reach %.1f%% of dev's arguments.", spec.config.candidates, ceiling
        )
        if spec.finds_triggers:
            spec.trigger_threshold = dev.best_trigger_threshold()
            triggers = dev.trigger_counts(spec.trigger_threshold)
            scores["triggers"] = triggers.to_json()
            log.info("Triggers: dev F1 %.2f.", triggers.f1)
        log.info("Dev F1 %.2f (%s) at threshold %.2f.", report.f1, report.title, spec.threshold)
        return scores

    def _writers(self, state: Tensors) -> dict[str, Callable[[Path], Any]]:
        tuned = {n.removeprefix(IN_ENCODER): state.pop(n) for n in self.pipeline.unfrozen}
        writers: dict[str, Callable[[Path], Any]] = {NETWORK: partial(write_tensors, state)}
        if tuned:
            writers[ENCODER] = partial(write_tensors, tuned)
        elif self.init and ENCODER in self.init.files:
            writers[ENCODER] = partial(shutil.copyfile, self.init.file(ENCODER))
        return writers

    def _pinned(self, config: Config) -> Config:
        """The config with nothing left to defaults, the working folder or what is installed."""
        if self.pipeline.network.needs:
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

    def _train(self, checkpoint: Path, jobs: int) -> tuple[int, History]:
        unlabelled = units_in([frame(document, self.spec) for document in self.corpus.unlabelled])
        units = units_in(self.train) + [replace(unit, labelled=False) for unit in unlabelled]
        if self.spec.config.neurons:
            self._prune(units)
        self.pipeline.prepare(units, cache=True, jobs=jobs)
        if self.teachers:
            units = self.teachers.label(units)
            if self.spec.config.hint_loss:
                units = with_hints(units, self.teachers.pipelines[0], self.pipeline.network.size)
        trainer = Trainer(self.pipeline, units)
        if not (checkpoint.exists() or (self.init and self._knows_its_roles(self.init.spec))):
            trainer.start()
        return run_epochs(trainer, self.dev, self.mergers[self.spec.config.merge], checkpoint)

    def _prune(self, units: Sequence[Unit]) -> None:
        texts = [passage.words for passage in dict.fromkeys(unit.passage for unit in units)]
        sample = progress(texts[:: -(-sum(map(len, texts)) // _PRUNING_WORDS)], "Pruning")
        cast(Transformer, self.pipeline.encoder).prune(self.spec.config.neurons, sample)
        self.pipeline.unfreeze()  # The narrower layers have new parameters.


def _spec(config: Config, corpus: Corpus) -> Spec:
    roles_by_type = corpus.roles_by_type if corpus.triggered and config.seen_roles else {}
    kind = corpus.triggered, corpus.incidents
    return Spec(config, corpus.roles, corpus.event_types, *kind, roles_by_type)


def _kept(config: Config, corpus: Corpus, init: ModelFolder | None) -> Spec:
    """Without epochs, a model keeps its own roles and types, and the data must suit them."""
    if init is None:
        raise UsageError("--epochs 0 needs --init: it only sets a trained model's thresholds anew")
    spec = init.spec
    if corpus.triggered != spec.triggered or corpus.incidents > spec.incidents:
        raise UsageError(f"the data's events are not of the kind that {init.path} finds")
    if new := sorted(set(corpus.roles) - set(spec.roles)):
        raise UsageError(f"--epochs 0 cannot teach {init.path} the role {new[0]!r}")
    return replace(spec, config=config, calibration=[1.0, 0.0])


def _halved(weights: Tensor) -> Tensor:
    """A model is stored in half precision."""
    return weights.half() if weights.is_floating_point() else weights
