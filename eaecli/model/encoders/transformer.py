"""Word vectors from a pretrained transformer."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate, chain
from pathlib import Path
from typing import Any, Literal, Self

import torch
from torch import Tensor, nn
from torch.nn.functional import embedding_bag
from torch.nn.utils.rnn import pad_sequence

from eaecli.errors import UsageError
from eaecli.model.device import each_in_parts
from eaecli.model.encoders.adapters import assign, trainable
from eaecli.model.encoders.checkpoint import load_model
from eaecli.model.encoders.pieces import PIECES_PER_WORD, Pieces
from eaecli.model.encoders.pretrained import locate
from eaecli.model.encoders.pruning import feed_forwards, prune
from eaecli.model.encoders.runtime import INT8, Runtime
from eaecli.words import Words

_DEFAULT = "sentence-transformers/all-mpnet-base-v2"
_REVISIONS = {
    _DEFAULT: "e8c3b32edf5434bc2275fc9bab85f82640a19130",
    "google-bert/bert-base-uncased": "86b5e0934494bd15c9632b12f734a8a67f723594",
    "sentence-transformers/all-MiniLM-L6-v2": "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
}
"""The bundled models', so that one download serves both extraction and training."""
_WINDOWS_PER_GPU_BATCH = 256
_WINDOWS_PER_THREAD = 16


class Transformer(nn.Module):
    """Any Hugging Face encoder, by name or folder, run over windows of whole sentences."""

    _place: Tensor
    """Empty, and on the encoder's device."""

    def __init__(
        self,
        source: str,
        *,
        layers: int = 9,
        window: int = 256,
        pooling: Literal["first", "mean"] = "first",
        rank: int = 0,
        precision: Literal["int8", "full"] = "int8",
        revision: str = "",
    ) -> None:
        """Fine-tuning trains adapters of this `rank`, or with 0 the layers themselves.

        `precision` is that of an encoder which is on the CPU and is not being trained.
        """
        super().__init__()
        if rank < 0:
            raise UsageError("transformer.rank cannot be negative")
        if layers < 1:
            raise UsageError("transformer.layers must be at least 1")
        source = source or _DEFAULT
        revision = revision or ("" if Path(source).is_dir() else _REVISIONS.get(source, ""))
        self._folder, self.revision = locate(source, revision)
        self.source = str(self._folder.resolve()) if Path(source).is_dir() else source
        self.pieces = Pieces(self._folder, self.revision)
        shortest, longest = 2 * PIECES_PER_WORD, self.pieces.longest_window
        if not shortest <= window <= longest:
            raise UsageError(f"transformer.window must be {shortest} to {longest}")
        self.layers = min(layers, self.pieces.layers)
        self.window, self.pooling, self.rank, self.precision = window, pooling, rank, precision
        self.size, self.embedding_size = self.pieces.size, self.pieces.embedding_size
        self.model: Any = None
        """The torch model, once something has needed it."""
        self._runtime: Runtime | None = None
        self._adopted: Mapping[str, Tensor] | None = None
        self._digest = ""
        self._unfrozen = False
        self.register_buffer("_place", torch.empty(0, device="cpu"), persistent=False)
        self.eval()

    @property
    def identity(self) -> object:
        """All that the vectors depend on."""
        identity = ["transformer", 1, self.revision, self.layers, self.window, self.pooling]
        arithmetic = INT8 if self._in_int8 else [] if self._on_cpu else ["autocast"]
        return [*identity, *arithmetic, *([self._digest] if self._digest else [])]

    @property
    def _on_cpu(self) -> bool:
        return self._place.device.type == "cpu"

    @property
    def _in_int8(self) -> bool:
        return self.precision == "int8" and self._on_cpu and not self._unfrozen

    def train(self, mode: bool = True) -> Self:
        """A CPU does without dropout in here, which would halve the speed of fine-tuning."""
        return super().train(mode and not self._on_cpu)

    def unfreeze(self) -> dict[str, Tensor]:
        """The parameters that fine-tuning trains. From now on, torch does the encoding."""
        self._unfrozen, self._runtime = True, None
        return trainable(self._torch_model(), self.rank)

    def check_prunable(self, neurons: int) -> None:
        """Refuse what `prune` cannot do."""
        if self.rank:
            raise UsageError("neurons needs transformer.rank=0: adapters keep the layers' shapes")
        widths = [up.out_features for _, up, _ in feed_forwards(self._torch_model())]
        if not widths:
            raise UsageError(f"neurons needs plain feed-forward layers, which {self.source} lacks")
        if not self.size < neurons <= max(widths):
            raise UsageError(f"neurons must be {self.size + 1} to {max(widths)} for this encoder")

    def prune(self, neurons: int, sample: Iterable[Words]) -> None:
        """Keep so many neurons in each feed-forward layer, chosen by their work on a sample."""

        def run() -> None:
            for text in sample:
                self([text])

        prune(self._torch_model(), neurons, run)

    def adopt(self, weights: Mapping[str, Tensor], digest: str) -> None:
        """Take fine-tuned weights. They are read only when a torch model is needed."""
        if self.model is not None:
            assign(self.model, self.rank, weights)
        self._adopted, self._digest, self._runtime = weights, digest, None

    def forward(self, texts: Sequence[Words]) -> list[Tensor]:
        """One `(words, size)` matrix for each text."""
        windows = [window for text in texts for window in self._windows(text)]
        if self._in_int8:
            vectors = self._encode_in_batches(windows)
        elif self._on_cpu:
            # One window fills a CPU, and unpadded it gives the same bits whatever its neighbours.
            vectors = [self._encode([window]) for window in windows]
        else:  # Gradients need the range of bfloat16; float16 is the more exact.
            self._torch_model()
            with torch.autocast("cuda", torch.bfloat16 if self.training else torch.float16):
                vectors = self._encode_in_batches(windows)
        return list(torch.cat(vectors).split([len(text) for text in texts]))

    def embed(self, forms: Sequence[str]) -> Tensor:
        """The mean of each word's piece embeddings, on the CPU."""
        return _means(self.pieces.table, list(map(self.pieces.of, forms)))

    def _load(self) -> Any:
        model = load_model(self._folder, self.layers)
        if self._adopted is not None:
            assign(model, self.rank, self._adopted)
        return model

    def _torch_model(self) -> Any:
        if self.model is None:
            with torch.inference_mode(False):  # It outlives the call, and may yet be trained.
                self.model = self._load().to(self._place.device).train(self.training)
        return self.model

    def _states(self, windows: list[Tensor]) -> Tensor:
        """`(windows, pieces, size)`, padded to the longest, from each window's ids."""
        if not self._in_int8:
            ids = pad_sequence(windows, batch_first=True, padding_value=-1).to(self._place.device)
            output = self._torch_model()(input_ids=ids.clamp(min=0), attention_mask=ids >= 0)
            return output.last_hidden_state
        if self._runtime is None:
            key = [self.revision, self.layers, self._digest and [self._digest, self.rank]]
            self._runtime = Runtime(key, self._load, self.pieces, self.window)
        return pad_sequence(self._runtime(windows), batch_first=True)

    def _windows(self, text: Words) -> Iterator[list[list[int]]]:
        """Each window's words, as piece ids. Windows are even, and end at sentence ends."""
        pieces = list(map(self.pieces.of, text.forms))
        before = list(accumulate(map(len, pieces), initial=0))
        ends = [end for _, end in text.sentences]
        room, start = self.window - 2, 0
        while start < len(pieces):
            left = before[-1] - before[start]
            even = before[start] + left / -(-left // room)
            furthest = bisect_right(before, before[start] + room) - 1
            fitting = ends[bisect_left(ends, start + 1) : bisect_right(ends, furthest)]
            end = next((e for e in fitting if before[e] >= even), max(fitting, default=furthest))
            yield pieces[start:end]
            start = end

    def _encode_in_batches(self, windows: Sequence[list[list[int]]]) -> list[Tensor]:
        if self._unfrozen and torch.is_grad_enabled():
            return [self._encode(windows)]  # Parts would keep all activations: the trainer shrinks.
        on_cpu = _WINDOWS_PER_THREAD * torch.get_num_threads()
        step = on_cpu if self._on_cpu else _WINDOWS_PER_GPU_BATCH
        batches = (windows[i : i + step] for i in range(0, len(windows), step))
        return list(each_in_parts(lambda part: [self._encode(part)], batches))

    def _encode(self, windows: Sequence[list[list[int]]]) -> Tensor:
        """The vectors of all the windows' words, in order."""
        opening, closing = self.pieces.opening, self.pieces.closing
        rows = [
            torch.tensor([opening, *chain.from_iterable(window), closing], device="cpu")
            for window in windows
        ]
        states = self._states(rows)
        positions: list[Sequence[int]] = []
        for row, window in enumerate(windows):
            at = row * states.shape[1] + 1
            for word in window:
                positions.append(range(at, at + (len(word) if self.pooling == "mean" else 1)))
                at += len(word)
        return _means(states.flatten(0, 1), positions)


def _means(table: Tensor, groups: Sequence[Sequence[int]]) -> Tensor:
    """The mean of each group of rows."""
    rows = table.new_tensor([row for group in groups for row in group], dtype=torch.long)
    starts = table.new_tensor(list(accumulate(map(len, groups), initial=0))[:-1], dtype=torch.long)
    return embedding_bag(rows, table, starts, mode="mean")
