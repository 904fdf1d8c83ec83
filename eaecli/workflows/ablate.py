"""Train a base config and its variants over several seeds, and compare their scores."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean, stdev
from typing import Any, NamedTuple

from eaecli.cache import digest
from eaecli.config import Config, resolve
from eaecli.document import Document
from eaecli.errors import UsageError, log, quiet
from eaecli.formats.reading import read_documents, read_predictions
from eaecli.formats.schema import read_schema
from eaecli.formats.writing import to_json, write_documents
from eaecli.metrics.bootstrap import interval, paired_interval
from eaecli.metrics.evaluation import Report, evaluate
from eaecli.training.corpus import read_corpus
from eaecli.training.run import Run
from eaecli.workflows.load import load
from eaecli.workflows.train import fitting_of, train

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
    fingerprint: str
    dev: list[Document]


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
    device: str = "auto"
    jobs: int = 1

    def run(
        self, base: Config, variants: Mapping[str, Mapping[str, Any]], seeds: Sequence[int]
    ) -> list[Row]:
        """The base's row, then each variant's. All settings are checked before any training."""
        configs = {BASE: base} | {name: _variant(name, base, variants[name]) for name in variants}
        seeds = [base.updated({"seed": seed}).seed for seed in seeds]
        schema = self.schema and read_schema(self.schema)
        test = list(read_documents(self.test, self.format, base.options))
        plans = {BASE: self._plan(BASE, base)}
        for name in variants:
            plans[name] = self._plan_beside(plans[BASE], name, configs[name], base)
        gold = test or plans[BASE].dev
        split, key = "test" if test else "dev", digest([list(map(to_json, gold)), schema])[:8]

        def report(name: str, seed: int) -> Report:
            model, merge = self._model(plans[name], seed), configs[name].merge
            path = model / "predictions" / f"{split}-{merge}-{key}.jsonl"
            if not path.exists():
                extractor = load(model, merge=merge, schema=self.schema, device=self.device)
                write_documents(extractor.stream(gold, cache=True), path)
            scores = evaluate(read_predictions(path, gold), gold)
            log.info("%s, seed %d: F1 %.2f (%s)", name, seed, scores.f1, path)
            return scores

        reports = {name: [report(name, seed) for seed in seeds] for name in plans}
        return [Row(name, own, reports[BASE]) for name, own in reports.items()]

    def _plan(self, name: str, config: Config) -> _Plan:
        with quiet():  # Training says it all again.
            corpus = read_corpus(self.data, self.dev, self.format, config)
        pinned = fitting_of(config, corpus, self.device).spec.config
        return _Plan(name, pinned, corpus.fingerprint(), corpus.dev)

    def _plan_beside(self, base_plan: _Plan, name: str, config: Config, base: Config) -> _Plan:
        # Merging comes after the network, so a variant of that alone shares its weights.
        if replace(config, merge=base.merge) == base and config.merge in _ready_mergers(base):
            return base_plan
        plan = self._plan(name, config)
        if plan.dev != base_plan.dev:
            raise UsageError(f"variant {name!r} changes the dev split; give --data and --dev")
        return plan

    def _model(self, plan: _Plan, seed: int) -> Path:
        """The folder of a finished model, trained or resumed if need be."""
        config = replace(plan.config, seed=seed)
        key = digest([config.to_json(), plan.fingerprint])[:8]
        stem = re.sub(r"[^\w.]+", "-", plan.name)[:60]
        folder = next(self.folder.glob(f"*-{key}"), self.folder / f"{stem}-seed{seed}-{key}")
        if not Run(folder).finished:
            log.info("Training %s, seed %d, in %s.", plan.name, seed, folder)
            train(
                self.data,
                self.dev,
                folder,
                base=config,
                format=self.format,
                device=self.device,
                jobs=self.jobs,
                resume=True,
            )
        return folder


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
