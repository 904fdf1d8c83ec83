"""Fixtures for small encoders and models that need no network, made from the bundled corpus."""

import random
from importlib.util import find_spec

import pytest

from eaecli.formats.reading import read_documents
from eaecli.formats.writing import write_documents
from eaecli.training.corpus import CORPUS
from eaecli.words import tokenize
from eaecli.workflows.train import train

SMALL = {"hidden": 16, "classifier_size": 32, "spare_mergers": [], "learning_rate": 0.01}


@pytest.fixture(scope="session")
def corpus():
    """The bundled corpus, whose events have triggers and whose documents list candidates."""
    return list(read_documents([CORPUS]))


@pytest.fixture(scope="session")
def vocabulary(corpus):
    return sorted({word for document in corpus for word in tokenize(document.text.lower())})


@pytest.fixture(scope="session")
def triggered(corpus, tmp_path_factory):
    """A file of twelve documents from it."""
    path = tmp_path_factory.mktemp("data") / "triggered.jsonl"
    write_documents([one for one in corpus if one.events][:12], path)
    return path


@pytest.fixture(scope="session")
def vectors(vocabulary, tmp_path_factory):
    """An `--encoder` of random static vectors."""
    path, chance = tmp_path_factory.mktemp("vectors") / "glove.txt", random.Random(0)
    rows = ([word, *(f"{chance.gauss():.3f}" for _ in range(24))] for word in vocabulary)
    path.write_text("".join(" ".join(row) + "\n" for row in rows), encoding="utf-8")
    return f"static:{path}"


@pytest.fixture(scope="session")
def tiny_bert(vocabulary, tmp_path_factory):
    """The folder of a randomly initialised BERT. It spells long words letter by letter."""
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    letters = sorted(set("".join(vocabulary)))
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters, *(f"##{c}" for c in letters)]
    pieces += [word for word in vocabulary if 1 < len(word) < 10]
    folder = tmp_path_factory.mktemp("bert")
    BertTokenizer(vocab={piece: i for i, piece in enumerate(pieces)}).save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"hidden_size": 16, "intermediate_size": 32, "num_attention_heads": 2}
    BertModel(BertConfig(vocab_size=len(pieces), num_hidden_layers=2, **sizes)).save_pretrained(
        folder
    )
    return folder


@pytest.fixture(scope="session")
def small(vectors):
    """Settings for a model that trains in a moment."""
    return SMALL | {"encoder": vectors, "epochs": 2}


@pytest.fixture(scope="session")
def small_flags(small):
    """The same as flags."""
    return [part for key, value in small.items() for part in ("--set", f"{key}={value}")]


@pytest.fixture(scope="session")
def pooled_model(small, tmp_path_factory):
    """The folder of a small model for plain text."""
    return train(output=tmp_path_factory.mktemp("pooled"), settings=small | {"epochs": 15}).path


@pytest.fixture(scope="session")
def triggered_model(small, triggered, tmp_path_factory):
    """The folder of a small model that is trained and selected on `triggered`."""
    folder = tmp_path_factory.mktemp("triggered")
    settings = small | {"epochs": 25, "dropout": 0, "batch_size": 2}
    return train([triggered], [triggered], folder, settings=settings).path


@pytest.fixture(scope="session")
def linguistics(require):
    """spaCy's models and WordNet."""
    import nltk

    require(all(map(find_spec, ["en_core_web_sm", "en_core_web_md"])), "spaCy's sm and md models")
    try:
        nltk.data.find("corpora/wordnet_ic/")
    except LookupError:
        require(False, "NLTK's wordnet and wordnet_ic")
