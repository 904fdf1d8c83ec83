"""Mentions, a small encoder and a matcher fitted with it."""

import zlib
from itertools import product

import pytest
import torch

from eaecli.document import Argument, Document, Event, Mention
from eaecli.merge.tmm import TextMatchingMerger


class HashedEncoder:
    """A fixed random vector for each word."""

    identity = "hashed"

    def __init__(self, size=16, salt=0):
        self.embedding_size, self.salt = size, salt

    def embed(self, forms):
        seeds = [torch.Generator().manual_seed(zlib.crc32(f.encode(), self.salt)) for f in forms]
        return torch.stack([torch.randn(self.embedding_size, generator=seed) for seed in seeds])


@pytest.fixture(scope="session")
def hashed_encoder():
    return HashedEncoder


@pytest.fixture(scope="session")
def mentions():
    """Mentions in text order, from strings or from (string, score) pairs."""

    def mentions(*items):
        found, start = [], 0
        for item in items:
            text, score = (item, 0.5) if isinstance(item, str) else item
            found.append(Argument("Victim", text, start, start + len(text), score))
            start += len(text) + 1
        return found

    return mentions


@pytest.fixture(scope="session")
def labelled():
    """A gold document, from each entity's strings."""

    def labelled(*entities):
        arguments = [Argument("Victim", e[0], mentions=list(map(Mention, e))) for e in entities]
        return Document("d", "", [Event(arguments=arguments)])

    return labelled


@pytest.fixture(scope="session")
def gold(labelled):
    people = product(["ana", "luis", "rosa"], ["vega", "soto", "mora", "rey"])
    return [
        labelled([f"{first} {last}", last], ["shining path", "sendero"], ["houses"], ["vehicle"])
        for first, last in people
    ]


@pytest.fixture(scope="session")
def saved(gold, tmp_path_factory):
    merger = TextMatchingMerger(epochs=5)
    assert merger.fit(gold, HashedEncoder(), seed=0)
    path = tmp_path_factory.mktemp("tmm") / "tmm.safetensors"
    merger.save(path)
    return path


@pytest.fixture(scope="session")
def tmm(saved):
    merger = TextMatchingMerger()
    merger.load(saved, HashedEncoder())
    return merger
