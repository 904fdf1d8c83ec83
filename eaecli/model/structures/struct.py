"""The WordNet hierarchy-based structure (MREAD, section 2.2)."""

from collections.abc import Sequence

import torch
from torch import Tensor

from eaecli.annotate import wordnet
from eaecli.model.encoders import Encoder
from eaecli.model.structures.senses import Senses, SynsetStructure


class Hierarchy(SynsetStructure):
    """The Lin similarity of the words' synsets in WordNet's hierarchy."""

    name = "struct"

    def __init__(self, size: int, encoder: Encoder, *, senses: Senses = "first") -> None:
        super().__init__(encoder, senses)
        wordnet.frequencies()  # If they are missing, say so before any costly work.

    def similarities(self, synsets: Sequence[str]) -> Tensor:
        """Lin similarities within nouns and within verbs, and zero elsewhere."""
        return torch.from_numpy(wordnet.lin_similarities(synsets)).float()
