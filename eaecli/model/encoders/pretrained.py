"""Find a Hugging Face model on disk, or fetch it."""

from pathlib import Path

from eaecli.cache import digest, file_digest
from eaecli.errors import EaeError, log

_WEIGHTS = "model.safetensors"
_FILES = [
    "config.json",
    "tokenizer*",
    "special_tokens_map.json",
    "vocab.*",
    "merges.txt",
    "*.model",
]


def locate(source: str, revision: str) -> tuple[Path, str]:
    """The folder that holds a model, and its revision. A model on disk needs no network."""
    if Path(source).is_dir():
        files = sorted(path for path in Path(source).iterdir() if path.is_file())
        found = digest([file_digest(path) for path in files])
        if revision and found != revision:
            raise EaeError(f"the encoder in {source} has changed since the model was trained")
        return Path(source), found

    from huggingface_hub import hf_hub_download, snapshot_download, try_to_load_from_cache

    try:
        weights = try_to_load_from_cache(source, _WEIGHTS, revision=revision or None)
        if not isinstance(weights, str):
            log.info("Fetching the encoder %s from huggingface.co. It is kept on disk.", source)
            # The weights come last, so that their presence vouches for the other files.
            folder = snapshot_download(source, revision=revision or None, allow_patterns=_FILES)
            weights = hf_hub_download(source, _WEIGHTS, revision=Path(folder).name)
    except Exception as error:  # The hub raises its own errors, its HTTP client's and OSError.
        reason = str(error).strip().partition("\n")[0]
        raise EaeError(
            f"the encoder {source!r} is not on disk and could not be fetched from huggingface.co "
            f"({reason}). Check the name and the connection. The model must have {_WEIGHTS}."
        ) from error
    return Path(weights).parent, Path(weights).parent.name
