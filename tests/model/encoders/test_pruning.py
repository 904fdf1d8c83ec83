import copy

import pytest
import torch
from safetensors.torch import load_file
from torch import nn
from transformers import AutoConfig, AutoModel

import eaecli
from eaecli.errors import UsageError
from eaecli.model.encoders.pruning import feed_forwards, prune
from eaecli.model.folder import ENCODER
from eaecli.training.trainer import Trainer
from eaecli.workflows.train import train


def pruned(model, inputs, count):
    model = copy.deepcopy(model)
    prune(model, count, lambda: [model(part) for part in inputs.split(5000)])
    return model


@pytest.fixture
def layer():
    torch.manual_seed(0)
    return nn.Sequential(nn.Linear(3, 8), nn.GELU(), nn.Linear(8, 3)), 2 * torch.randn(20_000, 3)


@torch.no_grad()
def test_copies_and_constants_go_without_loss(layer):
    model, inputs = layer
    model[0].weight[5:7], model[0].bias[5:7] = model[0].weight[:2], model[0].bias[:2]
    model[0].weight[7] = 0
    narrow = pruned(model, inputs, 5)
    assert narrow[0].weight.shape == narrow[2].weight.T.shape == (5, 3)
    unseen = torch.randn(20, 3)
    torch.testing.assert_close(narrow(unseen), model(unseen), atol=1e-3, rtol=0)


@torch.no_grad()
def test_it_is_forward_selection_by_least_squares(layer):
    model, inputs = layer
    middle, wanted = model[:2](inputs).double(), model(inputs).double()

    def fit(neurons):
        columns = nn.functional.pad(middle[:, neurons], (0, 1), value=1)
        return columns @ torch.linalg.lstsq(columns, wanted).solution

    kept = []
    for _ in range(4):
        rest = set(range(8)) - set(kept)
        kept.append(min(rest, key=lambda one: (fit([*kept, one]) - wanted).square().sum()))
    narrow = pruned(model, inputs, 4)
    assert torch.equal(narrow[0].weight, model[0].weight[sorted(kept)])
    torch.testing.assert_close(narrow(inputs).double(), fit(kept), atol=1e-3, rtol=0)


@pytest.mark.parametrize("rows", [2, 30, 64])
@torch.no_grad()
def test_little_text_does_no_more_harm_than_a_blind_cut(rows):
    torch.manual_seed(0)
    model = nn.Sequential(nn.Linear(48, 128), nn.GELU(), nn.Linear(128, 48))
    narrow, unseen = pruned(model, torch.randn(rows, 48), 64), torch.randn(500, 48)
    blind = nn.functional.linear(model[:2](unseen)[:, :64], model[2].weight[:, :64], model[2].bias)
    assert narrow[0].out_features == 64
    assert (narrow(unseen) - model(unseen)).norm() < 1.15 * (blind - model(unseen)).norm()


@pytest.mark.parametrize(
    ("kind", "found"), [("bert", 2), ("distilbert", 2), ("mpnet", 2), ("modernbert", 0)]
)
def test_plain_feed_forward_layers_are_found(kind, found):
    sizes = {"hidden_size": 16, "num_attention_heads": 2, "num_hidden_layers": 2}
    config = AutoConfig.for_model(kind, vocab_size=9, pad_token_id=0, **sizes)
    assert len(list(feed_forwards(AutoModel.from_config(config)))) == found


@pytest.fixture
def settings(small, tiny_bert):
    return small | {"encoder": str(tiny_bert), "finetune": True, "neurons": 20, "epochs": 2}


def widths(model):
    return {
        max(weight.shape)
        for name, weight in load_file(model.file(ENCODER)).items()
        if "dense" in name
    }


def test_a_pruned_model_extracts_and_trains_on(settings, corpus, tmp_path):
    model = train(output=tmp_path / "a", settings=settings)
    again = train(output=tmp_path / "b", init=model.path, settings={"finetune": True, "epochs": 1})
    assert widths(model) == widths(again) == {16, 20}

    def best(precision):
        loaded = eaecli.load(
            model.path, threshold=0, settings={"transformer": {"precision": precision}}
        )
        return max(one.score for one in loaded.extract(corpus[0])[0].events[0].arguments)

    assert best("int8") == pytest.approx(best("full"), abs=0.02)


def test_a_pruning_run_resumes_to_the_same_model(settings, tmp_path, monkeypatch):
    whole, run_epoch = train(output=tmp_path / "a", settings=settings), Trainer.run_epoch

    def stopping(self, epoch):
        if epoch == 2:
            raise KeyboardInterrupt
        return run_epoch(self, epoch)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Trainer, "run_epoch", stopping)
        train(output=tmp_path / "b", settings=settings)
    assert train(output=tmp_path / "b", resume=True).files == whole.files


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"finetune": False}, "needs --finetune"),
        ({"neurons": 16}, "must be 17 to 32"),
        ({"neurons": 33}, "must be 17 to 32"),
        ({"transformer": {"rank": 2}}, "rank=0"),
    ],
)
def test_what_cannot_be_pruned_is_refused_before_any_work(settings, tmp_path, change, reason):
    with pytest.raises(UsageError, match=reason):
        train(output=tmp_path / "a", settings=settings | change)
    assert not (tmp_path / "a").exists()
