"""Score a file of predictions against a file of gold, alone or against another system's."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from eaecli import registry
from eaecli.constraints import constrain, warn_of_unlisted_types
from eaecli.errors import EaeError, log
from eaecli.formats.reading import read_documents, read_predictions
from eaecli.formats.schema import read_schema
from eaecli.metrics.evaluation import Report, evaluate
from eaecli.options import Options


@dataclass(frozen=True)
class Contrast:
    """Another system's report, and our F1 minus its F1, with the paired 95% interval."""

    report: Report
    difference: float
    interval: tuple[float, float]


@dataclass(frozen=True)
class Scores:
    """All that `eae score` shows."""

    report: Report
    type_constrained: bool
    interval: tuple[float, float] | None = None
    against: Contrast | None = None

    def to_json(self) -> dict[str, Any]:
        record = self.report.to_json() | {"type_constrained": self.type_constrained}
        if self.interval:
            record["interval"] = self.interval
        if self.against:
            record["against"] = self.against.report.to_json() | {
                "difference": self.against.difference,
                "difference_interval": self.against.interval,
            }
        return record


def score(
    predictions: Path,
    gold: Path,
    *,
    metric: str | None = None,
    against: Path | None = None,
    interval: bool = False,
    schema: Path | None = None,
    format: str | None = None,
    options: Options | None = None,
) -> Scores:
    """Score, and log warnings. A `schema` constrains the predictions; `format` is the gold's."""
    if metric:
        registry.check("metrics", metric)
    options = options or {}
    allowed = read_schema(schema) if schema else None
    wanted = list(read_documents([gold], format=format, options=options))

    def report_on(path: Path) -> Report:
        found = read_predictions(path, wanted, options=options)
        if allowed is not None:
            warn_of_unlisted_types(found, allowed)
            found = [replace(d, events=[constrain(e, allowed) for e in d.events]) for d in found]
        try:
            report = evaluate(found, wanted, metric, options, extras=True)
        except EaeError as error:
            raise type(error)(f"cannot score {path} against {gold}: {error}") from error
        for warning in report.warnings:
            log.warning("%s: %s", path, warning)
        return report

    scores = Scores(report_on(predictions), type_constrained=allowed is not None)
    if interval or against:
        from eaecli.metrics import bootstrap  # NumPy would double a plain run's start-up.

        if interval:
            scores = replace(scores, interval=bootstrap.interval([scores.report]))
        if against:
            other = report_on(against)
            bounds = bootstrap.paired_interval([scores.report], [other])
            scores = replace(scores, against=Contrast(other, scores.report.f1 - other.f1, bounds))
    return scores
