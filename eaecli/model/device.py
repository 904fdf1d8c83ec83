"""Where the network runs."""

import torch

from eaecli.errors import UsageError


def choose_device(name: str) -> torch.device:
    """`auto` is CUDA where there is one, else the CPU."""
    if name not in ("auto", "cpu", "cuda"):
        raise UsageError(f"unknown device {name!r}; choose from auto, cpu, cuda")
    if name != "cpu" and torch.cuda.is_available():
        return torch.device("cuda")
    if name == "cuda":
        reason = "it finds no GPU" if torch.version.cuda else "it was built without CUDA"
        raise UsageError(f"PyTorch {torch.__version__} cannot use CUDA: {reason}. Use --device cpu")
    return torch.device("cpu")
