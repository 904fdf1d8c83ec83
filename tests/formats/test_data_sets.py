"""What is particular to each data set's layout."""

import json

import pytest

from eaecli.document import Argument, Document, Event, Mention
from eaecli.errors import EaeError, UsageError
from eaecli.formats.rams import to_prediction
from eaecli.formats.reading import read_predictions
from tests.formats.samples import TEXT, bnb, lines, muc, native, rams, read, wikievents

JOSE, HE = Mention("José Peña", 12, 21), Mention("He", 24, 26)
CLUSTERS = lines({"doc_key": "a", "clusters": [["T2", "T1", "T9"]]})


def argument_of(documents):
    return documents[0].events[0].arguments[0]


def test_muc_keeps_an_entitys_mentions_and_drops_a_false_offset(write):
    record = muc() | {"extracts": {"Victim": [[["José Peña", 12], ["He", 3]]]}}
    assert argument_of(read(write("f.json", lines(record)))).mentions == [JOSE, Mention("He")]


def test_muc_without_its_text_is_still_recognised(write):
    with pytest.raises(EaeError, match="doctext is missing"):
        read(write("f.json", lines({"docid": "a", "extracts": {}})))


def test_muc_templates_are_events(write):
    templates = [{"incident_type": "attack", "Victim": [[["He", 24]]]}, {"incident_type": "arson"}]
    [document] = read(write("f.json", lines(muc() | {"templates": templates})))
    assert document.events == [
        Event("attack", None, [Argument("Victim", "He", 24, 26)]),
        Event("arson"),
    ]


def test_grits_predictions_get_their_ids_back_and_their_gold_is_ignored(write):
    entry = {"pred_extracts": {"Victim": [["he"]]}, "gold_extracts": {"Victim": [["peña"]]}}
    documents = read(write("f.json", json.dumps(dict.fromkeys(["30007", "10001", "own"], entry))))
    assert [document.id for document in documents] == ["TST3-MUC4-0007", "TST1-MUC3-0001", "own"]
    assert documents[0].events[0].arguments == [Argument("Victim", "he")]


@pytest.mark.parametrize(
    ("link", "message"),
    [
        ([[1, 1], [7, 8], "victim"], r"\[0\]\[1\] is not a span of the document's 8 tokens"),
        ([[1, 1], [3, 2], "victim"], r"\[0\]\[1\] is not a span"),
        ([[6, 6], [2, 3], "victim"], r"\[0\]\[0\] is not among evt_triggers"),
    ],
)
def test_rams_refuses_a_wrong_link(write, link, message):
    with pytest.raises(EaeError, match=f"f.json:1: gold_evt_links{message}"):
        read(write("f.json", lines(rams() | {"gold_evt_links": [link]})))


def test_rams_predictions_take_the_golds_tokens_and_type(write):
    gold = read(write("gold.json", lines(rams())))
    record = {"doc_key": "a", "predictions": [[[1, 1], [2, 3, "victim", 0.25]]]}
    [document] = read_predictions(write("f.json", lines(record)), gold)
    victim = Argument("victim", "José Peña", 12, 21, 0.25)
    assert document.events == [Event("attack", Mention("shot", 7, 11), [victim])]
    assert to_prediction(document) == record


@pytest.mark.parametrize(
    "record",
    [
        {"doc_key": "a", "predictions": [[[1, 1], [3, 2, "victim", 1]]]},
        rams() | {"gold_evt_links": [[[1, 1], [3, 2], "victim"]]},
    ],
)
def test_a_predicted_span_that_ends_before_it_starts_is_empty(write, record):
    gold = read(write("gold.json", lines(rams())))
    found = read_predictions(write("f.json", lines(record)), gold)
    assert argument_of(found).mention == Mention("", 17, 17)


def test_rams_predictions_need_tokens(write):
    gold = read(write("gold.json", lines(native())))
    with pytest.raises(EaeError, match="no tokens of its own"):
        read_predictions(write("f.json", lines({"doc_key": "a", "predictions": []})), gold)
    with pytest.raises(EaeError, match="needs a data set's own tokens"):
        to_prediction(Document("a", TEXT, [Event("attack", HE)]))


def test_wikievents_finds_its_clusters(write):
    write("dev.jsonl", lines(wikievents()))
    assert argument_of(read("dev.jsonl")).mentions == [JOSE]
    options = {"wikievents": {"coref": write("other.jsonl", CLUSTERS)}}
    assert argument_of(read("dev.jsonl", options=options)).mentions == [JOSE, HE]
    write("coref/dev.jsonlines", CLUSTERS)
    assert argument_of(read("dev.jsonl")).mentions == [JOSE, HE]
    with pytest.raises(UsageError, match="absent: no such file"):
        read("dev.jsonl", options={"wikievents": {"coref": "absent"}})


@pytest.mark.parametrize(
    ("change", "message"),
    [({"entity_mentions": []}, "'T1' is not among"), ({"tokens": ["one"]}, "hold 8 tokens, not 1")],
)
def test_wikievents_refuses_a_record_that_contradicts_itself(write, change, message):
    with pytest.raises(EaeError, match=f"f.jsonl:1: .*{message}"):
        read(write("f.jsonl", lines(wikievents() | change)))


def test_bnb_types_an_event_by_its_predicate(write):
    [document] = read(write("f.json", lines(bnb())))
    assert (document.events[0].type, list(map(len, document.sentences))) == ("shot", [5, 3])
