"""The bundled models and the owner's commands, on the real encoders."""

import json
import shutil
from dataclasses import replace
from importlib.util import module_from_spec, spec_from_file_location

import pytest

import eaecli
from eaecli.config import BUNDLED, Config, of_training, resolve
from eaecli.document import Argument
from eaecli.formats.reading import read_documents
from eaecli.metrics.evaluation import evaluate
from eaecli.model.encoders import transformer
from eaecli.model.encoders.pretrained import locate
from eaecli.model.folder import ModelFolder, bundled_models
from eaecli.options import resolved
from tests.conftest import ROOT

EXAMPLES = ROOT / "examples"


@pytest.fixture(scope="module")
def muc4():
    return eaecli.load("muc4", merge="tmm", device="cpu")


def text_of(name):
    return (EXAMPLES / "docs" / f"{name}.txt").read_text(encoding="utf-8")


def found(document):
    return [(a.role, a.text.lower()) for event in document.events for a in event.arguments]


def test_the_three_commands_run_as_typed(eae, linguistics, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(EXAMPLES, tmp_path / "examples"))
    train = eae("train", "--structures", "dep,context,gloss,coref", "--combiner", "gtn")
    assert train.status == 0 and "--model models/model-1" in train.out
    shipped = json.loads(eae("score", "pred.json", "gold.json", "--json").out)
    extract = eae("extract", "docs/*.txt", "--merge", "tmm")
    assert (extract.status, extract.err) == (0, "")
    (tmp_path / "examples" / "pred.json").write_text(extract.out, encoding="utf-8")
    score = eae("score", "pred.json", "gold.json", "--metric", "ceaf-tf", "--json")
    assert json.loads(score.out)["f1"] == pytest.approx(shipped["f1"], abs=3)
    assert shipped["f1"] > 70


@pytest.mark.parametrize("name", ["recipe", "weather"])
def test_nothing_is_found_where_nothing_happens(muc4, name):
    assert muc4.extract(text_of(name))[0].events == []


def test_the_last_paragraph_of_a_long_document_is_read(muc4):
    filler = (text_of("weather") + "\n\n" + text_of("recipe") + "\n\n") * 6
    ending = "Guerrillas kidnapped the mayor, Anton Belmar, from his home on Friday."
    [document] = muc4.extract(filler + ending)
    assert len(filler.split()) > 1500
    assert ("Victim", "anton belmar") in found(document)


def test_capitals_and_hard_wraps_change_nothing(muc4):
    text = text_of("kidnapping")
    plain, shouted = muc4.extract([text, text.upper().replace(" the ", "\r\nthe ")])
    assert found(plain) == found(shouted) != []


@pytest.mark.parametrize(
    ("names", "entities"),
    [
        (["Army of National Liberation", "ELN"], 1),
        (["houses", "vehicle"], 2),
        (["Maria Garcia", "Pedro Garcia"], 2),
        (["Maria Garcia", "Garcia", "Pedro Garcia"], 2),
    ],
)
def test_its_matcher_joins_aliases_and_keeps_others_apart(muc4, names, entities):
    mentions = [Argument("Role", n, 50 * i, 50 * i + len(n), 0.9) for i, n in enumerate(names)]
    assert len(muc4.merger.merge(mentions)) == entities


@pytest.mark.parametrize("name", bundled_models())
def test_each_is_small_and_is_what_its_committed_config_describes(name):
    size = sum(path.stat().st_size for path in (BUNDLED / name).iterdir())
    assert size < (25_000_000 if name == "muc4-fast" else 10_000_000)
    stored = ModelFolder.open(name).spec.config
    first = {"muc4-incidents": "muc4", "muc4-fast": "muc4-small"}.get(name)
    base = first and replace(resolve(file=EXAMPLES / f"{first}.toml"), **of_training(Config()))
    config = resolve(file=EXAMPLES / f"{name}.toml", base=base)
    options = {name: resolved(stage, name, config.options) for stage, name in config.components()}
    options["transformer"]["revision"] = stored.options["transformer"]["revision"]
    assert config.to_json() | {"options": options} == stored.to_json()


@pytest.mark.parametrize(
    ("name", "file", "least"),
    [
        ("muc4", "muc4/roles/dev.json", 61),
        ("muc4-fast", "muc4/roles/dev.json", 57),
        ("wikievents", "wikievents/dev.jsonl", 54),
    ],
)
def test_its_dev_score_is_the_recorded_one(data, name, file, least):
    model = eaecli.load(name, settings={"triggers": "given"})
    gold = list(read_documents([data / file]))
    f1 = evaluate(model.extract(gold), gold).f1
    assert f1 == pytest.approx(model.spec.training["dev"]["f1"], abs=1)
    assert f1 >= least


def test_incidents_get_their_types_and_their_own_arguments():
    both = (
        "Guerrillas kidnapped the mayor, Anton Belmar, from his home on Friday. "
        "In a separate incident, a car bomb destroyed the central bank in the capital."
    )
    texts = [both, *map(text_of, ["kidnapping", "harbour", "recipe"])]
    both, kidnapping, harbour, recipe = (
        [(event.type, {one.text for one in event.arguments}) for event in document.events]
        for document in eaecli.load("muc4-incidents").extract(texts)
    )
    assert both == [
        ("bombing", {"car bomb", "central bank"}),
        ("kidnapping", {"Guerrillas", "Anton Belmar"}),
    ]
    assert [kind for kind, _ in kidnapping] == ["kidnapping"]
    assert [kind for kind, arguments in harbour if "car bomb" in arguments] == ["bombing"]
    assert not recipe


def test_joined_reports_keep_each_argument_in_its_own_incident(corpus):
    spec = spec_from_file_location("join_reports", EXAMPLES / "join_reports.py")
    spec.loader.exec_module(script := module_from_spec(spec))
    pairs = [one for one in script.joined(corpus) if len(one.events) == 2]
    sources = {one.id: one for one in corpus}
    assert len(pairs) > 10
    for pair in pairs:
        for event, id in zip(pair.events, pair.id.split(), strict=False):
            [original] = sources[id].events
            labels = {(one.role, string) for one in original.arguments for string in one.strings}
            assert event.type == original.type and event.arguments
            assert all((one.role, one.text) in labels for one in event.arguments)
            assert all(one.text.lower() in pair.text.lower() for one in event.arguments)


def test_plain_text_gets_typed_events():
    [document] = eaecli.load("wikievents").extract("Police arrested Anton Belmar on Friday.")
    [event] = document.events
    assert (event.type, event.trigger.text) == ("Justice.ArrestJailDetain.Unspecified", "arrested")
    assert found(document) == [("Detainee", "anton belmar"), ("Jailer", "police")]


def test_models_describes_each_with_the_scores_of_the_manual(eae):
    listed = {one["name"]: one for one in json.loads(eae("models", "--json").out)}
    assert listed.keys() == bundled_models().keys()
    assert len(listed["wikievents"]["event_types"]) == 49
    results = (ROOT / "docs" / "results.md").read_text(encoding="utf-8")
    assert all(f"{f1:.2f}" in results for one in listed.values() for f1 in one["f1"].values())
    assert "PerpInd, PerpOrg" in eae("models").out


@pytest.mark.parametrize("name", bundled_models())
def test_training_finds_the_encoder_that_extraction_fetched(name, monkeypatch):
    config, asked = ModelFolder.open(name).spec.config, []
    source = config.encoder_parts[1]
    monkeypatch.setattr(transformer, "locate", lambda *both: asked.append(both) or locate(*both))
    transformer.Transformer("" if name == "muc4" else source, layers=1)
    assert asked == [(source, config.options["transformer"]["revision"])]
