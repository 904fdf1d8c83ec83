"""An encoder's layers in int8, exported once and run by ONNX Runtime."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache, partial
from itertools import cycle, islice
from typing import Any

import torch
from torch import Tensor

from eaecli.cache import RUNTIMES, cached
from eaecli.errors import EaeError, log
from eaecli.model.encoders.export import export
from eaecli.model.encoders.pieces import Pieces
from eaecli.words import tokenize

INT8 = ["int8", 2]
"""Names this way of rounding in cache keys."""
_LEAST_COSINE = 0.95
_FEWEST_WINDOWS_PER_THREAD = 2
_SAMPLE = """
A fire broke out at a grain store in the port of Valmora late on Tuesday, killing two workers and
injuring at least 17, the interior ministry said. "We heard a loud blast, and then the roof came
down," said Teresa Okafor, 54, who runs a cafe across the street. Police have not ruled out an
attack, although no group has claimed responsibility. Three men were arrested near the border on 9
March after soldiers found rifles, explosives and false papers in their truck. The company (a unit
of Northway Holdings) put its losses at $4.2 million, and its shares fell by 6 percent. Why did the
alarm fail? Opposition leaders demanded an inquiry, but President Halvorsen's office declined to
comment. Meanwhile, talks between the government and the unions are to resume next week; they have
been stalled since 2019 over pay, pensions and safety. Doctors at the university hospital reported
that most patients would soon go home. Heavy rain is expected in the north, where farmers are still
repairing roads and bridges -- and the football final has been put off until Sunday.
"""
"""Shows the export how large each channel's values are. Changing it changes `INT8`."""


class Runtime:
    """Runs each window alone, so no piece is ever rounded on another window's scale."""

    def __init__(self, key: object, load: Callable[[], Any], pieces: Pieces, window: int) -> None:
        """`load` gives a fresh torch model, if the cache has no graph for it under `key`."""
        self._pieces, self._session = pieces, lru_cache(maxsize=2)(_session)
        [self._graph] = cached(
            RUNTIMES,
            [[INT8, key, window]],
            key=lambda key: key,
            compute=lambda _: [_checked_export(load, pieces, window)],
            dump=bytes,
            load=self._open,
        )

    def __call__(self, windows: Sequence[Tensor]) -> list[Tensor]:
        """The states of each window's pieces, computed on as many threads as torch has.

        Threads that share a window wait for each other, so given enough windows each takes its own.
        """
        threads = torch.get_num_threads()
        embeddings = [self._pieces.table.index_select(0, ids) for ids in windows]
        if threads == 1 or len(windows) < _FEWEST_WINDOWS_PER_THREAD * threads:
            return [_run(self._session(self._graph, threads), window) for window in embeddings]
        with ThreadPoolExecutor(threads) as pool:
            return list(pool.map(partial(_run, self._session(self._graph, 1)), embeddings))

    def _open(self, graph: bytes) -> bytes:
        """A graph that this version of the runtime refuses counts as damaged."""
        self._session(graph, torch.get_num_threads())
        return graph


@torch.no_grad()
def _checked_export(load: Callable[[], Any], pieces: Pieces, window: int) -> bytes:
    """Tracing can go wrong unseen, so the graph must agree with torch at another length."""
    log.info("Making an int8 copy of the encoder. It is kept on disk.")
    text = cycle(piece for form in tokenize(_SAMPLE) for piece in pieces.of(form))
    ids = [pieces.opening, *islice(text, window - 2), pieces.closing]
    sample, model = pieces.table[torch.tensor(ids, device="cpu")], load()
    trial = torch.cat([sample[: window * 3 // 4], sample[-1:]])
    with torch.device("cpu"):
        expected = model(inputs_embeds=trial[None]).last_hidden_state[0]
    try:
        graph = export(model, sample)
        cosine = torch.cosine_similarity(_run(_session(graph, 1), trial), expected).mean()
        if not cosine >= _LEAST_COSINE:
            raise ValueError(f"its vectors have a cosine of {cosine:.2f} to the exact ones")
    except Exception as error:  # The model's own code, the exporter's and the runtime's all run.
        reason = str(error).strip().partition("\n")[0]
        raise EaeError(
            f"this encoder cannot run in int8 ({reason}); use --set transformer.precision=full"
        ) from error
    return graph


def _session(graph: bytes, threads: int) -> Any:
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # Else it reports its use to Microsoft.
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.add_session_config_entry("session.force_spinning_stop", "1")  # Torch runs next.
    options.enable_mem_pattern = False  # It would keep a plan for each length.
    options.log_severity_level = 4  # Errors are raised too.
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])


def _run(session: Any, embeddings: Tensor) -> Tensor:
    return torch.from_numpy(session.run(None, {"embeddings": embeddings.numpy()})[0])
