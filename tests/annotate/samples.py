"""What the annotators' tests share."""

from itertools import accumulate

from eaecli.annotate.annotations import COREFERENCE, PARSE, Annotations
from eaecli.document import Document
from eaecli.words import words_of

PARSE_ONLY = frozenset({PARSE})
BOTH = frozenset({PARSE, COREFERENCE})


def given(*sentences):
    """A data set's own words: each string is one sentence, cut at its spaces."""
    tokens = [sentence.split() for sentence in sentences]
    starts = accumulate((len(token) + 1 for sentence in tokens for token in sentence), initial=0)
    offsets = [[(at := next(starts), at + len(token)) for token in each] for each in tokens]
    return words_of(Document("", " ".join(sentences), sentences=offsets))


def parsed(*sentences, entities=()):
    """Words and their parse, from `form/TAG/head/relation[/lemma]`. Heads count in the sentence."""
    rows = [[word.split("/") for word in sentence.split()] for sentence in sentences]
    words = given(*(" ".join(row[0] for row in sentence) for sentence in rows))
    parse = Annotations([], [], [], [], list(entities))
    for (start, _), sentence in zip(words.sentences, rows, strict=True):
        for form, tag, head, relation, *lemma in sentence:
            parse.heads.append(start + int(head))
            parse.relations.append(relation)
            parse.tags.append(tag)
            parse.lemmas.append(lemma[0] if lemma else form)
    return words, parse


def spelled(words, spans):
    return [" ".join(words.forms[start:end]) for start, end in spans]
