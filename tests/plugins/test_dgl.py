import os
import subprocess
import sys

import pytest
import torch

from eaecli import options, registry
from eaecli.model.entity_graph.graph import EntityGraph
from tests.model.entity_graph.samples import random_batch

SIZE = 12


@pytest.fixture(autouse=True)
def installed(require):
    require("dgl" in registry.names("graph_backends"), "eae-dgl; pip install ./plugins/eae-dgl")


def graph_of(backend, heads):
    torch.manual_seed(0)
    return EntityGraph(SIZE, options.build("graph_backends", backend, {}), heads=heads)


@pytest.mark.parametrize("heads", [1, 2, 3])
def test_outputs_and_gradients_equal_those_of_torch(heads):
    states, spans, batch = random_batch(SIZE, seed=heads)
    states = states.float().requires_grad_()

    def run(backend):
        graph = graph_of(backend, heads)
        vectors = graph(states, spans, batch)
        gradients = torch.autograd.grad(
            vectors, [states, *graph.parameters()], torch.randn_like(vectors)
        )
        with torch.inference_mode():
            return vectors, gradients, graph(states, spans, batch)

    torch.testing.assert_close(run("dgl"), run("torch"))


def test_importing_it_prints_nothing_and_writes_no_settings(tmp_path):
    environment = {key: value for key, value in os.environ.items() if key != "DGLBACKEND"}
    done = subprocess.run(
        [sys.executable, "-c", "import eae_dgl"],
        env=environment | {"DGLDEFAULTDIR": str(tmp_path)},
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
    assert list(tmp_path.iterdir()) == []
