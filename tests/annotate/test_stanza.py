"""The Stanza annotator, on Stanza's real pipeline, tokenizer and documents, without its weights.

Fixed answers stand in for the neural networks.
"""

import json
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import Mock

import pytest
import stanza
import torch
from stanza.pipeline.coref_processor import CorefProcessor
from stanza.pipeline.registry import NAME_TO_PROCESSOR_CLASS
from stanza.resources import common

from eaecli.annotate.annotations import Annotations
from eaecli.annotate.pipeline import annotate, choose_annotator
from eaecli.annotate.spacy import SpacyAnnotator
from eaecli.annotate.stanza import StanzaAnnotator
from eaecli.errors import EaeError
from tests.annotate.samples import BOTH, PARSE_ONLY, given

WORDS = given("Ana Ruiz didn't", "She saw Lima .")
ANSWERS = {
    "upos": ["PROPN", "PROPN", "VERB", "PRON", "VERB", "PROPN", "PUNCT"],
    "lemma": ["Ana", "Ruiz", None, "she", "see", "Lima", "."],
    "head": [3, 1, 0, 2, 0, 2, 2],
    "deprel": ["nsubj", "flat", "root", "nsubj", "root", "obj", "punct"],
}
NAMES = ["B-PERSON", "E-PERSON", "O", "O", "O", "S-GPE", "O"]
NEURAL = {"stanza": {"neural_coreference": True}}


class Answers:
    """In place of the tagger, lemmatiser, parser and entity recogniser."""

    def __init__(self, config, pipeline, device):
        pass

    def process(self, document):
        document.set(list(ANSWERS), list(zip(*ANSWERS.values(), strict=True)))
        document.set(["ner"], NAMES, to_token=True)
        document.build_ents()
        return document


class Coreference(CorefProcessor):
    """Stanza's own processor, over a model that also finds a lone mention and a dropped pronoun."""

    def __init__(self, config, pipeline, device):
        self._use_zeros = config.get("use_zeros", True)
        self._model = Mock()
        self._model.run.return_value = SimpleNamespace(
            span_clusters=[[(0, 2), (3, 4), (5, 7)], [(4, 5)]],
            word_clusters=[[0, 3, 5], [4]],
            zero_scores=torch.tensor([-1.0, 1, -1, -1]),
        )


def fetch(lang, *, processors, **_):
    """Lay out Stanza's folder as `stanza.download` does, with empty files for weights."""
    folder = Path(common.DEFAULT_MODEL_DIR)
    kinds = ["tokenize", "mwt", "pos", "lemma", "depparse", "ner"]
    resources = {kind: {"web": {"md5": kind}} for kind in [*kinds, "coref", "pretrain"]}
    resources["pos"]["web"]["dependencies"] = [{"model": "pretrain", "package": "web"}]
    default = dict.fromkeys(kinds, "web") | {"optional": {"coref": "web"}}
    for kind in [*processors.split(","), "pretrain"]:
        (folder / lang / kind).mkdir(parents=True, exist_ok=True)
        (folder / lang / kind / "web.pt").touch()
    listing = {lang: resources | {"packages": {"default": default}}}
    (folder / "resources.json").write_text(json.dumps(listing))
    return folder


@pytest.fixture(autouse=True)
def download(monkeypatch):
    monkeypatch.setattr(stanza, "download", Mock(side_effect=fetch))
    return stanza.download


@pytest.fixture
def folder(monkeypatch):
    for name in "pos", "lemma", "depparse", "ner":
        monkeypatch.setitem(NAME_TO_PROCESSOR_CLASS, name, Answers)
    monkeypatch.setitem(NAME_TO_PROCESSOR_CLASS, "coref", Coreference)
    monkeypatch.setattr("eaecli.annotate.stanza.find_spec", lambda name: True)  # peft
    return fetch("en", processors="tokenize,pos,lemma,depparse,ner,coref")


@pytest.fixture
def no_spacy(monkeypatch):
    monkeypatch.setattr(SpacyAnnotator, "missing", lambda self: "get it")


def test_its_ids_become_indices_over_all_the_given_words(folder):
    assert list(StanzaAnnotator(PARSE_ONLY)([WORDS])) == [
        Annotations(
            heads=[2, 0, 2, 4, 4, 4, 4],
            relations=ANSWERS["deprel"],
            tags=ANSWERS["upos"],
            lemmas=["Ana", "Ruiz", "didn't", "she", "see", "Lima", "."],
            entities=[(0, 2, "PERSON"), (5, 6, "GPE")],
        )
    ]


def test_coreference_is_by_rules_unless_the_neural_model_is_asked_for(folder):
    def chains(needs, options):
        return annotate([WORDS], "stanza", needs, options)[0].chains

    assert chains(PARSE_ONLY, NEURAL) == []
    assert chains(BOTH, {}) == [[(0, 2), (3, 4)]]
    assert chains(BOTH, NEURAL) == chains(BOTH, NEURAL) == [[(0, 2), (3, 4), (5, 7)]]


def test_a_new_release_of_a_model_changes_the_cache_key(folder):
    before, listing = StanzaAnnotator(BOTH).identity(), folder / "resources.json"
    listing.write_text(listing.read_text().replace('"md5": "depparse"', '"md5": "new"'))
    assert StanzaAnnotator(BOTH).identity() != before


@pytest.mark.parametrize("lost", ["resources.json", "en/ner/web.pt", "en/pretrain/web.pt"])
def test_a_missing_file_names_the_command(lost, folder, download):
    (folder / lost).unlink()
    with pytest.raises(EaeError, match=r'run: python -c "import stanza; stanza\.download') as error:
        choose_annotator("stanza", {})
    download.assert_not_called()
    exec(str(error.value).split('"')[1])
    assert choose_annotator("stanza", {}) == "stanza"


def test_neural_coreference_needs_peft(folder, monkeypatch):
    monkeypatch.setattr("eaecli.annotate.stanza.find_spec", lambda name: None)
    assert choose_annotator("stanza", {}) == "stanza"
    with pytest.raises(EaeError, match=r"run: pip install peft && .*,coref"):
        choose_annotator("stanza", NEURAL)


def test_damaged_weights_name_the_command():
    fetch("en", processors="tokenize,pos,lemma,depparse,ner")
    with pytest.raises(EaeError, match=r"(?s)cannot load Stanza's models.*stanza\.download"):
        annotate([WORDS], "stanza", PARSE_ONLY, {})


def test_auto_prefers_spacy_and_says_so(spacy_model, folder, caplog):
    caplog.set_level("INFO", "eaecli")
    assert choose_annotator("auto", {}) == "spacy"
    assert "Annotator: spacy" in caplog.messages


def test_auto_follows_the_options_that_are_set(spacy_model, folder):
    assert choose_annotator("auto", NEURAL) == "stanza"
    assert choose_annotator("auto", {"stanza": {"neural_coreference": False}}) == "spacy"


def test_auto_downloads_stanzas_models_once_if_there_are_none(no_spacy, download):
    assert choose_annotator("auto", {}) == choose_annotator("auto", {}) == "stanza"
    download.assert_called_once()


def test_a_failed_download_names_the_command(no_spacy, download):
    download.side_effect = ConnectionError
    with pytest.raises(EaeError, match=r"cannot download .*run: python -c .*stanza\.download"):
        choose_annotator("auto", {})
