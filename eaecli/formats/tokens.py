"""Texts that come as tokens, and spans that count them."""

from collections.abc import Iterable

from eaecli.document import Argument, Document, Mention, Span
from eaecli.formats.fields import Field


def joined(id: str, sentences: list[list[str]]) -> Document:
    """A document whose text is the tokens with single spaces between them."""
    spans: list[list[Span]] = []
    start = 0
    for sentence in sentences:
        spans.append([])
        for token in sentence:
            spans[-1].append((start, start + len(token)))
            start += len(token) + 1
    text = " ".join(token for sentence in sentences for token in sentence)
    return Document(id, text, sentences=spans)


class Tokens:
    """Turns a data set's token spans into mentions.

    A `predicted` span may end before it starts, as some of BART-Gen's do. It is then an empty
    mention, which counts as wrong.
    """

    def __init__(self, document: Document, predicted: bool = False) -> None:
        self.text, self.predicted = document.text, predicted
        self.offsets = [span for sentence in document.sentences or () for span in sentence]

    def inclusive(self, span: Field) -> Mention:
        """The mention at `[first, last, ...]`."""
        first, last = span.first(2)
        return self._mention(span, first.integer(), last.integer() + 1)

    def exclusive(self, span: Field) -> Mention:
        """The mention at `{"start": first, "end": last + 1}`."""
        return self._mention(span, span["start"].integer(), span["end"].integer())

    def _mention(self, span: Field, first: int, stop: int) -> Mention:
        if self.predicted and 0 <= stop <= first < len(self.offsets):
            return Mention("", self.offsets[first][0], self.offsets[first][0])
        if not 0 <= first < stop <= len(self.offsets):
            raise span.error(f"is not a span of the document's {len(self.offsets)} tokens")
        start, end = self.offsets[first][0], self.offsets[stop - 1][1]
        return Mention(self.text[start:end], start, end)


def filling(role: str, mention: Mention, cluster: Iterable[Mention] = ()) -> Argument:
    """The argument that a mention stands for."""
    return Argument(role, mention.text, mention.start, mention.end, mentions=list(cluster))


def in_order(mentions: Iterable[Mention]) -> list[Mention]:
    """The distinct mentions, by position."""
    return sorted(set(mentions), key=lambda mention: (mention.start, mention.end))
