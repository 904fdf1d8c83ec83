"""Mergers join the mentions of one entity (entry-point group `eae.mergers`)."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Protocol, runtime_checkable

from eaecli.document import Argument, Document

if TYPE_CHECKING:
    from eaecli.model.encoders import Encoder


class Merger(Protocol):
    """Built as `Merger(**options)`."""

    def merge(self, mentions: Sequence[Argument]) -> list[Argument]:
        """Join the mentions found for one role of one event into entities.

        They come in text order, each with offsets and a score. Each must end up in the `mentions`
        of exactly one result.
        """
        ...


@runtime_checkable
class LearnedMerger(Merger, Protocol):
    """A merger that `eae train` fits, and that is kept in the model's folder."""

    def fit(self, documents: Sequence[Document], encoder: "Encoder", seed: int) -> bool:
        """Learn from the training gold. False if it has nothing to learn from."""
        ...

    def calibrate(self, dev_f1: Callable[[], float]) -> None:
        """Choose settings. `dev_f1` merges and scores dev with the merger as it is just then."""
        ...

    def save(self, path: Path) -> None:
        """Write all that was learned to one safetensors file."""
        ...

    def load(self, path: Path, encoder: "Encoder") -> None:
        """Read it back."""
        ...
