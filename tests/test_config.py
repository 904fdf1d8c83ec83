import json
import re
from dataclasses import fields

import pytest

from eaecli.config import Config, resolve
from eaecli.errors import UsageError
from eaecli.options import parse_settings
from tests.conftest import ROOT


def test_flags_beat_the_file_which_beats_the_preset(tmp_path):
    file = tmp_path / "config.toml"
    file.write_text('preset = "ricb"\nepochs = 3\nseed = 4\n[closed-boundary]\nmu = 2\nradius = 5')
    config = resolve(None, file, parse_settings(["seed=9", "closed-boundary.mu=0.5"]))
    assert (config.hidden, config.epochs, config.seed) == (150, 3, 9)
    assert config.options["closed-boundary"] == {"mu": 0.5, "radius": 5.0}


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("epoch=3", "did you mean 'epochs'"),
        ("epochs=many", "epochs must be a whole number or 'auto'"),
        ("dropout=1", "dropout must be below 1"),
        ("hidden=0", "hidden must be above 0"),
        ("loss=hinge", "choose from .*closed-boundary"),
        ("structures=dep,dep", "named twice"),
        ("gtn.chanels=2", "its options are channels, factors"),
        ("gnt.channels=2", "unknown component 'gnt'"),
        ("gtn.channels=1.5", "gtn.channels must be a whole number"),
        ("closed-boundary.mu=1", "not in use"),
        ("combiner=one-hop", "no effect without --structures"),
    ],
)
def test_a_mistake_is_named(setting, message):
    with pytest.raises(UsageError, match=message):
        resolve(flags=parse_settings([setting]))


def test_a_broken_file_is_named_with_its_line(tmp_path):
    file = tmp_path / "config.toml"
    file.write_text("seed = 1\nloss = bce\n")
    with pytest.raises(UsageError, match=r"config\.toml.*line 2"):
        resolve(file=file)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_is_read(tmp_path, encoding):
    file = tmp_path / "config.toml"
    file.write_text("# Café\nseed = 7\n", encoding=encoding, newline="\r\n")
    assert resolve(file=file).seed == 7


@pytest.mark.parametrize("preset", [None, "ricb", "mread"])
def test_a_config_survives_json(preset):
    config = resolve(preset)
    assert Config.from_json(json.loads(json.dumps(config.to_json()))) == config


def test_the_manual_lists_every_key():
    listed = re.findall(r"`(\w+)`", (ROOT / "docs" / "configuration.md").read_text())
    assert {field.name for field in fields(Config)} - {"options"} <= set(listed)
