"""The labels of the bundled corpus and of the examples agree with their texts."""

import json
from importlib.resources import files
from pathlib import Path

from eaecli.document import Document
from eaecli.words import words_of

EXAMPLES = Path(__file__).parent.parent / "examples"
GOLD = json.loads((EXAMPLES / "gold.json").read_bytes())
LINES = (files("eaecli") / "bundled" / "corpus.jsonl").read_bytes().splitlines()
CORPUS = [json.loads(line) for line in LINES]


def arguments_of(document):
    return [argument for event in document["events"] for argument in event["arguments"]]


def span_of(mention):
    return mention["start"], mention["end"]


def test_corpus_offsets_give_their_text_in_whole_words():
    for document in CORPUS:
        words = words_of(Document(document["id"], document["text"]))
        arguments = arguments_of(document)
        triggers = [event["trigger"] for event in document["events"]]
        mentions = [mention for argument in arguments for mention in argument["mentions"]]
        for mention in triggers + arguments + mentions + document["candidates"]:
            start, end = span_of(mention)
            assert document["text"][start:end] == mention["text"]
            assert words.characters(words.covering(start, end)) == (start, end)


def test_corpus_candidates_are_the_arguments_and_some_other_phrases():
    for document in CORPUS:
        candidates = [span_of(candidate) for candidate in document["candidates"]]
        arguments = arguments_of(document)
        mentions = {span_of(mention) for argument in arguments for mention in argument["mentions"]}
        assert candidates == sorted(set(candidates))
        assert set(candidates) & mentions == set(map(span_of, arguments))
        assert set(candidates) - mentions


def test_gold_holds_the_example_files():
    texts = {path.stem: path.read_text("utf-8") for path in (EXAMPLES / "docs").glob("*.txt")}
    assert {document["id"]: document["text"] for document in GOLD} == texts


def test_each_gold_mention_occurs_in_its_text():
    for document in GOLD:
        for argument in arguments_of(document):
            for mention in [argument, *argument.get("mentions", [])]:
                assert mention["text"] in document["text"]


def test_ids_are_distinct_and_roles_are_those_of_muc4():
    for documents in CORPUS, GOLD:
        assert len({document["id"] for document in documents}) == len(documents)
        roles = {argument["role"] for document in documents for argument in arguments_of(document)}
        assert roles == {"PerpInd", "PerpOrg", "Target", "Victim", "Weapon"}
