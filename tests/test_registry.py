import json

import pytest

from eaecli import registry
from eaecli.errors import EaeError
from eaecli.merge.strings import ExactMerger


@pytest.fixture
def broken_plugin(tmp_path, monkeypatch):
    """An installed package with a merger that cannot be imported and one with a taken name."""
    (tmp_path / "eae_broken.py").write_text("raise RuntimeError('no licence file')")
    info = tmp_path / "eae_broken-1.0.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: eae-broken\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text("[eae.mergers]\nfancy=eae_broken:A\nexact=eae_broken:B")
    monkeypatch.syspath_prepend(tmp_path)
    registry._entries.cache_clear()
    yield
    registry._entries.cache_clear()


def test_every_built_in_component_loads_and_says_what_it_does(eae):
    listed = [one for one in json.loads(eae("plugins", "--json").out) if one["package"] == "eaecli"]
    assert {one["stage"] for one in listed} == set(registry.STAGES)
    assert [one for one in listed if one["error"] or not one["summary"]] == []


def test_a_broken_plugin_is_named_and_stops_nothing_else(broken_plugin, eae):
    result = eae("plugins", "--json")
    errors = {one["name"]: one["error"] for one in json.loads(result.out) if one["error"]}
    assert result.status == 0
    assert errors.keys() == {"fancy", "exact"}
    assert "taken by eaecli" in errors["exact"]
    assert registry.load("mergers", "exact") is ExactMerger
    with pytest.raises(EaeError, match=r"'fancy' of the package eae-broken .*no licence file"):
        registry.load("mergers", "fancy")
    assert "eae-broken" in eae("plugins").out
