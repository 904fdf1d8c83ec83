from eaecli.merge.pairs import training_pairs


def labels(documents):
    found = {}
    for pair, same in training_pairs(documents, seed=0):
        found.setdefault(frozenset(map(" ".join, pair)), set()).add(same)
    return lambda *texts: found.get(frozenset(texts))


def test_gold_pairs_and_made_up_ones(gold):
    label = labels(gold)
    assert label("shining path", "sendero") == {True}
    assert label("houses", "vehicle") == {False}
    assert label("ana vega", "av") == {True}
    people = [f"{first} vega" for first in ("ana", "luis", "rosa")]
    assert {False} in [label(a, b) for a in people for b in people]


def test_a_made_up_negative_never_contradicts_the_gold(labelled):
    label = labels([labelled(["army", "military"]), labelled(["army"]), labelled(["military"])] * 9)
    assert label("army", "military") == {True}


def test_a_large_document_gives_a_bounded_number(labelled):
    document = labelled(*([f"unit {i}", f"u{i}"] for i in range(1500)))
    assert len(training_pairs([document], seed=0)) <= 16_000
