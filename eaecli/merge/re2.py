"""RE2 (Yang et al. 2019) with character embeddings: RICB's text matching module, equation 10.

A batch has no padding. The words of all its strings lie in one `(words, size)` matrix, `owner`
gives each word's string, and strings `2p` and `2p + 1` are pair `p`.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import layer_norm, normalize, pad

from eaecli.model.dropout import Dropout

HIDDEN = 150
CHARACTER_SIZE = 46
FLAGS = 3
"""How many yes-or-no features a word has."""


class Batch(NamedTuple):
    """Pairs of strings."""

    vectors: Tensor
    """`(words, embedding size)`: the frozen word embeddings."""
    characters: Tensor
    """`(words, width)`: each word's bytes, then zeros."""
    flags: Tensor
    """`(words, FLAGS)`: what the other string's spelling says of each word."""
    owner: Tensor
    """`(words,)`"""


def dense(inputs: int, *, dropout: float = 0.2) -> nn.Sequential:
    """One feed-forward layer."""
    linear = nn.Linear(inputs, HIDDEN)
    nn.init.kaiming_normal_(linear.weight)
    nn.init.zeros_(linear.bias)
    return nn.Sequential(Dropout(dropout), linear, nn.GELU())


def facing(owner: Tensor) -> Tensor:
    """`(words, words)`: whether two words are in the two strings of one pair."""
    return (owner ^ 1)[:, None] == owner


class Convolution(nn.Module):
    """A convolution with kernel 3 that stops at the ends of each string."""

    def __init__(self, inputs: int) -> None:
        super().__init__()
        self.dropout, self.kernel = Dropout(0.2), dense(3 * inputs, dropout=0)

    def forward(self, x: Tensor, owner: Tensor) -> Tensor:
        """`(words, HIDDEN)`"""
        x, joined = self.dropout(x), (owner[1:] == owner[:-1])[:, None]
        before, after = pad(x[:-1] * joined, (0, 0, 1, 0)), pad(x[1:] * joined, (0, 0, 0, 1))
        return self.kernel(torch.cat([before, x, after], -1))


class Alignment(nn.Module):
    """Scaled dot-product attention from each word to the other string."""

    def __init__(self, inputs: int) -> None:
        super().__init__()
        self.project = dense(inputs)

    def forward(self, x: Tensor, owner: Tensor) -> Tensor:
        """Each word's weighted mean of the other string's words, in the shape of `x`."""
        keys = self.project(x)
        similarity = keys @ keys.T / HIDDEN**0.5
        return similarity.masked_fill(~facing(owner), -torch.inf).softmax(-1) @ x


class Fusion(nn.Module):
    """Compare each word with what it aligns to, in three ways."""

    def __init__(self, inputs: int) -> None:
        super().__init__()
        self.views = nn.ModuleList(dense(2 * inputs, dropout=0) for _ in range(3))
        self.mix = dense(3 * HIDDEN)

    def forward(self, x: Tensor, aligned: Tensor) -> Tensor:
        """`(words, HIDDEN)`"""
        others = zip(self.views, (aligned, x - aligned, x * aligned), strict=True)
        return self.mix(torch.cat([view(torch.cat([x, other], -1)) for view, other in others], -1))


class Block(nn.Module):
    """Encoder, alignment and fusion."""

    def __init__(self, inputs: int) -> None:
        super().__init__()
        self.first, self.second = Convolution(inputs), Convolution(HIDDEN)
        self.align, self.fuse = Alignment(inputs + HIDDEN), Fusion(inputs + HIDDEN)

    def forward(self, x: Tensor, owner: Tensor) -> Tensor:
        """`(words, HIDDEN)`"""
        x = torch.cat([x, self.second(self.first(x, owner), owner)], -1)
        return self.fuse(x, self.align(x, owner))


class Embedding(nn.Module):
    """A word's projected embedding, characters, flags, and best cosine in the other string."""

    def __init__(self, embedding_size: int) -> None:
        super().__init__()
        self.dropout = Dropout(0.2)
        self.words = nn.Linear(embedding_size, HIDDEN - CHARACTER_SIZE - FLAGS - 1)
        self.characters = nn.Embedding(256, 16, padding_idx=0)
        self.trigrams = nn.Linear(3 * 16, CHARACTER_SIZE)

    def forward(self, batch: Batch) -> Tensor:
        """`(words, HIDDEN)`"""
        words = self.words(layer_norm(batch.vectors, batch.vectors.shape[1:]))
        trigrams = self.characters(pad(batch.characters, (1, 1)).unfold(1, 3, 1)).flatten(2)
        learned = torch.cat([words, self.trigrams(trigrams).amax(1)], -1)
        unit = normalize(batch.vectors, dim=-1)
        cosine = (unit @ unit.T).masked_fill(~facing(batch.owner), -1).amax(-1, keepdim=True)
        # These few features are scaled up, or the many learned ones would drown them.
        given = 3 * (2 * torch.cat([batch.flags, cosine], -1) - 1)
        return torch.cat([self.dropout(learned), given], -1)


class Re2(nn.Module):
    """Two blocks with an augmented residual connection, max-pooling, and a symmetric head."""

    def __init__(self, embedding_size: int) -> None:
        super().__init__()
        self.embed = Embedding(embedding_size)
        self.first, self.second = Block(HIDDEN), Block(2 * HIDDEN)
        self.head = nn.Sequential(dense(3 * HIDDEN), Dropout(0.2), nn.Linear(HIDDEN, 1))

    def forward(self, batch: Batch) -> Tensor:
        """`(pairs,)`: the logit that each pair's strings name one entity."""
        embedded, owner = self.embed(batch), batch.owner
        x = self.second(torch.cat([embedded, self.first(embedded, owner)], -1), owner)
        pooled = x.new_zeros(int(owner[-1]) + 1, HIDDEN).scatter_reduce(
            0, owner[:, None].expand_as(x), x, "amax", include_self=False
        )
        a, b = pooled[0::2], pooled[1::2]
        return self.head(torch.cat([a + b, (a - b).abs(), a * b], -1)).squeeze(-1)
