"""Bytes to text."""

from math import inf
from pathlib import Path

from charset_normalizer import from_bytes

from eaecli.errors import EaeError

ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_MOST_CHAOS = 0.2
"""Nearly any bytes are valid Windows-1252, so they must also look like text."""


def read_bytes(path: Path) -> bytes:
    """A file's content."""
    try:
        return path.read_bytes()
    except OSError as error:
        raise EaeError(f"{path}: {error.strerror}") from error


def read_text(path: str | Path) -> str:
    """A text file's content, without its byte order mark. Line ends are left as they are."""
    return decode(read_bytes(Path(path)), str(path))


def decode(data: bytes, name: str) -> str:
    """The text of UTF-8, UTF-16 or Windows-1252 bytes. Valid UTF-8 wins, however odd it looks."""
    matches = from_bytes(data, threshold=inf, cp_isolation=ENCODINGS, preemptive_behaviour=False)
    likely = (match for match in matches if match.encoding != "cp1252" or match.chaos < _MOST_CHAOS)
    match = min(likely, key=lambda match: match.encoding != "utf_8", default=None)
    if match is None or "\0" in str(match):
        raise EaeError(f"{name}: binary data, or text that is not UTF-8, UTF-16 or Windows-1252")
    return str(match)
