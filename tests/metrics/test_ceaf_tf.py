from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from eaecli.document import POOLED, Argument, Document, Event, Mention
from eaecli.metrics import Counts
from eaecli.metrics.ceaf_tf import normalise
from eaecli.metrics.evaluation import evaluate

ROLES = ("Target", "Victim")
NAMES = st.sampled_from("uvwx")


def event(kind=POOLED, **roles):
    """Each entity is a sequence of mentions."""
    arguments = [
        Argument(role, entity[0], mentions=[Mention(text) for text in entity])
        for role, entities in roles.items()
        for entity in entities
    ]
    return Event(kind, None, arguments)


def report_of(predicted, gold, templates=False):
    """With `templates`, a second document, without predictions, makes the gold one of templates."""
    other = [Document("other", "", [event("one"), event("two")])] * templates
    return evaluate([Document("d", "", predicted)], [Document("d", "", gold), *other])


def alignments(rows, columns):
    for targets in product([None, *range(columns)], repeat=rows):
        pairs = [(i, j) for i, j in enumerate(targets) if j is not None]
        if len({j for _, j in pairs}) == len(pairs):
            yield pairs


def fillers(most_mentions):
    entity = st.lists(NAMES, min_size=1, max_size=most_mentions, unique=True)
    return st.fixed_dictionaries({role: st.lists(entity, max_size=4) for role in ROLES})


def templates(kinds, most_mentions):
    return st.lists(st.tuples(st.sampled_from(kinds), fillers(most_mentions)), max_size=3)


@pytest.mark.parametrize(
    ("text", "normal"),
    [
        ("The  U.S. Embassy", "us embassy"),
        ("a car-bomb,\nan anthem", "carbomb anthem"),
        ("T.H.E theatre", "theatre"),
        ("“Él”", "“él”"),
        ("Pen\u0303a", "peña"),
    ],
)
def test_normalisation(text, normal):
    assert normalise(text) == normal


@given(fillers(1), fillers(3))
def test_role_fillers_equal_trying_every_alignment(predicted, gold):
    report = report_of([event(**predicted)], [event(**gold)])
    assert report.variant == "role fillers"
    for role in ROLES:
        found, wanted = predicted[role], gold[role]
        right = max(
            sum(found[i][0] in wanted[j] for i, j in pairs)
            for pairs in alignments(len(found), len(wanted))
        )
        assert report.roles.get(role, Counts()) == Counts(right, len(found), right, len(wanted))


@settings(max_examples=100)
@given(templates(["attack", "bombing"], 1), templates(["attack", "attack / bombing", "arson"], 3))
def test_templates_equal_trying_every_alignment(predicted, gold):
    events = [[event(kind, **roles) for kind, roles in side] for side in (predicted, gold)]
    total = sum(report_of(*events, templates=True).documents["d"].values(), Counts())
    gold = [template for i, template in enumerate(gold) if template not in gold[:i]]

    def right_slots(i, j):
        (kind, found), (kinds, wanted) = predicted[i], gold[j]
        if kind not in kinds:
            return 0
        precise = sum(any(p[0] in g for g in wanted[r]) for r in ROLES for p in found[r])
        recalled = sum(any(p[0] in g for p in found[r]) for r in ROLES for g in wanted[r])
        return 1 + precise + 1 + recalled

    def slots(side):
        return sum(1 + sum(map(len, roles.values())) for _, roles in side)

    assert (total.predicted, total.gold) == (slots(predicted), slots(gold))
    assert total.precise + total.recalled == max(
        sum(right_slots(*pair) for pair in pairs) for pairs in alignments(len(predicted), len(gold))
    )


def test_in_a_template_two_mentions_of_one_entity_are_both_precise():
    report = report_of(
        [event("raid", Victim=["u", "v"])], [event("raid", Victim=["uv", "w"])], True
    )
    assert report.roles["Victim"] == Counts(precise=2, predicted=2, recalled=1, gold=2)


def test_twenty_templates_against_twenty():
    gold = [event("attack", Victim=[[f"v{i}"]], Target=[["bank"]]) for i in range(20)]
    report = report_of(gold[::-1], gold)
    assert (report.variant, report.f1) == ("templates", 100)


def test_a_prediction_is_scored_by_its_own_text_alone():
    gold = [event(Victim=["u"])]
    assert report_of([event(Victim=["uv"])], gold).f1 == 100
    assert report_of([event(Victim=["vu"])], gold).f1 == 0


def test_all_mentions_can_be_required():
    predicted = [Document("d", "", [event(Victim=["uv", "wx"])])]
    gold = [Document("d", "", [event(Victim=["vyu", "w"])])]
    assert "all_mentions=true" in evaluate(predicted, gold).warnings[0]
    strict = evaluate(predicted, gold, options={"ceaf-tf": {"all_mentions": True}})
    assert (strict.f1, strict.warnings) == (50, [])


def test_pooled_predictions_pool_the_gold_templates():
    gold = [event("attack", Victim=["u", "v"]), event("arson", Victim=["u"])]
    report = report_of([event(Victim=["u", "v"])], gold)
    assert (report.variant, report.f1) == ("role fillers", 100)
    assert "pooled" in report.warnings[0]


def test_gold_role_fillers_pool_the_predicted_templates():
    predicted = [event("attack", Victim=["u", "v"]), event("arson", Victim=["u"])]
    report = report_of(predicted, [event(Victim=["u", "v"])])
    assert (report.variant, report.f1) == ("role fillers", 100)
    assert "pooled" in report.warnings[0]
