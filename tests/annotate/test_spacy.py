"""The spaCy annotator, on the real model."""

from unittest.mock import Mock

import pytest

from eaecli.annotate.pipeline import annotate
from eaecli.annotate.spacy import SpacyAnnotator
from eaecli.errors import EaeError, UsageError
from tests.annotate.samples import BOTH, PARSE_ONLY, given, spelled

pytestmark = pytest.mark.usefixtures("spacy_model")


def test_it_tags_parses_and_finds_names():
    words = given("Rebels bombed the bridge in Peru .")
    [parse] = annotate([words], "spacy", PARSE_ONLY, {})
    assert parse.heads[:4] == [1, 1, 3, 1]
    assert parse.relations[:4] == ["nsubj", "ROOT", "det", "dobj"]
    assert parse.tags[:4] == ["NOUN", "VERB", "DET", "NOUN"]
    assert parse.lemmas[:2] == ["rebel", "bomb"]
    assert parse.entities == [(5, 6, "GPE")]


def test_it_keeps_to_tokens_and_sentences_that_it_would_cut_otherwise():
    words = given("They didn't see the", "well-known mayor . He left . She stayed .")
    [parse] = SpacyAnnotator(PARSE_ONLY)([words])  # Before the pipeline mends any tree.
    assert len(parse.heads) == len(words) == 13
    assert [words.sentence_of[head] for head in parse.heads] == words.sentence_of
    assert [words.sentence_of[i] for i, head in enumerate(parse.heads) if head == i] == [0, 1]


def test_a_sentence_in_capitals_is_parsed_as_in_lower_case():
    text = "the rebels attacked a police station ."
    loud, quiet = annotate([given(text.upper()), given(text)], "spacy", PARSE_ONLY, {}, cache=False)
    assert loud == quiet


def test_the_rules_resolve_its_parses_on_request():
    words = given("The mayor , Ana Ruiz , said that she saw the red car .", "The car burned .")
    [parse] = annotate([words], "spacy", BOTH, {})
    assert [spelled(words, chain) for chain in parse.chains] == [
        ["The mayor", "Ana Ruiz", "she"],
        ["the red car", "The car"],
    ]
    assert annotate([words], "spacy", PARSE_ONLY, {})[0].chains == []


def test_two_jobs_equal_one():
    texts = [given(f"Rebels {'very ' * i}quickly took {i} towns in Peru .") for i in range(20)]
    one, two = (annotate(texts, "spacy", BOTH, {}, jobs=jobs, cache=False) for jobs in (1, 2))
    assert one == two
    assert [len(parse.heads) for parse in two] == list(map(len, texts))


def test_a_cached_parse_is_the_same_and_runs_no_model(monkeypatch):
    texts = [given("Ana Ruiz left Peru .", "She came back .")]
    first = annotate(texts, "spacy", BOTH, {})
    monkeypatch.setattr(SpacyAnnotator, "__call__", Mock(side_effect=AssertionError))
    assert first[0].entities and first[0].chains
    assert annotate(texts, "spacy", BOTH, {}) == first


def test_a_folder_is_known_by_its_content(tmp_path):
    (tmp_path / "config.cfg").write_text("one")
    annotator = SpacyAnnotator(PARSE_ONLY, model=str(tmp_path))
    before = annotator.identity()
    (tmp_path / "config.cfg").write_text("two")
    assert annotator.identity() != before


def test_a_pipeline_without_a_parser_is_refused(tmp_path):
    import spacy

    spacy.blank("en").to_disk(tmp_path / "blank")
    with pytest.raises(EaeError, match="does not both tag and parse"):
        annotate([given("a b")], "spacy", PARSE_ONLY, {"spacy": {"model": str(tmp_path / "blank")}})


def test_a_damaged_pipeline_is_named(tmp_path):
    (tmp_path / "config.cfg").write_text("[")
    with pytest.raises(EaeError, match="cannot load the spaCy pipeline"):
        annotate([given("a b")], "spacy", PARSE_ONLY, {"spacy": {"model": str(tmp_path)}})


@pytest.mark.parametrize(
    ("model", "error", "message"),
    [
        ("en_absent_sm", EaeError, "run: python -m spacy download en_absent_sm$"),
        ("no/such/folder", EaeError, "no/such/folder: not the folder of a spaCy pipeline"),
        (" ", UsageError, "spacy.model must name"),
    ],
)
def test_a_missing_model_is_explained(model, error, message):
    with pytest.raises(error, match=message):
        annotate([given("a")], "spacy", PARSE_ONLY, {"spacy": {"model": model}})


def test_without_spacy_the_command_installs_it_too(monkeypatch):
    monkeypatch.setattr("eaecli.annotate.spacy.find_spec", lambda name: None)
    with pytest.raises(EaeError, match=r"pip install 'spacy.*' && python -m spacy download"):
        annotate([given("a")], "spacy", PARSE_ONLY, {})
