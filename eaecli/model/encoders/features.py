"""A frozen encoder's vectors, in half precision, computed afresh or through the disk cache."""

from collections.abc import Iterator, Sequence

import torch
from safetensors.torch import load, save
from torch import Tensor

from eaecli.cache import cached
from eaecli.model.encoders import Encoder
from eaecli.progress import progress
from eaecli.words import Words

_TEXTS_PER_GPU_CALL = 128
_TEXTS_PER_THREAD = 8


def features(encoder: Encoder, texts: Sequence[Words]) -> Iterator[Tensor]:
    """Each text's vectors, on the encoder's device. They are rounded as the cache rounds them."""
    for vectors, lengths in _calls(encoder, texts):
        yield from vectors.split(lengths)


def on_the_host(encoder: Encoder, texts: Sequence[Words]) -> Iterator[Tensor]:
    """The same, on the CPU."""
    for vectors, lengths in _calls(encoder, texts):
        yield from vectors.cpu().split(lengths)


def cached_features(encoder: Encoder, texts: Sequence[Words]) -> list[Tensor]:
    """The same, kept on disk."""
    return cached(
        "features",
        texts,
        key=lambda text: [encoder.identity, text.forms, text.sentences],
        compute=lambda missing: progress(on_the_host(encoder, missing), "Encoding", len(missing)),
        dump=lambda vectors: save({"vectors": vectors}),
        load=lambda data: load(data)["vectors"],
    )


def _calls(encoder: Encoder, texts: Sequence[Words]) -> Iterator[tuple[Tensor, list[int]]]:
    """Runs of texts: their vectors end to end, and their lengths."""
    on_cpu = _TEXTS_PER_THREAD * torch.get_num_threads()
    step = _TEXTS_PER_GPU_CALL if torch.cuda.is_initialized() else on_cpu
    for i in range(0, len(texts), step):
        with torch.no_grad():
            matrices = encoder(texts[i : i + step])
        yield torch.cat(matrices).half(), [len(matrix) for matrix in matrices]
