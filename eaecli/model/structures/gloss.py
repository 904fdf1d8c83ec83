"""The glossary-based structure (MREAD, section 2.2)."""

from collections.abc import Sequence
from functools import lru_cache

import torch
from torch import Tensor
from torch.nn.functional import normalize

from eaecli.annotate import wordnet
from eaecli.model.encoders import Encoder
from eaecli.model.structures.senses import Senses, SynsetStructure
from eaecli.words import tokenize


class Gloss(SynsetStructure):
    """The cosine similarity of the words' WordNet glosses."""

    name = "gloss"

    def __init__(self, size: int, encoder: Encoder, *, senses: Senses = "first") -> None:
        super().__init__(encoder, senses)

        @lru_cache(maxsize=1 << 15)
        def vector(synset: str) -> Tensor:
            """The max-pool of a gloss's word embeddings, at unit length."""
            return normalize(encoder.embed(tokenize(wordnet.gloss(synset))).amax(0), dim=0)

        self._vector = vector

    def similarities(self, synsets: Sequence[str]) -> Tensor:
        """The cosines. Some may be negative."""
        vectors = torch.stack([self._vector(synset) for synset in synsets])
        return (vectors @ vectors.T).cpu()
