"""The manual: its commands exist and run, its Python runs, and its links lead somewhere.

own-data.md and plugins.md are run by tests of their own. Commands that need a download or a cluster
are only parsed.
"""

import re
import shlex
import shutil
from string import Template

import pytest
import typer

from eaecli.cli.app import app
from tests.conftest import ROOT

PAGES = {path.name: path for path in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]}
RUN = ["README.md", "commands.md", "events.md", "long-jobs.md", "reports.md"]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", PAGES[page].read_text("utf-8"), re.DOTALL)


def commands(page):
    script = "".join(blocks(page, "sh")).replace("\\\n", " ")
    variables = dict(re.findall(r'^(\w+)="(.*)"$', script, re.MULTILINE))
    lines = Template(script).safe_substitute(variables).splitlines()
    split = (shlex.split(line, comments=True) for line in lines)
    return [words[1:] for words in split if words[:1] == ["eae"]]


@pytest.fixture
def examples(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(ROOT / "examples", tmp_path / "examples"))


@pytest.mark.parametrize("page", PAGES)
def test_every_command_and_flag_exists(page):
    for words in commands(page):
        command = typer.main.get_command(app)
        while words and words[0] in getattr(command, "commands", {}):
            command = command.commands[words.pop(0)]
        assert not hasattr(command, "commands") or not words
        command.make_context("eae", words)


@pytest.mark.parametrize("page", RUN)
def test_the_commands_run(page, eae, examples, small_flags, linguistics, monkeypatch):
    """Training is made small here. tests/test_bundled.py runs the README's at full size."""
    for words in commands(page):
        if words == ["cache", "clear"]:  # Other tests have use for the shared one.
            monkeypatch.setenv("EAE_CACHE", "cache")
        if "--cluster" not in words:
            result = eae(*words, *(small_flags if words[0] in ("train", "ablate") else []))
            assert result.status == 0, f"{shlex.join(words)}\n{result.err}"


def test_the_python_runs(examples, capsys):
    exec("\n".join(blocks("python.md", "python")), {})
    printed = capsys.readouterr().out
    assert "Victim Anton Belmar" in printed and "('Detainee', " in printed


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_to_files_and_headings(page):
    for file, anchor in re.findall(
        r"\]\((?!http)([^)#]*)#?([^)]*)\)", PAGES[page].read_text("utf-8")
    ):
        target = PAGES[page].parent / file if file else PAGES[page]
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
