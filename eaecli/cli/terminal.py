"""Show users' text on a terminal as text: never as markup or an escape sequence."""

import unicodedata
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.console import Console


def printable(text: str, keep: str = "") -> str:
    """Spell out control characters, apart from those in `keep`."""
    return "".join(
        ascii(character)[1:-1] if _is_control(character) and character not in keep else character
        for character in text
    )


def console() -> "Console":
    """Standard output, with Rich's markup, emoji codes and highlighting off."""
    from rich.console import Console

    return Console(markup=False, emoji=False, highlight=False)


def _is_control(character: str) -> bool:
    reorders = "\u202a" <= character <= "\u202e" or "\u2066" <= character <= "\u2069"
    return reorders or unicodedata.category(character) in ("Cc", "Cs")
