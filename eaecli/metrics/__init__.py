"""Metrics (group `eae.metrics`) count right and wrong slots, document by document."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Protocol

from eaecli.document import Document

Pair = tuple[Document, Document]
"""A predicted document and its gold."""


@dataclass(frozen=True)
class Counts:
    """Slots, and the precision, recall and F1 that they give, in per cent."""

    precise: int = 0
    """The predicted slots that are right."""
    predicted: int = 0
    recalled: int = 0
    """The gold slots that are found. Where slots are aligned one to one, it equals `precise`."""
    gold: int = 0

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(
            self.precise + other.precise,
            self.predicted + other.predicted,
            self.recalled + other.recalled,
            self.gold + other.gold,
        )

    @property
    def precision(self) -> float:
        return 100 * self.precise / self.predicted if self.predicted else 0.0

    @property
    def recall(self) -> float:
        return 100 * self.recalled / self.gold if self.gold else 0.0

    @property
    def f1(self) -> float:
        precision, recall = self.precision, self.recall
        return 2 * precision * recall / (precision + recall) if precision + recall else 0.0

    def to_json(self) -> dict[str, float]:
        return {"precision": self.precision, "recall": self.recall, "f1": self.f1, **asdict(self)}


@dataclass(frozen=True)
class Comparison:
    """What a metric finds."""

    documents: list[dict[str, Counts]]
    """For each pair, the counts by role. Totals and bootstrap intervals are made of these."""
    variant: str | None = None
    """Which form of the metric was used, if it has several."""
    warnings: list[str] = field(default_factory=list)


class Metric(Protocol):
    """The constructor takes only options. A metric logs nothing: its warnings are data."""

    def compare(self, pairs: Sequence[Pair]) -> Comparison:
        """Count each pair's slots. Raise EaeError where the figures would mislead."""

    def extras(self, pairs: Sequence[Pair]) -> dict[str, dict[str, Counts]]:
        """Further tables for a full report, by title and row. Training does not ask for them."""


def summed(tables: Iterable[Mapping[str, Counts]]) -> dict[str, Counts]:
    """Add tables of counts, row by row."""
    sums: dict[str, Counts] = defaultdict(Counts)
    for table in tables:
        for row, counts in table.items():
            sums[row] += counts
    return dict(sums)


def examples(names: Sequence[str]) -> str:
    """The first few of some names, for a message."""
    more = f" and {len(names) - 5} more" if len(names) > 5 else ""
    return ", ".join(map(repr, names[:5])) + more
