import pytest

from eaecli.document import Argument, Document, Event, Mention
from eaecli.errors import EaeError
from eaecli.metrics import Counts
from eaecli.metrics.evaluation import evaluate, suited_metric


def document(name, role="Victim", trigger=None):
    return Document(name, "Ann fell", [Event(trigger=trigger, arguments=[Argument(role, "Ann")])])


def test_triggers_choose_the_metric():
    assert suited_metric([document("a")]) == "ceaf-tf"
    assert suited_metric([document("a"), document("b", trigger=Mention("fell", 4, 8))]) == "span"


def test_mismatches_are_counted_and_reported_but_not_logged(caplog):
    predictions = [document("stray"), document("b", role="victim"), document("a")]
    report = evaluate(predictions, [document(name) for name in "abc"])
    assert report.roles == {"Victim": Counts(1, 1, 1, 3), "victim": Counts(0, 1, 0, 0)}
    assert (report.precision, report.recall, report.f1) == pytest.approx((50, 100 / 3, 40))
    assert report.documents["c"] == {"Victim": Counts(gold=1)}
    assert [warning.split()[-1] for warning in report.warnings] == ["'c'", "'stray'", "'victim'"]
    assert not caplog.records


@pytest.mark.parametrize(
    ("predicted", "gold", "message"),
    [
        ("aa", "a", "'a' is used twice in the predictions"),
        ("a", "aa", "'a' is used twice in the gold"),
        ("a", "b", "no document id in common"),
        ("", "b", "no document id in common"),
    ],
)
def test_ids_that_cannot_be_paired_are_refused(predicted, gold, message):
    with pytest.raises(EaeError, match=message):
        evaluate([document(name) for name in predicted], [document(name) for name in gold])
