"""Annotators parse words (entry-point group `eae.annotators`)."""

from collections.abc import Iterable, Sequence
from typing import Protocol

from eaecli.annotate.annotations import Annotations
from eaecli.words import Words


class Annotator(Protocol):
    """Built as `Annotator(needs, **options)`, once in each process.

    `needs` is a frozenset of `PARSE` and perhaps `COREFERENCE`. Building one must be cheap: it
    loads its models when it is first called.
    """

    resolves: bool
    """Whether it fills in `chains` itself. If not, the rule-based resolver does."""

    def missing(self) -> str | None:
        """The shell command that gets what is not on disk, or None if all is there."""
        ...

    def identity(self) -> object:
        """The cache's key, as JSON holds it: versions, and any options that change results."""
        ...

    def __call__(self, texts: Sequence[Words]) -> Iterable[Annotations]:
        """Annotate the words and sentences as they are given. No text is empty."""
        ...
