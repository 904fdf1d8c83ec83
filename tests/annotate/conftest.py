from importlib.util import find_spec

import pytest
from stanza.resources import common

from eaecli.annotate import pipeline


@pytest.fixture(autouse=True)
def fresh(monkeypatch, tmp_path):
    """No cached parse, no loaded annotator, and none of Stanza's models."""
    monkeypatch.setenv("EAE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(common, "DEFAULT_MODEL_DIR", str(tmp_path / "stanza"))
    pipeline._ready.cache_clear()
    yield
    pipeline._ready.cache_clear()


@pytest.fixture
def spacy_model(require):
    require(find_spec("spacy") and find_spec("en_core_web_sm"), "spaCy and its en_core_web_sm")
