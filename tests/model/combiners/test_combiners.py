"""The combiners against the literal form, on all six structures and a plugin's."""

import random

import pytest
import torch
from torch.testing import assert_close
from torch.utils._python_dispatch import TorchDispatchMode

from eaecli.annotate.annotations import Annotations
from eaecli.errors import UsageError
from eaecli.model.combiners import gcn
from eaecli.model.combiners.mixing import mixing_weights
from eaecli.model.structures import context
from eaecli.model.units import Batch, Passage, Unit
from eaecli.options import build
from eaecli.words import Words
from tests.model.combiners.literal import literal
from tests.model.structures.samples import SIZE, FakeEncoder, has_wordnet

COMBINERS = ["gtn", "one-hop", "separate"]
STRUCTURES = ["dep", "context", "gloss", "struct", "sent", "coref"]
VOCABULARY = {"dog": "NOUN", "cat": "NOUN", "car": "NOUN", "run": "VERB", "walk": "VERB"}


@pytest.fixture(params=["short", "long", "very long"])
def path(request, monkeypatch):
    if request.param != "short":
        monkeypatch.setattr(gcn, "LONGEST_DENSE", 0)
    if request.param == "very long":
        monkeypatch.setattr(context, "LONGEST_KEPT", 0)
        monkeypatch.setattr(context, "ROWS", 4)


@pytest.fixture
def structures(require):
    require(has_wordnet(), "NLTK's wordnet and wordnet_ic")
    torch.manual_seed(0)
    return [build("structures", name, {}, SIZE, FakeEncoder()).double() for name in STRUCTURES]


def random_passage(length):
    draw = random.Random(length)
    forms = draw.choices([*VOCABULARY, "the"], k=length)
    sentences = [(start, min(start + 4, length)) for start in range(0, length, 4)]
    heads = [draw.randrange(a, max(i, a + 1)) for a, b in sentences for i in range(a, b)]
    tags = [VOCABULARY.get(form, "DET") for form in forms]
    chains = [[(0, 1), (length - 1, length)]]
    words = Words(forms, [(i, i + 1) for i in range(length)], sentences)
    return Passage(words, Annotations(heads, ["dep"] * length, tags, forms, [], chains))


def batch_of(units, structures):
    for structure in structures:
        structure.prepare([unit.passage for unit in units])
    batch = Batch(units, torch.device("cpu"))
    return batch, torch.randn(*batch.mask.shape, SIZE, dtype=torch.double, requires_grad=True)


def mixed_batch(structures):
    shared = random_passage(13)
    units = [
        Unit(random_passage(6)),
        Unit(shared, trigger=(1, 2), focus=(10, 12)),
        Unit(shared, trigger=(1, 2), focus=(1, 2)),
        Unit(random_passage(1)),
    ]
    return batch_of(units, structures)


def combiner_of(name, structures, **options):
    """With mixing weights far from the identity, so that every structure and its order matter."""
    combiner = build("combiners", name, {name: {"hidden": 7, **options}}, SIZE, structures)
    if name != "separate":
        torch.nn.init.normal_(combiner.logits, std=0.05)
    return combiner.double()


def run(combiner, structures, states, batch):
    return combiner(states, [structure(states, batch) for structure in structures], batch.mask)


@pytest.mark.parametrize("name", COMBINERS)
def test_equals_the_literal_form_in_outputs_and_gradients(name, path, structures):
    batch, states = mixed_batch(structures)
    count, longest = batch.mask.shape
    plugin = torch.randn(count, longest, longest).double()  # Negative row sums among them.
    plugin = (plugin * batch.mask[:, None] * batch.mask[..., None]).requires_grad_()
    combiner = combiner_of(name, len(structures) + 1)
    adjacencies = [structure(states, batch) for structure in structures]
    fast = combiner(states, [*adjacencies, plugin.bmm], batch.mask)

    slow = torch.zeros_like(fast)
    for i, n in enumerate(batch.lengths):
        matrices = [adjacency.graphs[i].dense().double() for adjacency in adjacencies]
        slow[i, :n] = literal(combiner, states[i, :n], [*matrices, plugin[i, :n, :n]])

    assert fast.shape == (count, longest, combiner.size)
    assert_close(fast, slow)
    inputs = [states, *combiner.parameters(), *structures[1].parameters()]
    weights = torch.randn_like(fast) * batch.mask[..., None]
    ours = torch.autograd.grad(fast, inputs, weights, retain_graph=True)
    assert_close(ours, torch.autograd.grad(slow, inputs, weights))


@pytest.mark.parametrize("name", COMBINERS)
def test_batched_equals_single(name, path, structures):
    batch, states = mixed_batch(structures)
    combiner = combiner_of(name, len(structures))
    together = run(combiner, structures, states, batch)
    for i, (unit, n) in enumerate(zip(batch.units, batch.lengths, strict=True)):
        alone = run(combiner, structures, states[i : i + 1, :n], Batch([unit], batch.device))
        assert_close(together[i, :n], alone[0])


@pytest.mark.parametrize("name", COMBINERS)
def test_every_parameter_gets_a_gradient(name, path, structures):
    batch, states = mixed_batch(structures)
    combiner = build("combiners", name, {}, SIZE, len(structures)).double()
    run(combiner, structures, states, batch).square().sum().backward()
    for parameter in torch.nn.ModuleList([combiner, *structures]).parameters():
        assert parameter.grad.isfinite().all()
        assert parameter.grad.flatten(1).ne(0).any(1).all()  # In each channel.


def test_a_word_without_neighbours_gives_zeros(path):
    edge = torch.tensor([[[0.0, 1, 0], [1, 0, 0], [0, 0, 0]]])
    combiner = build("combiners", "separate", {"separate": {"layers": 1, "hidden": 1}}, 1, 1)
    torch.nn.init.ones_(combiner.layers[0])
    outputs = combiner(torch.tensor([[[1.0], [2], [3]]]), [edge.bmm], torch.ones(1, 3).bool())
    assert outputs.flatten().tolist() == [2, 1, 0]


def test_negative_scores_neither_flip_nor_overflow_a_row(path):
    scores = torch.tensor([[[1.0, -1], [1, -3]]])  # The rows sum to 0 and -2.
    combiner = build("combiners", "separate", {"separate": {"layers": 1, "hidden": 1}}, 1, 1)
    torch.nn.init.ones_(combiner.layers[0])
    outputs = combiner(torch.tensor([[[5.0], [1]]]), [scores.bmm], torch.ones(1, 2).bool())
    assert_close(outputs.flatten(), torch.tensor([4 / gcn.SMALLEST_SUM, 1]))


@pytest.mark.parametrize("name", COMBINERS)
def test_a_long_passage_forms_no_square_matrix(name, structures):
    class Largest(TorchDispatchMode):
        elements = 0

        def __torch_dispatch__(self, function, types, args=(), kwargs=None):
            result = function(*args, **(kwargs or {}))
            if isinstance(result, torch.Tensor):
                self.elements = max(self.elements, result.numel())
            return result

    length = context.LONGEST_KEPT + 1
    batch, states = batch_of([Unit(random_passage(length))], structures)
    with Largest() as largest:
        run(combiner_of(name, len(structures)), structures, states, batch).sum().backward()
    assert largest.elements == context.ROWS * length


@pytest.mark.parametrize("name", ["gtn", "one-hop"])
def test_mixing_starts_near_the_identity_and_differs_between_channels(name):
    torch.manual_seed(0)
    combiner = build("combiners", name, {name: {"channels": 2, "factors": 4}}, SIZE, 6)
    weights = combiner.mixing()
    assert_close(weights.sum(-1), torch.ones(2, 4))
    assert weights.shape[-1] == 7 and weights[..., -1].min() > 0.9
    assert weights[1, :, :-1].sum() > 2 * weights[0, :, :-1].sum()
    assert_close(mixing_weights(combiner.state_dict()["logits"]), weights)


def test_adam_finds_the_structure_that_holds_the_answer():
    """Each word must tell the sign of its predecessor, beside a structure that links all words."""
    torch.manual_seed(0)
    options = {"gtn": {"channels": 1, "factors": 1, "layers": 1, "hidden": 8}}
    combiner, head = build("combiners", "gtn", options, 1, 2), torch.nn.Linear(8, 1)
    previous, everything = torch.eye(40).roll(1, 0)[None], torch.ones(1, 40, 40)
    optimizer = torch.optim.Adam([*combiner.parameters(), *head.parameters()], lr=1e-3)
    for _ in range(800):
        states = torch.randn(1, 40, 1)
        outputs = combiner(states, [previous.bmm, everything.bmm], torch.ones(1, 40).bool())
        optimizer.zero_grad()
        (head(outputs) - previous @ states).square().mean().backward()
        optimizer.step()
    assert combiner.mixing()[0, 0, 0] > 0.5


@pytest.mark.parametrize("name", COMBINERS)
def test_refuses_a_size_below_one(name):
    with pytest.raises(UsageError, match=f"{name}.layers must be at least 1"):
        build("combiners", name, {name: {"layers": 0}}, SIZE, 2)
