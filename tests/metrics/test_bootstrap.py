from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from eaecli.errors import EaeError
from eaecli.metrics import Counts
from eaecli.metrics.bootstrap import interval, paired_interval
from eaecli.metrics.evaluation import Report

DOCUMENTS = 120


def run(seed, skill):
    """[4, documents] of counts, on the same gold."""
    gold = np.random.default_rng(0).integers(0, 6, DOCUMENTS)
    generator = np.random.default_rng(seed)
    recalled = generator.binomial(gold, skill)
    precise = recalled + generator.binomial(recalled, 0.2)
    return np.stack([precise, precise + generator.integers(0, 3, DOCUMENTS), recalled, gold])


def report_of(counts):
    documents = {str(i): {"role": Counts(*row)} for i, row in enumerate(counts.T.tolist())}
    return Report("ceaf-tf", "templates", documents, {}, False, [])


def mean_f1(runs, drawn):
    sums = [counts[:, drawn].sum(axis=-1) for counts in runs]
    return np.mean([200 / (s[1] / s[0] + s[3] / s[2]) for s in sums], axis=0)


def scipy_interval(statistic):
    result = stats.bootstrap(
        [np.arange(DOCUMENTS)],
        lambda drawn, axis: statistic(drawn),
        method="percentile",
        random_state=1,
    )
    return pytest.approx(tuple(result.confidence_interval), abs=0.25)


def test_intervals_agree_with_scipys():
    runs, base = [run(1, 0.7), run(2, 0.6)], [run(3, 0.5)]
    reports, base_reports = [report_of(r) for r in runs], [report_of(r) for r in base]
    assert interval(reports) == scipy_interval(lambda drawn: mean_f1(runs, drawn))
    assert paired_interval(reports, base_reports) == scipy_interval(
        lambda drawn: mean_f1(runs, drawn) - mean_f1(base, drawn)
    )


def test_documents_are_paired_by_id_and_the_draws_are_seeded():
    report = report_of(run(1, 0.5))
    reordered = replace(report, documents=dict(reversed(report.documents.items())))
    assert paired_interval([report], [reordered]) == (0, 0)
    assert interval([report]) == interval([reordered])


def test_nothing_predicted_scores_zero():
    assert interval([report_of(run(1, 0.5) * [[0], [0], [0], [1]])]) == (0, 0)


def test_unlike_reports_are_refused():
    report = report_of(run(1, 0.5))
    with pytest.raises(EaeError, match="different documents"):
        paired_interval([report], [report_of(run(1, 0.5)[:, 1:])])
    with pytest.raises(EaeError, match="templates with one by ceaf-tf on role fillers"):
        paired_interval([report], [replace(report, variant="role fillers")])
