"""What a parser sees of the words' spelling and spacing."""

from dataclasses import replace
from itertools import pairwise

from eaecli.words import Words


def spaces(words: Words) -> list[bool]:
    """Whether anything lies between each word and the next. It tells a hyphen from a dash."""
    return [end < start for (_, end), (start, _) in pairwise(words.offsets)] + [False]


def calmed(words: Words) -> Words:
    """The words with all-capital sentences in lower case. Parsers take capitals for names."""
    forms: list[str] = []
    for start, end in words.sentences:
        sentence = words.forms[start:end]
        forms += map(str.lower, sentence) if "".join(sentence).isupper() else sentence
    return replace(words, forms=forms)
