import subprocess
import sys

import pytest

from eaecli.document import Argument, Mention
from eaecli.merge.strings import ExactMerger, FuzzyMerger, NoMerger


def strings(entities):
    return [entity.strings for entity in entities]


def test_none_keeps_repeats(mentions):
    assert strings(NoMerger().merge(mentions("bomb", "bomb"))) == [["bomb"], ["bomb"]]


def test_exact_ignores_only_case_and_spacing(mentions):
    found = ExactMerger().merge(mentions("Car Bomb", "bomb", "car\n bomb", "the bomb", "bombs"))
    assert strings(found) == [["Car Bomb", "car\n bomb"], ["bomb"], ["the bomb"], ["bombs"]]


@pytest.mark.parametrize(
    "texts",
    [
        ("Northern Front", "the Northern Front guerrillas", "NF", "N.F."),
        ("guerillas", "guerrillas", "a guerrilla"),
        ("José García", "JOSE GARCIA", "J. Garcia", "Garcia"),
        ("Luis Galan", "Luis Carlos Galan"),
        ("Army of National Liberation", "ANL"),
        ("Ministry of Defence", "MoD"),
        ("D’Aubuisson", "Roberto D'Aubuisson"),
        ('"Extraditables"', "the Extraditables"),
    ],
)
def test_fuzzy_joins(mentions, texts):
    assert strings(FuzzyMerger().merge(mentions(*texts))) == [list(texts)]


@pytest.mark.parametrize(
    "texts",
    [
        ("Maria Keller", "Thomas Keller", "Marta Keller", "Mario Keller"),
        ("Daniel Ruiz", "Daniela Ruiz"),
        ("Hernandez", "Fernandez"),
        ("first brigade", "second brigade"),
        ("2 soldiers", "5 soldiers", "25 soldiers"),
        ("flight 1000001", "flight 1000101"),
        ("Northern Front", "Southern Front"),
        ("men", "women", "gunmen"),
        ("Garcia", "Garcia's driver"),
        ("the", "...", "?", "bus"),
    ],
)
def test_fuzzy_keeps_apart(mentions, texts):
    assert strings(FuzzyMerger().merge(mentions(*texts))) == [[text] for text in texts]


def test_a_bare_surname_goes_to_the_likelier_person(mentions):
    found = FuzzyMerger().merge(mentions("Garcia", ("Ana Garcia", 0.6), ("Luis Garcia", 0.9)))
    assert strings(found) == [["Garcia", "Luis Garcia"], ["Ana Garcia"]]


def test_the_most_confident_mention_stands_for_the_entity(mentions):
    found = FuzzyMerger().merge(mentions(("Vega", 0.4), ("Ana Vega", 0.9), ("Vega", 0.7)))
    placed = [Mention("Vega", 0, 4), Mention("Ana Vega", 5, 13), Mention("Vega", 14, 18)]
    assert found == [Argument("Victim", "Ana Vega", 5, 13, 0.9, placed)]


def test_fuzzy_finds_each_partner_among_thousands(mentions):
    short, full = ([f"{word}unit {i}" for i in range(1000)] for word in ("", "police "))
    found = FuzzyMerger().merge(mentions(*short, *full))
    assert strings(found) == [list(pair) for pair in zip(short, full, strict=True)]


def test_string_mergers_need_no_torch():
    code = "import sys, eaecli.merge.strings; sys.exit('torch' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
