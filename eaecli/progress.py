"""Progress bars on standard error. They show only on a terminal, and only with notices on."""

import logging
from collections.abc import Iterable
from typing import TypeVar

from rich.console import Console
from rich.progress import track

from eaecli.errors import log

Item = TypeVar("Item")

stderr = Console(stderr=True, markup=False, highlight=False, emoji=False)


def progress(items: Iterable[Item], description: str, total: int | None = None) -> Iterable[Item]:
    """Yield the items while a bar counts them."""
    if not (stderr.is_terminal and log.isEnabledFor(logging.INFO)):
        return items
    return track(items, description, total=total, console=stderr, transient=True)
