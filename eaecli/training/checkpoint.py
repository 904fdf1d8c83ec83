"""Training's state as one safetensors file: groups of tensors, and the curve so far."""

import json
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open
from safetensors.torch import load, save_file
from torch import Tensor

from eaecli.errors import EaeError
from eaecli.files import replacing

Tensors = dict[str, Tensor]
History = list[dict[str, Any]]


def write_tensors(tensors: Tensors, path: Path, metadata: dict[str, str] | None = None) -> None:
    """Copies are written, because on CUDA an LSTM's weights share one block of memory."""
    copies = {name: tensor.to("cpu", copy=True).contiguous() for name, tensor in tensors.items()}
    path.touch()
    mode = path.stat().st_mode
    save_file(copies, path, metadata)
    path.chmod(mode)  # The library's own file is for its owner alone.


def write_checkpoint(path: Path, groups: dict[str, Tensors], history: History) -> None:
    flat = {f"{group}/{name}": v for group, own in groups.items() for name, v in own.items()}
    with replacing(path) as scratch:
        write_tensors(flat, scratch, {"history": json.dumps(history)})


def read_checkpoint(path: Path) -> tuple[dict[str, Tensors], History]:
    groups: dict[str, Tensors] = {}
    try:
        for key, tensor in load(path.read_bytes()).items():
            group, _, name = key.partition("/")
            groups.setdefault(group, {})[name] = tensor
    except SafetensorError as error:
        raise EaeError(f"{path} is damaged; start again with --overwrite") from error
    with safe_open(path, framework="pt") as file:
        return groups, json.loads(file.metadata()["history"])
