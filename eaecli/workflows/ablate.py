"""Train a base config and its variants over several seeds, and compare their scores."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean, stdev
from typing import Any

from eaecli.cache import digest
from eaecli.config import Config, resolve
from eaecli.document import Document
from eaecli.errors import UsageError, log
from eaecli.formats.reading import read_documents, read_predictions
from eaecli.formats.schema import read_schema
from eaecli.formats.writing import to_json, write_documents
from eaecli.metrics.bootstrap import interval, paired_interval
from eaecli.metrics.evaluation import Report, evaluate
from eaecli.training.corpus import read_corpus
from eaecli.training.run import Request, Run
from eaecli.workflows.load import load
from eaecli.workflows.train import absolute, fit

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


@dataclass
class Ablation:
    """A run's folder is named by a hash of its config and data, so none is reused wrongly."""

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
        plan = {
            name: [config.updated({"seed": seed}) for seed in seeds]
            for name, config in configs.items()
        }
        if self.schema:
            read_schema(self.schema)
        test = list(read_documents(self.test, self.format, base.options))
        reports = {
            name: [
                self._report(name, config, replace(base, seed=config.seed), test) for config in runs
            ]
            for name, runs in plan.items()
        }
        return [Row(name, own, reports[BASE]) for name, own in reports.items()]

    def _report(self, name: str, config: Config, base: Config, test: list[Document]) -> Report:
        # Merging comes after the network, so a variant of that alone shares its weights.
        if replace(config, merge=base.merge) == base and config.merge in _ready_mergers(base):
            model, dev = self._model(BASE, base)
        else:
            model, dev = self._model(name, config)
        gold = test or dev
        schema = self.schema and read_schema(self.schema)
        key = digest([[to_json(document) for document in gold], schema])[:8]
        path = model / "predictions" / f"{'test' if test else 'dev'}-{config.merge}-{key}.jsonl"
        if not path.exists():
            extractor = load(model, merge=config.merge, schema=self.schema, device=self.device)
            write_documents(extractor.stream(gold, cache=True), path)
        report = evaluate(read_predictions(path, gold), gold)
        log.info("%s, seed %d: F1 %.2f (%s)", name, config.seed, report.f1, path)
        return report

    def _model(self, name: str, config: Config) -> tuple[Path, list[Document]]:
        """The folder of a finished model, trained if need be, and its dev documents."""
        corpus = read_corpus(self.data, self.dev, self.format, config)
        fingerprint = corpus.fingerprint()
        key = digest([config.to_json(), fingerprint])[:8]
        stem = re.sub(r"[^\w.]+", "-", name)[:60]
        found = next(self.folder.glob(f"*-{key}"), None)
        run = Run(found or self.folder / f"{stem}-seed{config.seed}-{key}")
        if not run.finished:
            log.info("Training %s, seed %d, in %s.", name, config.seed, run.folder)
            paths = absolute(self.data), absolute(self.dev)
            request = Request(config, *paths, self.format, fingerprint)
            fit(request, corpus, run, self.device, self.jobs, afresh=run.request() is None)
        return run.folder, corpus.dev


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
