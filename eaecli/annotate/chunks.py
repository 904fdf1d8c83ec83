"""Candidate spans from a parse."""

from eaecli.annotate.annotations import Annotations
from eaecli.annotate.trees import NOUNS, Tree
from eaecli.document import Span
from eaecli.words import Words


def chunks(words: Words, annotations: Annotations) -> list[Span]:
    """Noun chunks, entities, their suffixes, single nouns and subtrees, sorted and distinct."""
    tree = Tree(annotations)
    nouns = [word for word, tag in enumerate(annotations.tags) if tag in NOUNS]
    phrases = [tree.chunk(noun) for noun in nouns] + [e[:2] for e in annotations.entities]
    spans = {(i, end) for start, end in phrases for i in range(start, end)}
    return sorted(spans | {tree.subtrees[noun] for noun in nouns})
