"""Each structure on a small document, against a worked-out matrix."""

import math

import pytest
import torch
from torch.testing import assert_close

from eaecli.annotate import wordnet
from eaecli.annotate.annotations import Annotations
from eaecli.document import Document
from eaecli.errors import UsageError
from eaecli.model.structures.graphs import dense
from eaecli.model.units import Batch, Passage, Unit
from eaecli.options import build
from eaecli.words import tokenize, words_of
from tests.model.structures.samples import SIZE, FakeEncoder, has_wordnet

N = 10
DOGS, CATS, DOG = 0, 2, 5


@pytest.fixture
def installed(require):
    require(has_wordnet(), "NLTK's wordnet and wordnet_ic")


def parsed(text, heads, tags, lemmas, chains=()):
    annotations = Annotations(heads, [""] * len(heads), tags.split(), lemmas.split(), [], chains)
    return Passage(words_of(Document("", text)), annotations)


@pytest.fixture
def passage():
    return parsed(
        # 0    1      2   3  4   5   6  7  8    9
        "Dogs chase cats. The dog ran. Quick!",
        [1, 1, 1, 1, 5, 6, 6, 6, 8, 8],
        "NOUN VERB NOUN PUNCT DET NOUN VERB PUNCT ADJ PUNCT",
        "dog chase cat . the dog run . quick !",
    )


def matrix(structure, unit, states=None):
    """The unit's matrix, which both forms must give, beside a longer unit."""
    structure = named(structure) if isinstance(structure, str) else structure
    longer = parsed("a " * 12, [0] * 12, "DET " * 12, "a " * 12)
    longer.vectors = torch.zeros(12, FakeEncoder.size)
    structure.prepare([unit.passage, longer])
    batch, n = Batch([unit, Unit(longer)], torch.device("cpu")), len(unit.passage.words)
    states = torch.randn(2, 12, SIZE) if states is None else states
    adjacency = structure(states, batch)
    applied = adjacency(torch.eye(12).repeat(2, 1, 1))[0]
    assert not applied[n:].any() and not applied[:, n:].any()
    assert_close(dense(adjacency, states, [n, 12])[0], applied[:n, :n])
    return applied[:n, :n]


def named(name, encoder=None, **options):
    return build("structures", name, {name: options}, SIZE, encoder or FakeEncoder())


def linking(*pairs):
    """Ones between the two words, or slices of words, of each pair."""
    expected = torch.zeros(N, N)
    for a, b in pairs:
        expected[a, b] = expected[b, a] = 1
    return expected


@pytest.mark.parametrize("trigger", [None, (1, 2)])
def test_dep_without_a_candidate_is_the_linked_tree(passage, trigger):
    within = [(0, 1), (2, 1), (3, 1), (4, 5), (5, 6), (7, 6), (9, 8)]
    assert_close(matrix("dep", Unit(passage, trigger=trigger)), linking(*within, (1, 6), (6, 8)))


@pytest.mark.parametrize(
    ("trigger", "focus", "path"),
    [
        ((2, 3), (4, 6), [(2, 1), (1, 6), (6, 5)]),
        ((9, 10), (0, 1), [(9, 8), (8, 6), (6, 1), (1, 0)]),
        ((7, 8), (4, 5), [(7, 6), (6, 5), (5, 4)]),
        ((5, 6), (4, 6), []),
    ],
)
def test_dep_with_a_candidate_is_the_path_between_head_words(passage, trigger, focus, path):
    assert_close(matrix("dep", Unit(passage, trigger=trigger, focus=focus)), linking(*path))


def test_context_is_equation_1(passage):
    structure, states = named("context", width=3), torch.randn(2, 12, SIZE)
    k = [structure.keys.weight.detach() @ h for h in states[0, :N]]
    q = [structure.queries.weight.detach() @ h for h in states[0, :N]]
    expected = [[math.exp(a @ b) / sum(math.exp(a @ v) for v in q) for b in q] for a in k]
    assert_close(matrix(structure, Unit(passage), states), torch.tensor(expected))


def test_sent_links_the_words_of_a_sentence(passage):
    expected = torch.block_diag(torch.ones(4, 4), torch.ones(4, 4), torch.ones(2, 2))
    assert_close(matrix("sent", Unit(passage)), expected)


FIRST, SECOND, THIRD = slice(0, 4), slice(4, 8), slice(8, 10)


@pytest.mark.parametrize(
    ("chains", "related"),
    [
        ([], []),
        ([[(0, 1), (2, 3)]], []),
        ([[(0, 1), (4, 6)], [(2, 3), (5, 6)]], [(FIRST, SECOND)]),
        ([[(0, 1), (8, 9)], [(4, 6), (9, 10)]], [(FIRST, THIRD), (SECOND, THIRD)]),
    ],
)
def test_coref_links_different_sentences_that_share_a_chain(passage, chains, related):
    passage.parse.chains = chains
    assert_close(matrix("coref", Unit(passage)), linking(*related))


def test_gloss_is_the_cosine_of_max_pooled_glosses(passage, installed):
    synsets = {0: "dog.n.01", 1: "chase.v.01", 2: "cat.n.01", 5: "dog.n.01", 6: "run.v.01"}
    synsets[8] = "quick.s.01"
    vectors = {
        word: FakeEncoder().embed(tokenize(wordnet.reader().synset(name).definition())).amax(0)
        for word, name in synsets.items()
    }
    expected = torch.zeros(N, N)
    for i, a in vectors.items():
        for j, b in vectors.items():
            expected[i, j] = a @ b / a.norm() / b.norm()
    assert_close(matrix("gloss", Unit(passage)), expected)


def test_struct_is_lin_similarity(passage, installed):
    # NLTK's WordNet how-to gives 0.8768 for dog and cat with the Brown counts.
    expected = linking((0, 0), (1, 1), (2, 2), (5, 5), (6, 6), (DOGS, DOG))
    expected += 0.8768 * linking((DOGS, CATS), (DOG, CATS))
    chase, run = map(wordnet.reader().synset, ["chase.v.01", "run.v.01"])
    expected += chase.lin_similarity(run, wordnet.frequencies()) * linking((1, 6))
    assert_close(matrix("struct", Unit(passage)), expected, atol=1e-4, rtol=0)


def banks():
    """The same word twice, with vectors like the glosses of its second sense and of its first."""
    passage = parsed("bank bank", [0, 0], "NOUN NOUN", "bank bank")
    hints = ["financial institution accepts deposits", "sloping land water"]
    passage.vectors = torch.stack([FakeEncoder().embed(h.split()).mean(0) for h in hints]).half()
    return passage


def test_senses_in_context_tell_homonyms_apart(installed):
    assert matrix("struct", Unit(banks()))[0, 1] == 1
    passage = banks()
    assert matrix(named("struct", senses="context"), Unit(passage))[0, 1] < 0.1
    assert passage.memo["senses.context"] == ["depository_financial_institution.n.01", "bank.n.01"]


def test_each_gloss_is_encoded_once_for_an_encoder(installed):
    first, again, other = FakeEncoder("once"), FakeEncoder("once"), FakeEncoder("other")
    for encoder in first, again, other:
        named("gloss", encoder, senses="context").prepare([banks(), banks()])
    assert [len(encoder.encoded) for encoder in (first, again, other)] == [3, 0, 3]


def test_gloss_and_struct_share_senses_only_when_their_options_agree(installed):
    passage, unused = banks(), FakeEncoder("unused")
    named("gloss", senses="context").prepare([passage])
    assert matrix(named("struct", unused, senses="context"), Unit(passage))[0, 1] < 0.1
    assert not unused.encoded

    passage = banks()
    named("gloss", senses="context").prepare([passage])
    assert matrix("struct", Unit(passage))[0, 1] == 1


def test_senses_in_context_need_vectors(passage, installed):
    with pytest.raises(UsageError, match="frozen encoder"):
        named("gloss", senses="context").prepare([passage])


@pytest.mark.parametrize("name", ["gloss", "struct"])
def test_the_encoder_is_no_part_of_the_weights(name, installed):
    assert not named(name, senses="context").state_dict()
