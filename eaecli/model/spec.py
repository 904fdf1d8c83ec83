"""All that describes a model, apart from its weights."""

from dataclasses import dataclass, field
from typing import Any

from eaecli.config import Config


@dataclass
class Spec:
    """The config, and what was learned from the data besides the weights."""

    config: Config
    roles: list[str]
    event_types: list[str]
    """The types of the triggers that were seen, or the one type of the pooled event."""
    triggered: bool
    """Whether it finds the arguments of given triggers, or those of a document as a whole."""
    threshold: float = 0.5
    """A mention is kept if its confidence is above this."""
    training: dict[str, Any] = field(default_factory=dict)
    """For people: the data, the training curve and the dev scores."""
