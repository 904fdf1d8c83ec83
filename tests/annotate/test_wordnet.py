"""WordNet's senses and Lin similarity against NLTK's own, and what happens when it is missing."""

import os
import random
import subprocess
import sys
import warnings
import zipfile
from unittest.mock import Mock
from urllib.error import URLError

import nltk
import pytest
from nltk.corpus.reader.wordnet import WordNetError

from eaecli.annotate import wordnet
from eaecli.errors import EaeError
from eaecli.options import build
from tests.model.structures.samples import SIZE, FakeEncoder, has_wordnet


@pytest.fixture
def installed(require):
    require(has_wordnet(), "NLTK's wordnet and wordnet_ic")


@pytest.fixture
def empty(monkeypatch, tmp_path):
    """An empty data folder, nothing loaded, and a downloader that finds no network."""
    monkeypatch.setattr(nltk.data, "path", [str(tmp_path)])
    monkeypatch.setattr(nltk, "download", Mock(side_effect=URLError("no network")))
    for name in ("reader", "frequencies"):
        monkeypatch.setattr(wordnet, name, getattr(wordnet, name).__wrapped__)
    (tmp_path / "corpora").mkdir(mode=0o700)
    return tmp_path / "corpora"


def test_senses_follow_the_part_of_speech(installed):
    assert wordnet.senses("Bomb", "PROPN")[0] == "bomb.n.01"
    assert wordnet.senses("bomb", "VERB")[0] == "bombard.v.02"
    assert wordnet.senses("a", "DET") == wordnet.senses("qzxv", "NOUN") == ()
    assert wordnet.gloss("bomb.n.01").startswith("an explosive device")


def test_lin_similarity_equals_nltks(installed):
    reader, counts = wordnet.reader(), wordnet.frequencies()
    lemmas = random.Random(0).sample(sorted(reader.all_lemma_names()), 40)
    # A root, instances, several parents, satellites, senses never counted, a cycle among verbs.
    lemmas += ["entity", "Paris", "dog", "person", "quick", "kill", "inhibit", "restrain"]
    synsets = list(dict.fromkeys(s for lemma in lemmas for s in reader.synsets(lemma)))

    def theirs(a, b):
        try:
            return a.lin_similarity(b, counts)
        except (WordNetError, ZeroDivisionError):
            return 0

    ours = wordnet.lin_similarities([synset.name() for synset in synsets])
    assert ours.ravel() == pytest.approx([theirs(a, b) for a in synsets for b in synsets])
    assert ((ours > 0.1) & (ours < 0.9)).sum() > 100


@pytest.mark.parametrize("name", ["gloss", "struct"])
def test_a_missing_wordnet_stops_construction_and_names_the_command(name, empty):
    with pytest.raises(EaeError, match=r"python -m nltk\.downloader --force wordnet$"):
        build("structures", name, {}, SIZE, FakeEncoder())


def test_only_struct_needs_the_information_content(empty, monkeypatch):
    monkeypatch.setattr(wordnet, "reader", Mock())
    build("structures", "gloss", {}, SIZE, FakeEncoder())
    with pytest.raises(EaeError, match=r"python -m nltk\.downloader --force wordnet_ic$"):
        build("structures", "struct", {}, SIZE, FakeEncoder())


def test_a_package_is_fetched_once_and_read_from_its_archive(empty):
    def download(package, **_):
        with zipfile.ZipFile(empty / f"{package}.zip", "w") as archive:
            archive.writestr(f"{package}/ic-brown.dat", "header\n1740n 8 ROOT\n1930n 2\n")
        (empty / f"{package}.zip").chmod(0o600)

    nltk.download.side_effect = download
    assert wordnet.frequencies()["n"] == wordnet.frequencies()["n"] == {0: 8, 1740: 8, 1930: 2}
    nltk.download.assert_called_once()


def test_a_damaged_copy_is_named(empty):
    (empty / "wordnet").mkdir(mode=0o700)
    with pytest.raises(EaeError, match=r"cannot read .*corpora.wordnet.*--force wordnet$"):
        wordnet.reader()


def test_nltks_reason_for_passing_over_a_copy_is_shown(empty, monkeypatch):
    def find(resource):
        warnings.warn("it is writable by another account", RuntimeWarning, stacklevel=1)
        raise LookupError(resource)

    monkeypatch.setattr(nltk.data, "find", find)
    with pytest.raises(EaeError, match="writable by another account"):
        wordnet.reader()


@pytest.mark.parametrize("mode", [0o664, 0o644])
def test_the_command_for_a_conda_environment_makes_a_readable_copy(
    mode, empty, monkeypatch, tmp_path, require
):
    require(hasattr(nltk, "pathsec"), "an NLTK that checks who can alter its data")
    prefix, packaged = tmp_path / "an env", tmp_path / "packaged"
    folder = prefix
    for part in "", "lib", "nltk_data", "corpora", "wordnet_ic":
        (folder := folder / part).mkdir(mode=0o700)
    packaged.write_text("header\n1740n 8 ROOT\n")
    packaged.chmod(mode)
    os.link(packaged, folder / "ic-brown.dat")
    monkeypatch.setattr(sys, "prefix", str(prefix))
    monkeypatch.setattr(nltk.data, "path", [f"{prefix}/nltk_data", f"{prefix}/lib/nltk_data"])

    with pytest.raises(EaeError, match="with: mkdir") as refusal:
        wordnet.frequencies()
    subprocess.run(str(refusal.value).rpartition("with: ")[2], shell=True, check=True)
    assert wordnet.frequencies()["n"] == {0: 8, 1740: 8}
