import logging
import os
import shutil
import subprocess
import sys
from contextlib import suppress
from functools import partial

import pytest
import torch
from safetensors.torch import save_file
from torch import nn
from transformers import AutoConfig, AutoModel, AutoTokenizer

from eaecli.cache import digest
from eaecli.document import Document
from eaecli.errors import EaeError
from eaecli.model.encoders import runtime
from eaecli.model.encoders.transformer import Transformer
from eaecli.words import words_of

WORDS = words_of(Document("", "Gunmen bombed the provincial courthouse. Nobody was hurt. " * 3))
SHORT = words_of(Document("", "Bomb"))


@pytest.fixture
def cold_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("EAE_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@torch.no_grad()
def vectors(encoder):
    return torch.cat(encoder([WORDS, SHORT]))


def least_cosine(a, b):
    return torch.cosine_similarity(a, b).min()


def tuned(folder, rank):
    """An encoder whose trainable weights have moved, and those weights."""
    torch.manual_seed(0)
    encoder = Transformer(str(folder), rank=rank)
    weights = {name: weight.detach() for name, weight in encoder.unfreeze().items()}
    for weight in weights.values():
        weight += torch.randn_like(weight) / 5
    return encoder, weights


@pytest.mark.parametrize(
    ("kind", "own"),
    [
        ("bert", {"intermediate_size": 33}),
        ("distilbert", {"hidden_dim": 32}),
        ("roberta", {}),
        ("mpnet", {}),
        ("modernbert", {"local_attention": 8, "initializer_range": 0.5}),
    ],
)
def test_int8_and_padded_batches_are_close_to_full_precision(tiny_bert, tmp_path, kind, own):
    tokenizer = AutoTokenizer.from_pretrained(tiny_bert)
    tokenizer.save_pretrained(tmp_path)
    sizes = {"hidden_size": 16, "intermediate_size": 32, "num_attention_heads": 2}
    sizes |= {"vocab_size": len(tokenizer), "num_hidden_layers": 2, "pad_token_id": 0}
    torch.manual_seed(0)
    config = AutoConfig.for_model(kind, **sizes | {"initializer_range": 0.2} | own)
    AutoModel.from_config(config).save_pretrained(tmp_path)
    fast, exact = (vectors(Transformer(str(tmp_path), precision=p)) for p in ("int8", "full"))
    assert least_cosine(fast, exact) > 0.995
    assert not torch.equal(fast, exact)
    encoder = Transformer(str(tmp_path), precision="full")
    windows = [*encoder._windows(WORDS), *encoder._windows(SHORT)]
    with torch.no_grad():  # As on a GPU.
        [batched] = encoder._encode_in_batches(windows)
    torch.testing.assert_close(batched, exact, atol=1e-4, rtol=0)


class OneLayer(nn.Module):
    def __init__(self, weight):
        super().__init__()
        self.layer = nn.Linear(*weight.T.shape, bias=False)
        self.layer.weight.data = weight

    def forward(self, inputs_embeds):
        self.last_hidden_state = self.layer(inputs_embeds)
        return self


def test_neither_large_weights_nor_a_huge_neighbour_spoil_a_piece():
    torch.manual_seed(0)
    weight, inputs = 1 + torch.rand(32, 64) / 10, 1 + torch.rand(8, 64) / 10
    session = runtime._session(runtime.export(OneLayer(weight), inputs), 1)
    inputs[0] *= 1000
    torch.testing.assert_close(runtime._run(session, inputs), inputs @ weight.T, rtol=0.01, atol=0)


def test_a_wrong_export_is_refused(tiny_bert, cold_cache, monkeypatch):
    export = runtime.export
    monkeypatch.setattr(runtime, "export", lambda _, full: export(OneLayer(-torch.eye(16)), full))
    with pytest.raises(EaeError, match=r"cosine of .* transformer\.precision=full"):
        vectors(Transformer(str(tiny_bert)))


@pytest.mark.parametrize("rank", [0, 2])
def test_adopted_weights_reach_every_path(tiny_bert, rank):
    trained, weights = tuned(tiny_bert, rank)
    expected, base = vectors(trained), Transformer(str(tiny_bert), rank=rank)
    assert least_cosine(vectors(base), expected) < 0.98
    fast, exact = (Transformer(str(tiny_bert), rank=rank, precision=p) for p in ("int8", "full"))
    for encoder in fast, exact:
        vectors(encoder)
        encoder.adopt(weights, "tuned")
    assert least_cosine(vectors(fast), expected) > 0.995
    assert torch.equal(vectors(exact), expected)
    assert len({digest(encoder.identity) for encoder in (base, fast, exact)}) == 3
    assert fast.unfreeze().keys() == weights.keys()
    assert torch.equal(vectors(fast), expected)
    assert fast([WORDS])[0].requires_grad


def test_weights_of_another_rank_are_refused(tiny_bert):
    encoder = Transformer(str(tiny_bert), rank=3)
    encoder.adopt(tuned(tiny_bert, 2)[1], "tuned")
    with pytest.raises(EaeError, match="do not fit"):
        vectors(encoder)


def test_a_warm_start_needs_no_transformers_and_reports_to_nobody(tiny_bert, tmp_path):
    save_file(weights := tuned(tiny_bert, 2)[1], tmp_path / "weights")
    script = f"""
import os, sys
from safetensors.torch import load_file
from eaecli import Document
from eaecli.model.encoders.transformer import Transformer
from eaecli.words import words_of
encoder = Transformer({str(tiny_bert)!r}, rank=2).to("cpu")
encoder.adopt(load_file({str(tmp_path / "weights")!r}), "tuned")
[vectors] = encoder.eval()([words_of(Document("", "A bomb."))])
print(vectors.tolist(), encoder.embed(["a"]).tolist())
print(sorted({{"onnx", "transformers"}} & set(sys.modules)), os.environ["ORT_DISABLE_TELEMETRY"])
"""
    environment = {k: v for k, v in os.environ.items() if k != "ORT_DISABLE_TELEMETRY"}
    encoder = Transformer(str(tiny_bert), rank=2)
    encoder.adopt(weights, "tuned")
    [expected] = encoder([words_of(Document("", "A bomb."))])
    printed = subprocess.check_output([sys.executable, "-c", script], text=True, env=environment)
    assert printed == f"{expected.tolist()} {encoder.embed(['a']).tolist()}\n[] 1\n"


def test_a_graph_that_the_runtime_refuses_is_rebuilt(tiny_bert, cold_cache, monkeypatch):
    with monkeypatch.context() as patch, suppress(Exception):
        patch.setattr(runtime, "_checked_export", lambda *_: b"of another version")
        vectors(Transformer(str(tiny_bert)))
    assert any(path.read_bytes().endswith(b"another version") for path in cold_cache.glob("*/*"))
    fast, exact = (vectors(Transformer(str(tiny_bert), precision=p)) for p in ("int8", "full"))
    assert least_cosine(fast, exact) > 0.99


@pytest.mark.parametrize("damage", [lambda data: b"", lambda data: data[:-99] + b"\x01" * 99])
def test_damaged_files_are_rebuilt(tiny_bert, cold_cache, caplog, damage):
    caplog.set_level(logging.INFO, "eaecli")
    expected = vectors(Transformer(str(tiny_bert)))
    sizes = {path: path.stat().st_size for path in (cold_cache / "runtimes").iterdir()}
    [table] = (cold_cache / "runtimes").glob("*.table")
    whole = table.read_bytes()
    for path in sizes:
        path.write_bytes(damage(path.read_bytes()))
    for _ in range(2):
        assert torch.equal(vectors(Transformer(str(tiny_bert))), expected)
    assert table.read_bytes() == whole
    assert caplog.text.count("int8 copy") == 2


def test_it_works_without_a_cache_and_uses_up_no_random_numbers(tiny_bert, request):
    weights, results = tuned(tiny_bert, 2)[1], []
    for blocked in False, True:
        if blocked:
            request.getfixturevalue("cold_cache").write_text("a file is in the way")
        before = torch.get_rng_state()
        with torch.device("meta"):
            encoder = Transformer(str(tiny_bert), rank=2)
            encoder.adopt(weights, "tuned")
            results.append(torch.cat([vectors(encoder), encoder.embed(["bomb"])]))
        assert torch.equal(torch.get_rng_state(), before)
    assert torch.equal(*results)


@pytest.mark.parametrize(("copies", "on_each"), [(1, 3), (20, 1)])
def test_torchs_threads_share_a_window_or_take_one_each_and_change_no_bit(
    tiny_bert, request, monkeypatch, copies, on_each
):
    request.addfinalizer(partial(torch.set_num_threads, torch.get_num_threads()))
    encoder, run, used = Transformer(str(tiny_bert)), runtime._run, set()
    torch.set_num_threads(1)
    alone = vectors(encoder)

    def watched(session, embeddings):
        used.add(session.get_session_options().intra_op_num_threads)
        return run(session, embeddings)

    monkeypatch.setattr(runtime, "_run", watched)
    torch.set_num_threads(3)
    assert torch.equal(torch.cat(encoder([WORDS, SHORT] * copies)), alone.repeat(copies, 1))
    assert used == {on_each}


def test_a_tokenizer_saved_with_padding_and_truncation_gives_whole_words(tiny_bert, tmp_path):
    tokenizer = AutoTokenizer.from_pretrained(shutil.copytree(tiny_bert, tmp_path / "bert"))
    pieces = tokenizer.encode("courthouses", add_special_tokens=False)
    tokenizer.backend_tokenizer.enable_padding(length=20)
    tokenizer.backend_tokenizer.enable_truncation(4)
    tokenizer.backend_tokenizer.save(str(tmp_path / "bert" / "tokenizer.json"))
    table = AutoModel.from_pretrained(tiny_bert).get_input_embeddings().weight
    embedded = Transformer(str(tmp_path / "bert")).embed(["courthouses"])
    torch.testing.assert_close(embedded[0], table[pieces].mean(0))
