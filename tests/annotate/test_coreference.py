"""Each rule of the resolver, on parses that are written out."""

import pytest

from eaecli.annotate.coreference import resolve
from tests.annotate.samples import parsed, spelled

TAGS = {"the": "DET", "a": "DET", "red": "ADJ", "blue": "ADJ", "Italian": "ADJ"}
TAGS |= dict.fromkeys(["he", "she", "it", "they"], "PRON")
LABELS = {"DET": "det", "ADJ": "amod"}


def clause(*phrases):
    """A verb, its subject and its objects. A phrase's last word is its head."""
    words = ["met/VERB/0/ROOT"]
    for phrase in phrases:
        forms, role = phrase.split(), "dobj" if words[1:] else "nsubj"
        head = len(words) + len(forms) - 1
        for form in forms:
            tag = TAGS.get(form, "PROPN" if form[0].isupper() else "NOUN")
            link = f"0/{role}" if len(words) == head else f"{head}/{LABELS.get(tag, 'compound')}"
            words.append(f"{form}/{tag}/{link}/{form.removesuffix('s')}")
    return " ".join(words)


def chains(*sentences, entities=()):
    words, parse = parsed(*sentences, entities=entities)
    return [spelled(words, chain) for chain in resolve(words, parse)]


@pytest.mark.parametrize(
    ("first", "second", "joined"),
    [
        ("a car", "the car", True),
        ("the red car", "the car", True),
        ("Ana Ruiz", "RUIZ", True),
        ("the Coastal Liberation Front", "the CLF", True),
        ("the CLF", "the Coastal Liberation Front", True),
        ("the United States", "the U.S.", True),
        ("the car", "a car", False),
        ("the red car", "the blue car", False),
        ("Ana Ruiz", "Pablo Ruiz", False),
        ("the woman", "she", True),
        ("the mayor", "he", True),
        ("the car", "it", True),
        ("the rebels", "they", True),
        ("the woman", "he", False),
        ("Mr. Ruiz", "she", False),
        ("the mayor", "it", False),
        ("the car", "they", False),
        ("the Italian troops", "it", False),  # It spells their initials.
    ],
)
def test_two_mentions(first, second, joined):
    assert chains(clause(first), clause(second)) == [[first, second]] * joined


def test_a_pronoun_prefers_the_nearest_sentence_and_there_the_subject():
    sentences = clause("the judge"), clause("the mayor", "the driver"), clause("he")
    assert chains(*sentences) == [["the mayor", "he"]]
    sentences = clause("the judge"), clause("the car", "the driver"), clause("he")
    assert chains(*sentences) == [["the driver", "he"]]


def test_a_pronoun_looks_two_sentences_back():
    assert chains(clause("the woman"), clause(), clause("she"))
    assert not chains(clause("the woman"), clause(), clause(), clause("she"))


def test_an_entitys_type_decides_what_agrees_with_it():
    sentences = clause("Lima"), clause("she")
    assert chains(*sentences, entities=[(1, 2, "PERSON")])
    assert not chains(*sentences, entities=[(1, 2, "GPE")])


def test_dates_are_no_mentions():
    sentences = clause("Monday"), clause("Monday")
    assert chains(*sentences)
    assert not chains(*sentences, entities=[(1, 2, "DATE"), (3, 4, "DATE")])


def test_an_apposition_joins_phrases_of_the_same_number():
    name = ",/PUNCT/0/punct Ana/PROPN/3/compound Ruiz/PROPN/0/appos"
    assert chains(f"mayor/NOUN/0/ROOT {name}", clause("Ruiz")) == [["mayor", "Ana Ruiz", "Ruiz"]]
    assert not chains(f"mayors/NOUN/0/ROOT/mayor {name}")


def test_a_name_is_one_mention_in_universal_dependencies_too():
    name = "Ana/PROPN/2/nsubj Ruiz/PROPN/0/flat:name left/VERB/2/root"
    assert chains(name, clause("Ruiz")) == [["Ana Ruiz", "Ruiz"]]


def test_the_same_string_is_found_behind_many_phrases_with_its_head():
    others = [clause(f"the kind{i} car") for i in range(20)]
    assert chains(clause("the red car"), *others, clause("the red car")) == [["the red car"] * 2]
