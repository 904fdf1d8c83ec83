"""Sound trees, head words and chunk candidates."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from eaecli.annotate.chunks import chunks
from eaecli.annotate.trees import rooted
from tests.annotate.samples import parsed, spelled

SPACY = (
    "Gunmen/NOUN/1/nsubj hit/VERB/1/ROOT the/DET/4/det town/NOUN/4/compound hall/NOUN/1/dobj "
    "of/ADP/4/prep San/PROPN/7/compound Luis/PROPN/5/pobj ./PUNCT/1/punct"
)
UNIVERSAL = (
    "Gunmen/NOUN/1/nsubj hit/VERB/1/root the/DET/4/det town/NOUN/4/compound hall/NOUN/1/obj "
    "of/ADP/6/case San/PROPN/4/nmod Luis/PROPN/6/flat ./PUNCT/1/punct"
)


@given(st.lists(st.integers(-1, 9), min_size=9, max_size=9))
def test_any_heads_become_one_tree_for_each_sentence(heads):
    sentences = [(0, 4), (4, 5), (5, 9)]
    mended = rooted(heads, sentences)
    for start, end in sentences:
        words = set(range(start, end))
        for _ in range(start, end):
            words = {mended[word] for word in words}
            assert all(start <= word < end for word in words)
        assert len(words) == 1
    assert rooted(mended, sentences) == mended


def test_a_true_root_stays_and_a_cycle_hangs_from_it():
    assert rooted([1, 0, 2, 2, 4], [(0, 5)]) == [2, 0, 2, 2, 2]


@pytest.mark.parametrize(
    ("span", "head"), [((2, 8), 4), ((0, 9), 1), ((2, 4), 3), ((4, 7), 4), ((7, 9), 7)]
)
def test_a_head_word_is_nearest_the_root_and_no_punctuation(span, head):
    assert parsed(SPACY)[1].head_of(span) == head


@pytest.mark.parametrize(("sentence", "own"), [(SPACY, set()), (UNIVERSAL, {"of San Luis"})])
def test_chunks_in_either_scheme(sentence, own):
    words, parse = parsed(sentence)
    spans = chunks(words, parse)
    assert spans == sorted(set(spans))
    phrases = {"Gunmen", "the town hall", "town hall", "hall", "town", "San Luis", "Luis"}
    singles = {"San"} if sentence == SPACY else set()  # Where it heads the name, it is no phrase.
    assert set(spelled(words, spans)) == phrases | singles | own | {"the town hall of San Luis"}


def test_an_entity_and_its_suffixes_are_chunks_whatever_their_tags():
    words, parse = parsed(
        "Go/VERB/0/ROOT Shining/VERB/0/dep On/ADP/1/prt", entities=[(1, 3, "ORG")]
    )
    assert spelled(words, chunks(words, parse)) == ["Shining On", "On"]
