"""Components, found by name in entry-point groups. The built-in ones are found the same way."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from importlib.metadata import EntryPoint, EntryPoints, entry_points
from typing import Any

from eaecli.errors import EaeError, UsageError

STAGES = {
    "readers": "format",
    "annotators": "annotator",
    "encoders": "encoder",
    "structures": "structure",
    "combiners": "combiner",
    "candidates": "kind of candidates",
    "graph_backends": "graph backend",
    "losses": "loss",
    "mergers": "merger",
    "metrics": "metric",
}
"""Each group, without its `eae.`, and what a message calls one of its components."""


@dataclass(frozen=True)
class Listing:
    """What `eae plugins` says of a component."""

    stage: str
    name: str
    package: str
    summary: str
    error: str | None


def names(stage: str) -> list[str]:
    """The names of a stage's components."""
    return list(dict.fromkeys(entry.name for entry in _entries(stage)))


def check(stage: str, name: str) -> None:
    """Refuse an unknown name, without importing anything."""
    if name not in names(stage):
        raise UsageError(f"unknown {STAGES[stage]} {name!r}; choose from {', '.join(names(stage))}")


def load(stage: str, name: str) -> Any:
    """A component's class."""
    check(stage, name)
    return _load(_entries(stage)[name])


def listings() -> Iterator[Listing]:
    """Every component that is installed, the broken ones included."""
    for stage in STAGES:
        for entry in _entries(stage):
            summary, error = "", None
            try:
                if (first := _entries(stage)[entry.name]) is not entry:
                    raise EaeError(f"the name {entry.name!r} is taken by {_package(first)}")
                summary = (_load(entry).__doc__ or "").strip().partition("\n")[0]
            except EaeError as failure:
                error = str(failure)
            yield Listing(stage, entry.name, _package(entry), summary, error)


@cache
def _entries(stage: str) -> EntryPoints:
    """A stage's entries with the built-in ones first, so that no plugin takes their names."""
    entries = entry_points(group=f"eae.{stage}")
    return EntryPoints(sorted(entries, key=lambda entry: not entry.module.startswith("eaecli.")))


def _package(entry: EntryPoint) -> str:
    return entry.dist.name if entry.dist else entry.module


def _load(entry: EntryPoint) -> Any:
    try:
        return entry.load()
    except (Exception, SystemExit) as error:  # Importing a plugin runs a third party's code.
        raise EaeError(
            f"the plugin {entry.name!r} of the package {_package(entry)} is broken: "
            f"{type(error).__name__}: {error}"
        ) from error
