from eaecli.constraints import constrain, warn_of_unlisted_types
from eaecli.document import Argument, Document, Event

SCHEMA = {"meet": {"participant": 2, "place": 1, "topic": None}}


def kept(*arguments, kind="meet"):
    event = Event(kind, None, [Argument(role, text, score=s) for role, text, s in arguments])
    constrained = constrain(event, SCHEMA)
    assert len(event.arguments) == len(arguments)
    return "".join(argument.text for argument in constrained.arguments)


def test_the_most_confident_fillers_stay_in_their_own_order():
    people = [("participant", text, s) for text, s in zip("abc", (0.5, 0.1, 0.9), strict=True)]
    assert kept(*people, ("place", "d", 0.2), ("place", "e", 0.3)) == "ace"


def test_a_foreign_role_goes_and_an_unlimited_role_stays():
    assert kept(("weapon", "a", 1.0), *[("topic", text, 0.1) for text in "bcd"]) == "bcd"


def test_no_score_ranks_last_and_the_earlier_wins_a_tie():
    assert kept(("place", "a", None), ("place", "b", -3.0)) == "b"
    assert kept(("place", "a", None), ("place", "b", None)) == "a"


def test_an_unlisted_type_is_unconstrained_and_named_once(caplog):
    assert kept(("weapon", "a", 1.0), ("weapon", "b", 1.0), kind="fight") == "ab"
    documents = [Document(name, "", [Event("fight"), Event("meet")]) for name in "xy"]
    warn_of_unlisted_types(documents, SCHEMA)
    assert len(caplog.messages) == 1
    assert caplog.messages[0].endswith(": 'fight'")
