"""A merger."""

from collections.abc import Sequence

from eaecli.document import Argument
from eaecli.merge.entities import entity, grouped


class HeadWordMerger:
    """Join mentions that share a head word: the last word, or the last before "of"."""

    def merge(self, mentions: Sequence[Argument]) -> list[Argument]:
        return [entity(group) for group in grouped(mentions, head_word).values()]


def head_word(text: str) -> str:
    words = text.casefold().split()
    return words[words.index("of", 1) - 1] if "of" in words[1:] else words[-1]
