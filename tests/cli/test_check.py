"""`eae data check`."""

import json
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def split(name, *documents):
    Path(name).write_text("".join(json.dumps(document) + "\n" for document in documents))
    return name


def document(id, text, *arguments):
    events = [{"type": "recall", "arguments": arguments}] if arguments else []
    return {"id": id, "text": text, "events": events}


def product(text, **keys):
    return {"role": "Product", "text": text} | keys


def problems(eae, *paths):
    result = eae("data", "check", *paths, "--json")
    assert result.status == 1
    return [(one["kind"], one["message"]) for one in json.loads(result.out)["problems"]]


def test_sound_splits_are_counted(eae):
    both = document("a", "Red\nkettles, lamps", product("red kettles"), product("lamps"))
    paths = split("train.jsonl", both, document("b", "Calm")), split("dev.jsonl", document(3, "x"))
    result = eae("data", "check", *paths, "--json")
    train, dev = json.loads(result.out)["splits"]
    assert (result.status, dev["roles"]) == (0, {})
    counts = {"documents": 2, "without_arguments": 1, "roles": {"Product": 2}}
    assert train == {"name": "train.jsonl", "types": {"recall": 1}} | counts
    table = eae("data", "check", *paths).out
    assert "│Product│2│0│" in table.replace(" ", "") and table.endswith("No problems.\n")


def test_each_mention_that_is_not_in_its_text_is_named(eae):
    typed = document("a", "Kettles", product("Kettles", mentions=["urns"]), product("Kettle"))
    shifted = document("b", "Lamps", product("Lamps", start=1, end=5))
    unreadable, *missing = problems(eae, split("f.jsonl", typed, shifted))
    assert unreadable[0] == "unreadable" and unreadable[1].startswith("f.jsonl:2: ")
    where = "f.jsonl:1: document 'a': Product"
    assert missing == [
        ("missing-mention", f"{where} 'urns' is not in the text"),
        ("missing-mention", f"{where} 'Kettle' is not in the text as whole words"),
    ]


def test_repeated_ids_and_shared_documents_are_named(eae):
    train = split("t.jsonl", document("a", "One two"), document("b", "Two"), document("a", "Six"))
    dev = split("d.jsonl", document("c", "ONE\ntwo"), document("b", "Two"), document("a", "Ten"))
    shared = "is also in another split, as"
    assert problems(eae, train, dev) == [
        ("repeated-id", "t.jsonl:3: document 'a' has the same id as t.jsonl:1"),
        ("shared-document", f"d.jsonl:1: document 'c' {shared} t.jsonl:1: document 'a'"),
        ("shared-document", f"d.jsonl:2: document 'b' {shared} t.jsonl:2: document 'b'"),
        ("repeated-id", "d.jsonl:3: document 'a' has the same id as t.jsonl:1"),
    ]


def test_a_split_without_documents_is_a_problem(eae):
    found = problems(eae, "absent.json", split("empty.json"))
    assert [kind for kind, _ in found] == ["unreadable", "unreadable"]


def test_users_text_stays_text(eae):
    path = split("f.jsonl", document("a", "x", {"role": "[red]\x1b[2J", "text": "y"}))
    out = eae("data", "check", path).out
    assert "\x1b" not in out and out.count(r"[red]\x1b[2J") == 2


def test_it_does_not_import_torch():
    path = split("f.jsonl", document("a", "Lamps", product("Lamps")))
    command = [sys.executable, "-X", "importtime", "-m", "eaecli", "data", "check", path]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    modules = {line.rpartition("|")[2].strip() for line in imports.splitlines()}
    assert "eaecli.workflows.check" in modules and "torch" not in modules
