"""The readers on the data sets themselves. The counts are their publishers'."""

import json

import pytest

from eaecli.formats.reading import read_predictions
from eaecli.formats.schema import read_schema
from eaecli.formats.writing import write_documents
from tests.formats.samples import read


def records(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def arguments(document):
    return [argument for event in document.events for argument in event.arguments]


@pytest.mark.parametrize(
    ("name", "count"),
    [
        ("muc4/roles/dev.json", 200),
        ("muc4/templates/dev.json", 200),
        ("rams/reduced/dev.jsonlines", 198),
        ("wikievents/dev.jsonl", 20),
        ("bnb/dev_bleached.json", 124),
    ],
)
def test_offsets_are_true_and_our_layout_loses_nothing(data, tmp_path, name, count):
    documents = read(data / name)
    assert len({document.id for document in documents}) == len(documents) == count
    mentions = [(d.text, m) for d in documents for a in arguments(d) for m in a.mentions]
    assert mentions
    assert all(text[m.start : m.end] == m.text for text, m in mentions)
    write_documents(documents, tmp_path / "ours.jsonl")
    assert read(tmp_path / "ours.jsonl") == documents


def test_muc4(data):
    documents = read(data / "muc4/roles/train.json")
    assert (len(documents), sum(not document.events for document in documents)) == (1300, 628)


def test_rams_predictions_go_round(data, tmp_path):
    gold = read(data / "rams/reduced/dev.jsonlines")
    write_documents(gold, path := tmp_path / "pred.jsonlines")
    for ours, theirs in zip(
        records(path), records(data / "rams/reduced/dev.jsonlines"), strict=True
    ):
        [[trigger, *links]] = ours["predictions"]
        assert (ours["doc_key"], trigger) == (theirs["doc_key"], theirs["evt_triggers"][0][:2])
        assert links == [[*span, role[11:], 1.0] for _, span, role in theirs["gold_evt_links"]]
    for found, wanted in zip(read_predictions(path, gold), gold, strict=True):
        assert [a.mention for a in arguments(found)] == [a.mention for a in arguments(wanted)]


def test_wikievents(data):
    path = data / "wikievents/dev.jsonl"
    ours = [argument for document in read(path) for argument in arguments(document)]
    theirs = [a for r in records(path) for event in r["event_mentions"] for a in event["arguments"]]
    assert [(a.role, "".join(a.text.split())) for a in ours] == [
        (a["role"], "".join(a["text"].split())) for a in theirs
    ]
    assert any(len(argument.mentions) > 1 for argument in ours)


def test_schemas(data):
    rams = read_schema(data / "rams/event_role_multiplicities.txt")
    assert (len(rams), len({role for roles in rams.values() for role in roles})) == (139, 65)
    kairos = read_schema(data / "wikievents/event_role_KAIROS.json")
    assert kairos["Life.Die.Unspecified"]["Victim"] is None
