"""Dependency trees: make them sound, and read phrases off them in spaCy's labels or UD's."""

from collections.abc import Sequence

from eaecli.annotate.annotations import Annotations
from eaecli.document import Span

NOUNS = frozenset({"NOUN", "PROPN"})

_BEFORE_NOUN = frozenset({"det", "predet", "poss", "amod", "compound", "nummod", "nmod"})
_INSIDE_NAME = frozenset({"compound", "flat", "fixed", "goeswith"})


def rooted(heads: Sequence[int], sentences: Sequence[Span]) -> list[int]:
    """The heads as one tree for each sentence.

    A sentence's first root stays. Other roots, words governed from another sentence and one word
    of each cycle hang from it.
    """
    heads = list(heads)
    walk_of: dict[int, int] = {}
    for start, end in sentences:
        tops = []
        for walk in range(start, end):
            word = walk
            while word not in walk_of:
                walk_of[word] = walk
                if start <= heads[word] < end:
                    word = heads[word]
            if walk_of[word] == walk:
                tops.append(word)
        root = min(tops, key=lambda top: (heads[top] != top, top))
        for top in tops:
            heads[top] = root
    return heads


class Tree:
    """The parses of some words, seen from the heads down."""

    def __init__(self, parse: Annotations) -> None:
        self.parse = parse
        self.relations = [
            "poss" if label == "nmod:poss" else label.partition(":")[0] for label in parse.relations
        ]
        """The labels without UD's subtypes."""
        self.children: list[list[int]] = [[] for _ in parse.heads]
        order: list[int] = []
        for word, head in enumerate(parse.heads):
            (order if head == word else self.children[head]).append(word)
        for word in order:  # It grows while it is read: each word comes after its head.
            order += self.children[word]
        self.subtrees: list[Span] = [(word, word + 1) for word in range(len(order))]
        """From the first to the last of each word's descendants."""
        for word in reversed(order):
            (a, b), (c, d) = self.subtrees[word], self.subtrees[parse.heads[word]]
            self.subtrees[parse.heads[word]] = min(a, c), max(b, d)

    def is_inside_name(self, word: int) -> bool:
        """Whether it is only a part of a compound or a name that another word heads."""
        return self.relations[word] in _INSIDE_NAME

    def chunk(self, head: int) -> Span:
        """The base noun phrase: the head, its modifiers to the left, and the rest of its name."""
        start, end = head, head + 1
        for child in self.children[head]:
            if self.is_inside_name(child) or (
                child < head and self.relations[child] in _BEFORE_NOUN
            ):
                start, end = min(start, self.subtrees[child][0]), max(end, self.subtrees[child][1])
        return start, end
