"""The package that docs/plugins.md builds."""

import json
import os
import re
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest
import torch

from eaecli.document import Argument
from eaecli.errors import UsageError
from eaecli.registry import STAGES

ROOT = Path(__file__).parents[2]
PACKAGE = ROOT / "plugins" / "eae-tutorial"
PAGE = (ROOT / "docs" / "plugins.md").read_text("utf-8")


def python(*arguments, **environment):
    done = subprocess.run(
        [sys.executable, *arguments],
        env=os.environ | environment,
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """A folder in which pip has installed the package."""
    folder = tmp_path_factory.mktemp("site")
    python("-m", "pip", "install", "--no-deps", "--target", folder, PACKAGE)
    return folder


@pytest.fixture
def eae_with_plugin(site):
    return lambda *arguments: python("-m", "eaecli", *arguments, PYTHONPATH=str(site))


@pytest.fixture
def module(site, monkeypatch):
    monkeypatch.syspath_prepend(site)
    return lambda name: import_module(f"eae_tutorial.{name}")


def test_the_code_blocks_are_the_files_of_the_package():
    blocks = re.findall(r"^`(\S+)`:\n\n```\w+\n(.*?)^```$", PAGE, re.MULTILINE | re.DOTALL)
    paths = [PACKAGE / "pyproject.toml", *PACKAGE.glob("eae_tutorial/*.py")]
    files = {path.relative_to(PACKAGE).as_posix(): path.read_text("utf-8") for path in paths}
    assert dict(blocks) == files


def test_the_table_gives_each_group_its_protocol():
    rows = re.findall(r"^\| `eae\.(\w+)` \|.*\[`(\w+)`\]\((\S+)\)", PAGE, re.MULTILINE)
    assert [stage for stage, _, _ in rows] == list(STAGES)
    for _, protocol, link in rows:
        assert f"class {protocol}(Protocol)" in (ROOT / "docs" / link).read_text("utf-8")


def test_head_word_merges_as_the_page_says(module):
    texts = ["Renquay", "town hall of Eldermarsh", "Osvald Renquay", "the Hall", "of"]
    scores = [0.6, 0.8, 0.9, 0.7, 0.5]
    mentions = [
        Argument("Target", text, 30 * i, 30 * i + len(text), scores[i])
        for i, text in enumerate(texts)
    ]
    entities = module("head_word").HeadWordMerger().merge(mentions)
    assert [(entity.text, entity.strings) for entity in entities] == [
        ("Osvald Renquay", ["Renquay", "Osvald Renquay"]),
        ("town hall of Eldermarsh", ["town hall of Eldermarsh", "the Hall"]),
        ("of", ["of"]),
    ]


@pytest.mark.parametrize("gamma", [0.0, 0.5, 2.0])
def test_focal_loss_follows_its_formula(module, gamma):
    torch.manual_seed(0)
    loss = module("focal").FocalLoss(4, 3, gamma=gamma)
    vectors, targets = torch.randn(8, 4), torch.randint(2, (8, 3)).float()
    yes = loss.confidences(vectors)
    p = torch.where(targets == 1, yes, 1 - yes)
    torch.testing.assert_close(loss(vectors, targets), (-((1 - p) ** gamma) * p.log()).sum())
    loss(1000 * vectors, targets).backward()
    assert loss.linear.weight.grad.isfinite().all()


def test_a_negative_gamma_is_refused(module):
    with pytest.raises(UsageError, match=r"focal\.gamma"):
        module("focal").FocalLoss(4, 3, gamma=-1.0)


def test_eae_lists_the_installed_components(eae_with_plugin):
    listed = json.loads(eae_with_plugin("plugins", "--json"))
    ours = [row for row in listed if row["package"] == "eae-tutorial"]
    assert [(row["stage"], row["name"], row["error"]) for row in ours] == [
        ("losses", "focal", None),
        ("mergers", "head-word", None),
    ]
    assert all(f'"""{row["summary"]}"""' in PAGE for row in ours)


def test_a_model_trains_and_extracts_with_them(eae_with_plugin, module, tmp_path):
    model, vectors = tmp_path / "model", tmp_path / "vectors.txt"
    vectors.write_text("the 1 0 0\nof 0 1 0\nbomb 0 0 1\n")
    eae_with_plugin(
        *["train", "--encoder", f"static:{vectors}", "--loss", "focal", "--merge", "head-word"],
        *["--set", "focal.gamma=1.5", "--set", "spare_mergers=[]", "--epochs", "1", "-o", model],
        *["--set", "hidden=8", "--set", "threshold=1e-9"],  # So that even this model finds any.
    )
    config = json.loads((model / "config.json").read_bytes())["config"]
    assert (config["loss"], config["merge"]) == ("focal", "head-word")
    assert config["options"]["focal"] == {"gamma": 1.5}

    lines = eae_with_plugin("extract", ROOT / "examples" / "docs", "--model", model).splitlines()
    events = [event for line in lines for event in json.loads(line)["events"]]
    head_word = module("head_word").head_word
    arguments = [argument for event in events for argument in event["arguments"]]
    assert any(len({m["text"].casefold() for m in a["mentions"]}) > 1 for a in arguments)
    for event in events:
        heads = [
            (argument["role"], head)
            for argument in event["arguments"]
            for head in {head_word(mention["text"]) for mention in argument["mentions"]}
        ]
        assert len(heads) == len(set(heads)) == len(event["arguments"])
