"""What every merger promises."""

from copy import deepcopy

import pytest
from hypothesis import given
from hypothesis import strategies as st

from eaecli.merge.strings import ExactMerger, FuzzyMerger, NoMerger

WORDS = st.sampled_from(["the", "Ana", "Vega", "vega", "AV", "'s", "of", "2", "-", "houses"])
TEXTS = st.lists(WORDS, min_size=1, max_size=3).map(" ".join) | st.text(min_size=1, max_size=5)


@pytest.mark.parametrize("name", ["none", "exact", "string", "tmm"])
@given(items=st.lists(st.tuples(TEXTS, st.floats(0, 1)), max_size=6))
def test_each_mention_is_in_exactly_one_entity(mentions, tmm, name, items):
    mergers = {"none": NoMerger(), "exact": ExactMerger(), "string": FuzzyMerger(), "tmm": tmm}
    found = mentions(*items)
    before = deepcopy(found)
    entities = mergers[name].merge(found)
    assert found == before
    scores = {argument.mention: argument.score for argument in found}
    merged = [mention for entity in entities for mention in entity.mentions]
    assert sorted(merged, key=lambda mention: mention.start) == list(scores)
    for entity in entities:
        assert entity.mentions == sorted(entity.mentions, key=lambda mention: mention.start)
        assert entity.score == max(scores[mention] for mention in entity.mentions)
