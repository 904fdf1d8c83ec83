"""CUDA against the CPU. Select these with `-m cuda`."""

import pytest
import torch

import eaecli
from eaecli.workflows.train import train

pytestmark = [pytest.mark.cuda, pytest.mark.skipif(not torch.cuda.is_available(), reason="no GPU")]


def scores(folder, device, documents):
    found = eaecli.load(folder, device=device, merge="none", threshold=0).extract(documents)
    return [
        max(argument.score for argument in event.arguments)
        for document in found
        for event in document.events
        if event.arguments
    ]


@pytest.mark.parametrize(
    ("preset", "changes"),
    [
        (None, {}),
        (None, {"finetune": True}),
        (None, {"structures": "context,sent", "loss": "closed-boundary"}),
        ("ricb", {}),
        ("mread", {}),
    ],
)
def test_a_model_trained_on_cuda_gives_the_same_on_the_cpu(
    preset, changes, tiny_bert, corpus, tmp_path, request
):
    if preset:
        request.getfixturevalue("linguistics")
    settings = {"encoder": str(tiny_bert), "epochs": 2, "spare_mergers": []} | changes
    folder = train(output=tmp_path, preset=preset, settings=settings, device="cuda").path
    on_cpu = scores(folder, "cpu", corpus[:5])
    assert on_cpu
    assert scores(folder, "cuda", corpus[:5]) == pytest.approx(on_cpu, abs=0.01)
