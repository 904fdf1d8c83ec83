"""Seeded 95% percentile intervals of F1, from resampling the documents."""

from collections.abc import Sequence
from dataclasses import astuple

import numpy as np
from numpy.typing import NDArray

from eaecli.errors import EaeError
from eaecli.metrics import Counts
from eaecli.metrics.evaluation import Report

RESAMPLES = 10_000
_AT_ONCE = 100
"""Resamples drawn together. Memory is this many times the number of documents."""


def interval(reports: Sequence[Report]) -> tuple[float, float]:
    """The interval of the mean F1 of one or more runs on the same gold."""
    return _bounds(_resampled_f1(reports).mean(axis=0))


def paired_interval(
    reports: Sequence[Report], base_reports: Sequence[Report]
) -> tuple[float, float]:
    """The interval of the runs' mean F1 minus the base runs', on the same resamples for both."""
    f1 = _resampled_f1([*reports, *base_reports])
    return _bounds(f1[: len(reports)].mean(axis=0) - f1[len(reports) :].mean(axis=0))


def _resampled_f1(reports: Sequence[Report]) -> NDArray[np.float64]:
    """[runs, resamples]"""
    first = reports[0]
    for report in reports:
        if report.documents.keys() != first.documents.keys():
            raise EaeError("cannot compare runs that were scored on different documents")
        if (report.metric, report.variant) != (first.metric, first.variant):
            raise EaeError(f"cannot compare a score by {first.title} with one by {report.title}")
    ids = sorted(first.documents)
    counts = np.array(  # [runs, documents, 4]
        [[astuple(sum(r.documents[name].values(), Counts())) for name in ids] for r in reports],
        dtype=np.float64,
    )
    generator = np.random.default_rng(0)
    sums = [_times_drawn(generator, len(ids)) @ counts for _ in range(RESAMPLES // _AT_ONCE)]
    precise, predicted, recalled, gold = np.moveaxis(np.concatenate(sums, axis=1), 2, 0)
    return 200 * precise * recalled / np.maximum(precise * gold + recalled * predicted, 1)


def _times_drawn(generator: np.random.Generator, documents: int) -> NDArray[np.intp]:
    """[_AT_ONCE, documents]"""
    draws = generator.integers(documents, size=(_AT_ONCE, documents))
    return np.stack([np.bincount(draw, minlength=documents) for draw in draws])


def _bounds(values: NDArray[np.float64]) -> tuple[float, float]:
    low, high = np.percentile(values, [2.5, 97.5])
    return float(low), float(high)
