"""Train a base config and its variants over several seeds, and compare their scores."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from statistics import fmean, stdev
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from eaecli.cache import digest, release
from eaecli.config import Config, resolve
from eaecli.document import Document, Schema
from eaecli.errors import UsageError, log, quiet
from eaecli.files import packed, unpack
from eaecli.formats.reading import read_documents, read_predictions
from eaecli.formats.schema import read_schema
from eaecli.formats.writing import to_json, write_documents
from eaecli.metrics.bootstrap import interval, paired_interval
from eaecli.metrics.evaluation import Report, evaluate
from eaecli.model.folder import CONFIG
from eaecli.training.corpus import Corpus, read_corpus
from eaecli.training.run import Run
from eaecli.workflows.load import open_model
from eaecli.workflows.train import fitting_of
from eaecli.workflows.workers import Workers

BASE = "base"


@dataclass(frozen=True)
class Row:
    """One config's runs, a report for each seed, and the base's runs to compare them with."""

    name: str
    reports: list[Report]
    base: list[Report]

    def mean(self, figure: str) -> float:
        """Of `precision`, `recall` or `f1`, over the seeds."""
        return fmean(getattr(report, figure) for report in self.reports)

    @property
    def spread(self) -> float | None:
        """F1's standard deviation over the seeds, if there are several."""
        return stdev(report.f1 for report in self.reports) if len(self.reports) > 1 else None

    @property
    def interval(self) -> tuple[float, float]:
        return interval(self.reports)

    @property
    def difference(self) -> float:
        return self.mean("f1") - fmean(report.f1 for report in self.base)

    @property
    def difference_interval(self) -> tuple[float, float]:
        return paired_interval(self.reports, self.base)


class _Plan(NamedTuple):
    """What to train for a row, with every default, revision and annotator filled in."""

    name: str
    config: Config
    corpus: str
    """Its fingerprint."""


class _Trial(NamedTuple):
    """A model to train, and the predictions to make with it."""

    plan: _Plan
    predictions: dict[str, str]
    """For each merger, a file in the model's folder."""

    def is_done(self, folder: Path) -> bool:
        return all((folder / name).exists() for name in self.predictions.values())


@dataclass
class _Bench:
    """All that the trials share. It reads no input file, so it works on any machine."""

    corpora: dict[str, Corpus]
    gold: list[Document]
    schema: Schema | None
    workers: Workers

    def finish(self, trial: _Trial, folder: Path) -> None:
        """Do what the folder still lacks."""
        from eaecli.model.extractor import Extractor

        plan, run, device = trial.plan, Run(folder), self.workers.device
        if not run.finished:
            log.info("Training %s, seed %d, in %s.", plan.name, plan.config.seed, folder)
            corpus = self.corpora[plan.corpus]
            fitting_of(plan.config, corpus, device).run(folder, run.checkpoint, self.workers.jobs)
            run.end()
        for merge, name in trial.predictions.items():
            if not (folder / name).exists():
                model = open_model(folder, {"merge": merge, "triggers": "given"})
                extractor = Extractor(model, device, self.schema)
                write_documents(extractor.stream(self.gold, ahead=True, cache=True), folder / name)

    def __call__(self, task: tuple[_Trial, dict[str, bytes]]) -> dict[str, bytes]:
        """The same on a cluster's worker: it is sent the folder's files, and returns the new."""
        trial, files = task
        with TemporaryDirectory(prefix="eae-") as folder:
            unpack(files, Path(folder))
            self.finish(trial, Path(folder))
            after = packed(Path(folder))
        # A config vouches for the weights, and predictions for both: they are to be written so.
        names = sorted(after, key=lambda name: (name in trial.predictions.values(), name == CONFIG))
        return {name: after[name] for name in names if after[name] != files.get(name)}


@dataclass
class Ablation:
    """A run's folder is named by a hash of its plan, so other settings or data never reuse it."""

    folder: Path
    data: Sequence[str] = ()
    dev: Sequence[str] = ()
    test: Sequence[str] = ()
    """If given, this is scored in dev's place. Epochs and thresholds are still chosen on dev."""
    format: str | None = None
    schema: Path | None = None
    workers: Workers = field(default_factory=Workers)
    _corpora: dict[str, Corpus] = field(default_factory=dict, init=False, repr=False)

    def run(
        self, base: Config, variants: Mapping[str, Mapping[str, Any]], seeds: Sequence[int]
    ) -> list[Row]:
        """The base's row, then each variant's. All settings are checked before any training."""
        configs = {BASE: base} | {name: _variant(name, base, variants[name]) for name in variants}
        seeds = [base.updated({"seed": seed}).seed for seed in seeds]
        schema = read_schema(self.schema) if self.schema else None
        test = list(read_documents(self.test, self.format, base.options))
        plans = {BASE: self._plan(BASE, base)}
        with quiet():  # The base's plan has said it all.
            for name in variants:
                plans[name] = self._plan_beside(plans[BASE], name, configs[name], base)
        gold = test or self._corpora[plans[BASE].corpus].dev
        split, key = "test" if test else "dev", digest([list(map(to_json, gold)), schema])[:8]

        trials: dict[str, _Trial] = {}
        wanted = []
        for name, plan in plans.items():
            merge = configs[name].merge
            file = f"predictions/{split}-{merge}-{key}.jsonl"
            for seed in seeds:
                seeded = plan._replace(config=replace(plan.config, seed=seed))
                trial = trials.setdefault(_key(seeded), _Trial(seeded, {}))
                trial.predictions[merge] = file
                wanted.append((name, seed, self._folder(trial.plan) / file))
        self._finish(list(trials.values()), _Bench(self._corpora, gold, schema, self.workers))

        reports: dict[str, list[Report]] = {name: [] for name in plans}
        for name, seed, path in wanted:
            reports[name].append(scores := evaluate(read_predictions(path, gold), gold))
            log.info("%s, seed %d: F1 %.2f (%s)", name, seed, scores.f1, path)
        return [Row(name, own, reports[BASE]) for name, own in reports.items()]

    def _plan(self, name: str, config: Config) -> _Plan:
        corpus = read_corpus(self.data, self.dev, self.format, config)
        fingerprint = corpus.fingerprint()
        self._corpora.setdefault(fingerprint, corpus)
        device = "cpu" if self.workers.cluster else self.workers.device
        return _Plan(name, fitting_of(config, corpus, device).spec.config, fingerprint)

    def _plan_beside(self, base_plan: _Plan, name: str, config: Config, base: Config) -> _Plan:
        # Merging comes after the network, so a variant of that alone shares its weights.
        if replace(config, merge=base.merge) == base and config.merge in _ready_mergers(base):
            return base_plan
        plan = self._plan(name, config)
        if self._corpora[plan.corpus].dev != self._corpora[base_plan.corpus].dev:
            raise UsageError(f"variant {name!r} changes the dev split; give --data and --dev")
        return plan

    def _folder(self, plan: _Plan) -> Path:
        stem, key = re.sub(r"[^\w.]+", "-", plan.name)[:60], _key(plan)
        new = self.folder / f"{stem}-seed{plan.config.seed}-{key}"
        return next(self.folder.glob(f"*-{key}"), new)

    def _finish(self, trials: list[_Trial], bench: _Bench) -> None:
        folders = {self._folder(trial.plan): trial for trial in trials}
        todo = {folder: trial for folder, trial in folders.items() if not trial.is_done(folder)}
        if not self.workers.cluster:
            for folder, trial in todo.items():
                bench.finish(trial, folder)
        elif todo:
            log.info("Sending %d of %d runs to %s.", len(todo), len(trials), self.workers.cluster)
            tasks = ((trial, packed(folder)) for folder, trial in todo.items())
            for files, folder in zip(self.workers.map(bench, tasks), todo, strict=True):
                unpack(files, folder)
                Run(folder).end()
                log.info("Received %s.", folder)


def _key(plan: _Plan) -> str:
    return digest([release(), plan.config.to_json(), plan.corpus])[:8]


def _variant(name: str, base: Config, settings: Mapping[str, Any]) -> Config:
    if name == BASE or not (name[:1].isalnum() and name.isprintable()):
        raise UsageError(f"a variant's name starts with a letter or digit, and is not {BASE!r}")
    try:
        config = resolve(flags=settings, base=base)
    except UsageError as error:
        raise UsageError(f"variant {name!r}: {error}") from error
    if replace(config, seed=base.seed) == base:
        raise UsageError(f"variant {name!r} is the same as the base")
    return config


def _ready_mergers(config: Config) -> list[str]:
    """Those that a model trained with this config can use."""
    return [*config.mergers, "string", "exact", "none"]
