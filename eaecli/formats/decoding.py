"""Bytes to text."""

from pathlib import Path

from charset_normalizer import from_bytes

from eaecli.errors import EaeError

ENCODINGS = ["utf_8", "utf_16", "cp1252"]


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
    """The text of UTF-8, UTF-16 or Windows-1252 bytes."""
    match = from_bytes(data, cp_isolation=ENCODINGS, preemptive_behaviour=False).best()
    if match is None or "\0" in str(match):
        raise EaeError(f"{name}: binary data, not text in UTF-8, UTF-16 or Windows-1252")
    return str(match)
