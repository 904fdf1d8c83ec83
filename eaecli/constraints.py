"""Type constraints: the roles that an event's type has, and how many fillers each may take."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from eaecli.document import Document, Event, Schema
from eaecli.errors import log
from eaecli.metrics import examples


def constrain(event: Event, schema: Schema) -> Event:
    """Keep the most confident arguments that the event's type allows, in their own order.

    An argument without a score ranks last, and the earlier wins a tie. A type that the schema does
    not list is left unconstrained.
    """
    if event.type not in schema:
        return event
    scores = [-math.inf if a.score is None else a.score for a in event.arguments]
    filled: Counter[str] = Counter()
    kept = []
    for i in sorted(range(len(scores)), key=lambda i: -scores[i]):
        role = event.arguments[i].role
        filled[role] += 1
        limit = schema[event.type].get(role, 0)
        if limit is None or filled[role] <= limit:
            kept.append(i)
    return replace(event, arguments=[event.arguments[i] for i in sorted(kept)])


def warn_of_unlisted_types(documents: Iterable[Document], schema: Schema) -> None:
    """Name, in one warning, the event types that `constrain` leaves alone."""
    types = {event.type for document in documents for event in document.events}
    if unlisted := sorted(types - schema.keys()):
        log.warning("types that the schema does not list are unconstrained: %s", examples(unlisted))
