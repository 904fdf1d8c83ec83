"""The cache and the checks around any annotator."""

from dataclasses import replace

import pytest

from eaecli import registry
from eaecli.annotate.annotations import Annotations
from eaecli.annotate.pipeline import annotate, choose_annotator
from eaecli.annotate.spelling import calmed
from eaecli.cache import cache_folder
from eaecli.document import Document
from eaecli.errors import EaeError, UsageError
from eaecli.words import words_of
from tests.annotate.samples import BOTH, PARSE_ONLY, given


@pytest.fixture
def seen(monkeypatch):
    """The texts that have reached a plugin's annotator, for which every word is a root."""
    seen = []

    class Roots:
        resolves = False

        def __init__(self, needs, *, release: int = 1, extra_words: int = 0):
            self.release, self.extra_words = release, extra_words

        def missing(self):
            return None

        def identity(self):
            return self.release

        def __call__(self, texts):
            for words in texts:
                seen.append(" ".join(words.forms))
                n = len(words) + self.extra_words
                yield Annotations(list(range(n)), ["root"] * n, ["X"] * n, words.forms, [])

    monkeypatch.setattr(registry, "load", lambda stage, name: Roots)
    return seen


def run(*texts, needs=PARSE_ONLY, cache=True, **options):
    return annotate(texts, "roots", needs, {"roots": options}, cache=cache)


def test_each_distinct_text_is_parsed_once_whatever_is_needed(seen):
    run(given("a b"), given("c"), given("a b"))
    parses = run(given("d"), given("c"), given("a b"), needs=BOTH)
    assert seen == ["a b", "c", "d"]
    assert [parse.lemmas for parse in parses] == [["d"], ["c"], ["a", "b"]]


def test_sentences_spacing_and_the_annotators_identity_are_in_the_key(seen):
    run(given("a - b"), given("a", "- b"), words_of(Document("", "a-b")))
    run(given("a - b"), release=2)
    assert seen == ["a - b"] * 4


def test_a_damaged_entry_is_parsed_again(seen):
    first = run(given("a b"))
    [entry] = (cache_folder() / "annotations").iterdir()
    entry.write_text("{")
    assert run(given("a b")) == first
    assert len(seen) == 2


def test_without_the_cache_nothing_is_written(seen):
    run(given("a"), cache=False)
    assert seen and not cache_folder().exists()


def test_an_empty_text_never_reaches_the_annotator(seen):
    assert [parse.lemmas for parse in run(given(), given("a"), needs=BOTH)] == [[], ["a"]]
    assert seen == ["a"]


def test_each_sentence_ends_up_with_one_root(seen):
    assert run(given("a b c", "d e"))[0].heads == [0, 0, 0, 3, 3]


def test_an_annotator_that_cuts_the_words_otherwise_is_refused(seen):
    with pytest.raises(EaeError, match="roots did not keep to the words"):
        run(given("a b"), extra_words=1)


def test_only_sentences_all_in_capitals_are_lowered():
    words = given("THE ELN STRUCK .", "The ELN left .")
    assert calmed(words) == replace(words, forms=["the", "eln", "struck", ".", *words.forms[4:]])


def test_an_unknown_name_lists_the_valid_ones():
    with pytest.raises(UsageError, match=r"unknown annotator 'corenlp'.*spacy"):
        choose_annotator("corenlp", {})
