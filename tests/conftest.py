"""Fixtures that all tests share."""

import io
import os
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import settings

from eaecli.cli.app import main
from eaecli.errors import log

ROOT = Path(__file__).parent.parent

pytest_plugins = ["tests.small"]

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    os.environ["EAE_CACHE"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture(scope="session")
def require():
    """Skip a test that lacks a resource. In CI, fail it."""

    def require(present, what):
        if not present:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"missing: {what}")

    return require


@pytest.fixture(scope="session")
def data(require):
    """The folder of public data sets."""
    folder = Path(os.environ.get("EAE_DATA", ROOT.parent / "shared" / "data"))
    require(folder.is_dir(), "the public data sets; set EAE_DATA to their folder")
    return folder


@dataclass
class Result:
    status: int
    out: str
    err: str


@pytest.fixture
def eae(monkeypatch, capsys):
    """Run the command in this process."""

    def run(*arguments, stdin=b""):
        capsys.readouterr()
        monkeypatch.setattr(sys, "argv", ["eae", *map(str, arguments)])
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        before = log.handlers, log.propagate, log.level
        with pytest.raises(SystemExit) as stop:
            main()
        log.handlers, log.propagate = before[:2]
        log.setLevel(before[2])
        return Result(stop.value.code or 0, *capsys.readouterr())

    return run
