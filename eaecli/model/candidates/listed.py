"""Candidates that are known before the network runs."""

from torch import Tensor, nn

from eaecli.annotate.annotations import PARSE
from eaecli.annotate.chunks import chunks
from eaecli.document import Span
from eaecli.model.units import Batch, Unit


class _Listed(nn.Module):
    needs: frozenset[str] = frozenset()

    def __init__(self, size: int, roles: int) -> None:
        super().__init__()

    def forward(self, states: Tensor, batch: Batch) -> tuple[Tensor, Tensor]:
        return batch.span_table([self.spans(unit) for unit in batch.units]), states.new_zeros(())

    def spans(self, unit: Unit) -> list[Span]:
        raise NotImplementedError


class Chunks(_Listed):
    """Noun phrases and named entities from the parse, nested ones included (RICB)."""

    needs = frozenset({PARSE})

    def spans(self, unit: Unit) -> list[Span]:
        passage = unit.passage
        if "chunks" not in passage.memo:
            passage.memo["chunks"] = chunks(passage.words, passage.parse)
        return passage.memo["chunks"]


class Gold(_Listed):
    """The data set's own candidate spans, without their roles (MREAD)."""

    def spans(self, unit: Unit) -> list[Span]:
        return [unit.focus] if unit.focus else unit.given
