"""The labelled spans and the relations of one annotation."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from eaecli.document import Mention
from eaecli.formats.fields import Field
from eaecli.formats.label_studio import EVENT, TRIGGER

_RESPELLED = re.compile(r"\\n|[\s\ufffd]")
"""A region's own copy of its text has `\\n` for a line end, fewer spaces, or half an emoji."""


@dataclass(eq=False)
class Region:
    """A span with one label."""

    value: Field
    label: str
    mention: Mention
    is_trigger: bool
    id: str | None = None
    score: float | None = None
    events: list[str] = field(default_factory=list)
    """The events without a trigger that were chosen for it."""


@dataclass
class Relation:
    """An arrow between two regions."""

    tail: Region
    head: Region
    labels: list[str]


def regions_of(annotation: Field, text: str) -> list[Region]:
    """The regions of a full export's annotation or prediction, or of a JSON-MIN record."""
    if "result" not in annotation:
        lists = ((tag, items) for tag, items in annotation.items() if type(items.value) is list)
        spans = ((tag, value) for tag, items in lists for value in items if "labels" in value)
        return [region for tag, value in spans for region in _regions(tag, value, text)]
    regions = []
    for result in _results(annotation, "labels"):
        for region in _regions(result["from_name"].string(), result["value"], text):
            region.id = result["id"].name() if result["id"] else None
            region.score = result["score"].number() if result["score"] else None
            regions.append(region)
    for result in _results(annotation, "choices"):
        if result["from_name"].value == EVENT:
            for region in _named(regions, result["id"]):
                region.events += [choice.name() for choice in result["value"]["choices"]]
    return regions


def relations_of(annotation: Field, regions: list[Region]) -> Iterator[Relation]:
    """The relations between these regions."""
    for result in _results(annotation, "relation"):
        tails, heads = _named(regions, result["from_id"]), _named(regions, result["to_id"])
        if result["direction"].value == "left":
            tails, heads = heads, tails
        labels = result["labels"].strings() if result["labels"] else []
        yield from (Relation(tail, head, labels) for tail in tails for head in heads)


def _results(annotation: Field, type: str) -> list[Field]:
    return [result for result in annotation["result"] or () if result["type"].value == type]


def _named(regions: list[Region], id: Field) -> list[Region]:
    name = id.name() if id else ""
    return [region for region in regions if region.id == name]


def _regions(tag: str, value: Field, text: str) -> list[Region]:
    mention, is_trigger = _mention(value, text), tag.lower() in (TRIGGER, f"{TRIGGER}s")
    return [Region(value, label.name().strip(), mention, is_trigger) for label in value["labels"]]


def _mention(value: Field, text: str) -> Mention:
    """The span without its outer spaces. Old versions count UTF-16 units, and not code points."""
    start, end = value["start"].integer(), value["end"].integer()
    quoted = value["text"].string() if value["text"] else None
    for first, last in _readings(text, start, end):
        found = text[first:last]
        fits = quoted is None or _RESPELLED.sub("", quoted) == _RESPELLED.sub("", found)
        if fits and 0 <= first < last <= len(text) and found.strip():
            first += len(found) - len(found.lstrip())
            return Mention(found.strip(), first, first + len(found.strip()))
    if quoted is None or not quoted.strip():
        raise value.error(f"has the offsets {start} to {end}, which hold no word of the text")
    raise value.error(f"is {quoted!r}, but the text from {start} to {end} is {text[start:end]!r}")


def _readings(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    yield start, end
    units = text.encode("utf-16-le")
    if 0 <= start < end <= len(units) // 2:
        first, last = (len(units[: 2 * at].decode("utf-16-le", "ignore")) for at in (start, end))
        yield first, last
