"""What the tests of structures and combiners share."""

import zlib

import nltk
import torch

SIZE = 5


def has_wordnet():
    try:
        return all(
            nltk.data.find(f"corpora/{name}/") is not None for name in ("wordnet", "wordnet_ic")
        )
    except LookupError:
        return False


class FakeEncoder(torch.nn.Module):
    """Gives each spelling its own random vector, in and out of context."""

    size = embedding_size = 64

    def __init__(self, identity="fake"):
        super().__init__()
        self.weight = torch.nn.Parameter(torch.zeros(1))
        self.identity = identity
        self.encoded = []

    def embed(self, forms):
        seeds = [torch.Generator().manual_seed(zlib.crc32(form.encode())) for form in forms]
        return torch.stack([torch.randn(self.size, generator=seed) for seed in seeds])

    def forward(self, texts):
        self.encoded += [" ".join(text.forms) for text in texts]
        return [self.embed(text.forms) for text in texts]
