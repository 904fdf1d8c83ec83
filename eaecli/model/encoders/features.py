"""A frozen encoder's vectors, in half precision, computed afresh or through the disk cache."""

from collections.abc import Iterator, Sequence

import torch
from safetensors.torch import load, save
from torch import Tensor

from eaecli.cache import cached
from eaecli.model.encoders import Encoder
from eaecli.progress import progress
from eaecli.words import Words

_TEXTS_PER_CALL = 16


def features(encoder: Encoder, texts: Sequence[Words]) -> Iterator[Tensor]:
    """Each text's vectors. Training and extraction both take them rounded, so the two agree."""
    for i in range(0, len(texts), _TEXTS_PER_CALL):
        with torch.no_grad():
            vectors = encoder(texts[i : i + _TEXTS_PER_CALL])
        yield from (matrix.half().cpu() for matrix in vectors)


def cached_features(encoder: Encoder, texts: Sequence[Words]) -> list[Tensor]:
    """The same, kept on disk."""
    return cached(
        "features",
        texts,
        key=lambda text: [encoder.identity, text.forms, text.sentences],
        compute=lambda missing: progress(features(encoder, missing), "Encoding", len(missing)),
        dump=lambda vectors: save({"vectors": vectors}),
        load=lambda data: load(data)["vectors"],
    )
