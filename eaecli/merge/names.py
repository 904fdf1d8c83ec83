"""Reduce a mention to its name, the words that identify it, and find names that cover others."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache

import regex
from rapidfuzz.distance import OSA
from rapidfuzz.process import extractOne

from eaecli.words import plain, tokenize

Name = tuple[str, ...]

_ARTICLES = frozenset({"a", "an", "the"})
LINKS = frozenset({"of", "for", "and", "in", "de", "del", "la"})
_MARKS = regex.compile(r"[\p{Mn}&&\p{Script=Inherited}]|(?<=\p{L})\.", regex.V1)
_SHORTEST_VARIANT = 6
"""One letter makes a shorter word another word: Maria and Marta."""
_MOST_RIVALS = 64
"""A name is compared with this many others at most, which keeps the work linear."""


def folded(text: str) -> str:
    """The text without case, spacing or typography."""
    return plain(text).casefold()


@lru_cache(maxsize=1 << 16)
def name_of(text: str) -> Name:
    """The words without case, accents, articles or punctuation. "Garcia's" is not "Garcia"."""
    words: list[str] = []
    for form in tokenize(text.casefold()):
        word = _MARKS.sub("", unicodedata.normalize("NFD", form))
        if word == "'s" and words:
            words[-1] += word
        elif word[:1].isalnum() and (words or word not in _ARTICLES):
            words.append(word)
    return tuple(word for word in words if word != "the") or (folded(text),)


def longest_first(names: Iterable[Name]) -> list[Name]:
    """By words, then by letters, so that a name comes before those that it covers."""
    return sorted(names, key=lambda name: (-len(name), -sum(map(len, name))))


def acronyms(name: Name) -> list[str]:
    """The initials of a name of several words, without and with words such as "of"."""
    variants = [word for word in name if word not in LINKS], name
    return list(dict.fromkeys("".join(w[0] for w in words) for words in variants if len(words) > 1))


def spellings(names: Iterable[Name]) -> dict[str, str]:
    """One spelling for each word, shared with its plural and with a slip inside a long word."""
    known: dict[str, list[str]] = defaultdict(list)
    spelling = {}
    for word in dict.fromkeys(word for name in names for word in name):
        stem = word.removesuffix("s") if len(word) > 3 and word.isalpha() else word
        if len(stem) >= _SHORTEST_VARIANT and stem.isalpha():
            alike = known[stem[0] + stem[-1]]  # Daniel is not Daniela, nor Hernandez Fernandez.
            if match := extractOne(stem, alike, scorer=OSA.distance, score_cutoff=1):
                stem = match[0]
            else:
                alike.append(stem)
        spelling[word] = stem
    return spelling


class Covers:
    """Full names, looked up by the shorter names that may stand for them."""

    def __init__(self, spelling: dict[str, str]) -> None:
        self._spelling = spelling
        self._terms: dict[Name, set[str]] = defaultdict(set)
        self._having: dict[str, list[Name]] = defaultdict(list)

    def add(self, name: Name, full: Name) -> None:
        """Let `full` cover what `name` does: its words, its acronyms and its leading initials."""
        initials = [word[0] for word in name[:-1] if word.isalpha()]
        terms = {self._spelling.get(word, word) for word in (*name, *acronyms(name), *initials)}
        for term in terms - self._terms[full]:
            self._having[term].append(full)
        self._terms[full] |= terms

    def of(self, name: Name) -> list[Name]:
        """The full names that cover all of its words."""
        terms = [self._spelling[word] for word in name]
        rivals = min((self._having[term] for term in terms), key=len)
        return [full for full in rivals[-_MOST_RIVALS:] if self._terms[full].issuperset(terms)]


def covered_words(name: Name, other: Name) -> list[bool]:
    """Whether `other` covers each word of `name`."""
    covers = Covers(spellings([name, other]))
    covers.add(other, other)
    return [bool(covers.of((word,))) for word in name]


def nested(a: Name, b: Name) -> bool:
    """Whether either name covers the other."""
    return all(covered_words(a, b)) or all(covered_words(b, a))
