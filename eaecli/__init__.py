"""Who did what to whom: `eaecli.load("muc4").extract(texts)`."""

from eaecli.document import Argument, Document, Event, Mention
from eaecli.errors import EaeError
from eaecli.workflows.load import load

__all__ = ["Argument", "Document", "EaeError", "Event", "Mention", "load"]
