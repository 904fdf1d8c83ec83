"""The errors that reach a user as a message instead of a traceback, and the log."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

log = logging.getLogger("eaecli")
"""Notices (`info`) and warnings. The command line prints them on standard error."""


class EaeError(Exception):
    """An input, model or resource cannot be used. The message says why and what to do."""

    exit_status = 1


class UsageError(EaeError):
    """The options themselves are wrong."""

    exit_status = 2


def raise_error(error: EaeError) -> None:
    """The default for an `on_error` parameter: stop at the first bad input."""
    raise error


@contextmanager
def quiet() -> Iterator[None]:
    """Log nothing for a while."""
    before, log.disabled = log.disabled, True
    try:
        yield
    finally:
        log.disabled = before
