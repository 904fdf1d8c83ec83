"""One small story in each layout. Written for these tests, and model-labelled."""

import json

from eaecli.formats.reading import read_documents

TEXT = "Rebels shot José Peña . He died ."
SENTENCES = [["Rebels", "shot", "José", "Peña", "."], ["He", "died", "."]]


def native(id="a"):
    victim = {"role": "victim", "text": "José Peña", "start": 12, "end": 21, "score": 0.5}
    victim["mentions"] = [{"text": "He", "start": 24, "end": 26}]
    trigger = {"text": "shot", "start": 7, "end": 11}
    event = {"type": "attack", "trigger": trigger, "arguments": [victim]}
    return {"id": id, "text": TEXT, "events": [event]}


def muc(id="a"):
    roles = {"PerpInd": [], "Victim": [[["José Peña", 12], ["He", 24]]]}
    return {"docid": id, "doctext": TEXT, "extracts": roles}


def rams(id="a"):
    return {
        "doc_key": id,
        "sentences": SENTENCES,
        "evt_triggers": [[1, 1, [["attack", 1.0]]]],
        "ent_spans": [[2, 3, [["evt001arg02victim", 1.0]]]],
        "gold_evt_links": [[[1, 1], [2, 3], "evt001arg02victim"]],
    }


def wikievents(id="a"):
    event = {"event_type": "attack", "trigger": {"start": 1, "end": 2}}
    return {
        "doc_id": id,
        "tokens": [token for sentence in SENTENCES for token in sentence],
        "sentences": [[[[token, 0, 0] for token in s], " ".join(s)] for s in SENTENCES],
        "entity_mentions": [{"id": "T1", "start": 2, "end": 4}, {"id": "T2", "start": 5, "end": 6}],
        "event_mentions": [event | {"arguments": [{"entity_id": "T1", "role": "victim"}]}],
    }


def bnb(id="a"):
    return {
        "doc_key": "story",
        "sentences": SENTENCES,
        "trigger": {"node_id": id, "span": [1, 1]},
        "arguments": {"victim": [{"span": [2, 3], "attribute": ""}]},
    }


LAYOUTS = [native, muc, rams, wikievents, bnb]


def lines(*records):
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def read(path, **keywords):
    return list(read_documents([path], **keywords))
