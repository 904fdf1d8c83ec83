"""The package as users install it."""

import json
import os
import shutil
import subprocess
import sys

from tests.conftest import ROOT


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done


def test_help_imports_nothing_heavy():
    imports = run(sys.executable, "-X", "importtime", "-m", "eaecli", "--help").stderr
    modules = {line.rpartition("|")[2].strip() for line in imports.splitlines()}
    assert "typer" in modules
    assert not modules & {"torch", "numpy", "transformers", "rich.console"}


def test_installed_from_a_git_url_it_extracts_outside_the_checkout(tmp_path):
    """pip builds the wheel from the clone, so this covers the wheel's content too."""
    repository, site = tmp_path / "repository", tmp_path / "site"
    shutil.copytree(ROOT / "eaecli", repository / "eaecli")
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, repository)
    identity = "-c", "user.name=eae", "-c", "user.email=eae@example.invalid"
    for step in (["init"], ["add", "."], [*identity, "commit", "-m", "Copy"]):
        run("git", *step, cwd=repository)
    url = f"git+{repository.as_uri()}"
    run(sys.executable, "-m", "pip", "install", "--no-deps", "--target", site, url)
    assert (site / "eaecli" / "py.typed").exists()

    options = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(site)}}
    where = run(sys.executable, "-c", "import eaecli; print(eaecli.__file__)", **options)
    assert where.stdout.startswith(str(site))
    report = ROOT / "examples" / "docs" / "harbour.txt"
    found = json.loads(run(site / "bin" / "eae", "extract", report, **options).stdout)
    assert "car bomb" in [argument["text"] for argument in found["events"][0]["arguments"]]


def test_a_terminal_that_lacks_a_character_still_gets_the_table(tmp_path):
    gold = tmp_path / "gold.json"
    event = {"arguments": [{"role": "Víctima", "text": "Ana"}]}
    gold.write_text(json.dumps([{"id": "a", "text": "Ana", "events": [event]}]))
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    assert (
        r"V\xedctima"
        in run(sys.executable, "-m", "eaecli", "score", gold, gold, env=environment).stdout
    )
