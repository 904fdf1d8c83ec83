"""The one document layout that serves as prediction, gold and training data."""

from dataclasses import dataclass, field

Span = tuple[int, int]
"""A start and an exclusive end, in characters or in words."""

POOLED = "incident"
"""The type of an event that pools all the role fillers of a document."""


@dataclass(frozen=True)
class Mention:
    """A string of the document. Where offsets are given, `document.text[start:end] == text`."""

    text: str
    start: int | None = None
    end: int | None = None


@dataclass
class Argument:
    """An entity that fills a role: the mention that stands for it, and all its mentions."""

    role: str
    text: str
    start: int | None = None
    end: int | None = None
    score: float | None = None
    mentions: list[Mention] = field(default_factory=list)

    def __post_init__(self) -> None:
        placed = self.start is not None
        if not (self.mention in self.mentions if placed else self.text in self.strings):
            self.mentions = [self.mention, *self.mentions]

    @property
    def mention(self) -> Mention:
        """The mention that stands for the entity."""
        return Mention(self.text, self.start, self.end)

    @property
    def strings(self) -> list[str]:
        """The distinct texts of the mentions."""
        return list(dict.fromkeys(mention.text for mention in self.mentions))


@dataclass
class Event:
    """The unit of prediction. Without a trigger, it concerns the document as a whole."""

    type: str = POOLED
    trigger: Mention | None = None
    arguments: list[Argument] = field(default_factory=list)


@dataclass
class Document:
    """A text and its events."""

    id: str
    text: str
    events: list[Event] = field(default_factory=list)
    sentences: list[list[Span]] | None = None
    """A data set's own tokens, as character spans, sentence by sentence."""
    candidates: list[Mention] | None = None
    """A data set's own argument candidates, without roles. Only `--candidates gold` reads them."""
    source: str = field(default="", compare=False)
    """Where it was read, as `file` or `file:line`, for messages."""

    @property
    def where(self) -> str:
        """How a message names the document."""
        return f"{self.source}: document {self.id!r}" if self.source else f"document {self.id!r}"

    @property
    def triggered_events(self) -> list[Event]:
        """The events that have a trigger."""
        return [event for event in self.events if event.trigger]


Schema = dict[str, dict[str, int | None]]
"""For each event type, its roles and how many fillers each may have (None: any number)."""
