"""What the network reads: passages, the units that are predicted on them, and batches of units."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import torch
from torch import Tensor

from eaecli.annotate.annotations import Annotations
from eaecli.document import Span
from eaecli.words import Words


@dataclass(eq=False)
class Passage:
    """Words that are read together: a whole document, or a part of a long one."""

    words: Words
    annotations: Annotations | None = None
    """Present if a component needs them."""
    vectors: Tensor | None = None
    """The encoder's `(words, size)` output, in half precision."""
    memo: dict[str, Any] = field(default_factory=dict)
    """Where a component keeps, under its own name, what it works out once for a passage."""
    whole: "Passage | None" = None
    """For an excerpt, the passage whose annotations and vectors it shares."""
    start: int = 0
    """Its first word's position there."""

    def excerpt(self, first: int, last: int) -> "Passage":
        """The sentences from `first` up to `last`."""
        if last - first == len(self.words.sentences):
            return self
        return Passage(
            self.words.part(first, last), whole=self, start=self.words.sentences[first][0]
        )

    @property
    def bounds(self) -> Span:
        """An excerpt's words within the whole."""
        return self.start, self.start + len(self.words)

    @property
    def parse(self) -> Annotations:
        """The annotations, for a component that lists them in its `needs`."""
        assert self.annotations is not None, "the component must declare what it `needs`"
        return self.annotations


class Incident(NamedTuple):
    """A gold event without a trigger: its type's index, and its arguments' spans."""

    type: int
    spans: list[Span]


@dataclass(eq=False)
class Unit:
    """One run of the network: one event, looked for in one passage. Spans count its words."""

    passage: Passage
    event: int = 0
    """Which of the document's triggered events, or 0 for the pooled event."""
    type: int = 0
    """The event type's index, counted from 1. An unknown type is 0."""
    trigger: Span | None = None
    given: list[Span] = field(default_factory=list)
    """The data set's own candidates."""
    focus: Span | None = None
    """The one candidate of this run, where the network runs once for each (MREAD)."""
    scan: bool = False
    """Whether triggers are sought instead of arguments. Its roles are then the event types."""
    labels: dict[tuple[Span, int], float] = field(default_factory=dict)
    """The target for a span in the role of this index: 1 for gold. Only training fills them in."""
    incidents: list[Incident] = field(default_factory=list)
    labelled: bool = True
    """If not, only teachers say what it holds."""
    hints: Tensor | None = None
    """`(words, size)`: the word states that a teacher would have the network take on."""

    def __len__(self) -> int:
        return len(self.passage.words)


class Batch:
    """Units padded to the longest: B units of N words."""

    def __init__(
        self, units: Sequence[Unit], device: torch.device, with_gold: bool = False
    ) -> None:
        self.units = units
        self.with_gold = with_gold
        """Whether learned candidates must include the gold spans, as a loss's start needs."""
        self.device = device
        lengths = [len(unit) for unit in units]
        self.lengths = torch.tensor(lengths, device=device)
        """`(B,)` numbers of words."""
        self.mask = torch.arange(max(lengths), device=device) < self.lengths[:, None]
        """`(B, N)`, true at real words."""
        labels = [(i, *span, role) for i, unit in enumerate(units) for span, role in unit.labels]
        self.labels = self.table(labels, 4)
        """`(L, 4)` gold spans: unit, start, exclusive end and role."""
        targets = [target for unit in units for target in unit.labels.values()]
        self.targets = torch.tensor(targets, dtype=torch.float32, device=device)
        """`(L,)` the target of each."""

    @cached_property
    def triggers(self) -> Tensor:
        """`(B, 3)`, for units that have them."""
        return self.span_table([[unit.trigger] for unit in self.units if unit.trigger])

    def table(self, rows: Sequence[Sequence[int] | int], columns: int) -> Tensor:
        """Rows of whole numbers, on the device."""
        return torch.tensor(rows, dtype=torch.long, device=self.device).view(-1, columns)

    def span_table(self, spans: Sequence[Sequence[Span]]) -> Tensor:
        """Each unit's spans as one `(S, 3)` table of unit, start and exclusive end."""
        return self.table([(unit, *span) for unit, own in enumerate(spans) for span in own], 3)


def batched(units: Iterable[Unit], size: int, words: int) -> Iterator[list[Unit]]:
    """Runs of at most `size` units and, unless one unit is longer, `words` words with padding."""
    run: list[Unit] = []
    longest = 0
    for unit in units:
        length = len(unit)
        if run and (len(run) == size or (len(run) + 1) * max(longest, length) > words):
            yield run
            run, longest = [], 0
        run.append(unit)
        longest = max(longest, length)
    if run:
        yield run
