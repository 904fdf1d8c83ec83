"""Every kind of model on CUDA and, with or without a GPU, that no tensor strays from its device.

These need no network, parser or WordNet. `-m cuda` selects those that need a GPU.
"""

from dataclasses import replace

import pytest
import torch

import eaecli
from eaecli.errors import EaeError
from eaecli.formats.writing import write_documents
from eaecli.model.device import in_parts
from eaecli.model.encoders.transformer import Transformer
from eaecli.model.network import Network
from eaecli.workflows.train import train
from tests.model import parsed

POOL = {"pool": True}
KINDS = {
    "default": (None, POOL),
    "triggers": (None, {"reach": 5}),
    "incidents": (None, {}),
    "finetune": (None, POOL | {"finetune": True, "word_noise": 0.1}),
    "adapters": (None, {"finetune": True, "transformer": {"rank": 2}}),
    "structures": (None, {"structures": "dep,context,gloss,coref", "reach": 5}),
    "separate": (None, POOL | {"structures": "sent,struct", "combiner": "separate"}),
    "one-hop": (None, POOL | {"structures": "sent,dep", "combiner": "one-hop"}),
    "ricb": ("ricb", POOL | {"tmm": {"epochs": 1}}),
    "mread": ("mread", {}),
}


def on_cuda(test):
    return pytest.mark.cuda(
        pytest.mark.skipif(not torch.cuda.is_available(), reason="no GPU")(test)
    )


@pytest.fixture
def trained(tiny_bert, tmp_path, monkeypatch):
    parsed.stand_in(monkeypatch)

    def trained(kind, device, name="model", **more):
        documents, data = parsed.documents(), tmp_path / "data.jsonl"
        for document in documents if kind == "incidents" else []:
            document.events = [replace(event, trigger=None) for event in document.events]
        write_documents(documents, data)
        preset, changes = KINDS[kind]
        settings = {"encoder": str(tiny_bert), "annotator": "spacy", "epochs": 2, "hidden": 16}
        settings |= {"spare_mergers": [], "learning_rate": 0.01} | changes | more
        folder = tmp_path / name
        return train([data], [data], folder, preset=preset, settings=settings, device=device).path

    return trained


def best_scores(folder, device):
    """The highest confidence in each document that has any."""
    found = eaecli.load(folder, device=device, threshold=0).extract(parsed.documents())
    scores = ([a.score for event in one.events for a in event.arguments] for one in found)
    return [max(own) for own in scores if own]


@pytest.mark.parametrize("kind", KINDS)
def test_no_tensor_is_made_on_the_default_device(kind, trained):
    with torch.device("meta"):
        folder = trained(kind, "cpu")
        scores = best_scores(folder, "cpu")
    assert scores == best_scores(folder, "cpu") != []


@on_cuda
@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("device", ["cuda", "cpu"])
def test_a_model_gives_the_same_on_either_device(kind, device, trained):
    folder = trained(kind, device)
    on_cpu = best_scores(folder, "cpu")
    assert on_cpu
    assert best_scores(folder, "cuda") == pytest.approx(on_cpu, abs=0.02)


def student(trained, device):
    teacher = str(trained("finetune", device, "teacher"))
    return trained("finetune", device, teachers=[teacher], hint_loss=0.1, span_vector="both")


def test_a_student_makes_no_tensor_on_the_default_device(trained):
    with torch.device("meta"):
        assert best_scores(student(trained, "cpu"), "cpu")


@on_cuda
def test_a_student_learns_from_teachers_on_cuda(trained):
    assert best_scores(student(trained, "cuda"), "cuda")


@on_cuda
def test_a_gpu_with_little_memory_gives_the_same_in_smaller_batches(trained):
    model = eaecli.load(trained("default", "cuda"), device="cuda", threshold=0.01)
    documents = parsed.documents() * 200
    model.extract(documents[:1])
    torch.cuda.empty_cache()
    torch.cuda.reset_peak_memory_stats()
    idle, roomy = torch.cuda.memory_reserved(), model.extract(documents)
    limit = idle + (torch.cuda.max_memory_reserved() - idle) / 3
    torch.cuda.empty_cache()
    before = torch.cuda.memory_stats()["num_ooms"]
    torch.cuda.set_per_process_memory_fraction(limit / torch.cuda.mem_get_info()[1])
    try:
        tight = model.extract(documents)
    finally:
        torch.cuda.set_per_process_memory_fraction(1.0)
    assert torch.cuda.memory_stats()["num_ooms"] > before
    assert [len(one.events) for one in tight] == [len(one.events) for one in roomy]


@on_cuda
def test_fine_tuning_shrinks_a_batch_that_the_encoder_cannot_hold(trained, monkeypatch):
    encode = Transformer._encode

    def cramped(encoder, windows):
        if torch.is_grad_enabled() and len(windows) > 3:
            raise torch.OutOfMemoryError
        return encode(encoder, windows)

    monkeypatch.setattr(Transformer, "_encode", cramped)
    assert best_scores(trained("finetune", "cuda", batch_size=8), "cuda")


def test_training_in_parts_for_want_of_memory_gives_the_same_model(trained, monkeypatch):
    settings = {"dropout": 0, "epochs": 1}
    expected, objective = (
        best_scores(trained("default", "cpu", **settings), "cpu"),
        Network.objective,
    )

    def cramped(network, batch):
        if len(batch.units) > 1:
            raise torch.OutOfMemoryError
        return objective(network, batch)

    monkeypatch.setattr(Network, "objective", cramped)
    folder = trained("default", "cpu", "cramped", **settings)
    assert best_scores(folder, "cpu") == pytest.approx(expected, abs=2e-3)


def test_too_little_memory_for_one_item_is_said_plainly():
    def never(parts):
        raise torch.OutOfMemoryError

    with pytest.raises(EaeError, match="--device cpu"):
        in_parts(never, range(5))
