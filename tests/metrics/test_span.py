import pytest

from eaecli.document import Argument, Document, Event, Mention
from eaecli.errors import EaeError
from eaecli.metrics import Counts
from eaecli.metrics.evaluation import evaluate

TEXT = "Ann woke. She left. Bo ate. Cy met Di. Ed slept."


def at(word):
    return Mention(word, TEXT.index(word), TEXT.index(word) + len(word))


def document(*arguments, trigger="met", text=TEXT):
    """Each argument is a role, its word, and then the words of its other mentions."""
    filled = [
        Argument(role, word, at(word).start, at(word).end, mentions=[at(w) for w in others])
        for role, word, *others in map(str.split, arguments)
    ]
    return Document("d", text, [Event("meet", trigger and at(trigger), filled)])


def report_of(predicted, gold):
    return evaluate([predicted], [gold], "span", extras=True)


def test_arguments_are_multisets():
    report = report_of(document("a Cy", "a Cy", "a Cy", "b Di"), document("a Cy", "a Cy", "a Di"))
    assert report.roles == {"a": Counts(2, 3, 2, 3), "b": Counts(0, 1, 0, 0)}
    assert report.extras["relaxed"] == {"identification": Counts(3, 4, 3, 3)}


def test_the_trigger_must_match():
    assert report_of(document("a Cy", trigger="ate"), document("a Cy")).total == Counts(0, 1, 0, 1)


def test_coreference_credits_a_cluster_once():
    report = report_of(document("a She", "a She", "b Ann"), document("a Ann She", "b Di"))
    assert report.f1 == 0
    assert report.extras["relaxed"]["coreference"] == Counts(1, 3, 1, 2)


def test_distance_counts_sentences_from_the_trigger():
    report = report_of(document("a Cy", "a Bo", "a Ed"), document("a Ed", "a Ann", "a Cy", "a Di"))
    assert list(report.extras["distance"].items()) == [
        ("<=-3", Counts(0, 0, 0, 1)),
        ("-1", Counts(0, 1, 0, 0)),
        ("0", Counts(1, 1, 1, 2)),
        ("1", Counts(1, 1, 1, 1)),
    ]


def test_distance_follows_the_golds_own_sentences():
    gold = document("a Ann")
    gold.sentences = [[(0, 3)], [(4, len(TEXT))]]
    assert list(report_of(document("a Ann"), gold).extras["distance"]) == ["-1"]


def test_events_without_triggers_have_no_distances():
    report = report_of(document("a Cy", trigger=None), document("a Cy", "a Di", trigger=None))
    assert report.total == Counts(1, 1, 1, 2)
    assert "distance" not in report.extras


def test_triggers_on_one_side_only_are_refused():
    with pytest.raises(EaeError, match="the predicted events have none"):
        report_of(document("a Cy", trigger=None), document("a Cy"))
    with pytest.raises(EaeError, match="the gold events have none"):
        report_of(document("a Cy"), document("a Cy", trigger=None))


def test_gold_without_offsets_is_refused():
    gold = Document("d", TEXT, [Event(arguments=[Argument("a", "Cy")])], source="gold.json:4")
    with pytest.raises(EaeError, match=r"gold\.json:4: .*needs offsets.*'Cy'"):
        report_of(document("a Cy", trigger=None), gold)


def test_another_text_is_reported():
    assert not report_of(document("a Cy", text=TEXT + "\n"), document("a Cy")).warnings
    (warning,) = report_of(document("a Cy", text=" " + TEXT), document("a Cy")).warnings
    assert "text differs" in warning
