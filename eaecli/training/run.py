"""An unfinished training run, kept in the model's folder so that it can go on after a kill."""

import json
from contextlib import suppress
from dataclasses import asdict, dataclass
from itertools import count
from pathlib import Path
from typing import Any

from eaecli.config import Config
from eaecli.errors import EaeError, UsageError
from eaecli.files import replacing
from eaecli.model.folder import CONFIG, ModelFolder

MODELS = Path("models")
_UNFINISHED = "unfinished"


@dataclass
class Request:
    """What a run was asked to do."""

    config: Config
    data: list[str]
    dev: list[str]
    format: str | None
    fingerprint: str
    init: str | None
    """The folder of the model that it starts from."""


class Run:
    """The folder `unfinished/` inside a model's, with the request and the last checkpoint."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.checkpoint = folder / _UNFINISHED / "checkpoint.safetensors"
        self._request = folder / _UNFINISHED / "request.json"

    @classmethod
    def new(cls) -> "Run":
        """In the first free folder under `models/`."""
        MODELS.mkdir(exist_ok=True)
        for number in count(1):
            try:
                (MODELS / f"model-{number}").mkdir()
                break
            except FileExistsError:
                continue
        return cls(MODELS / f"model-{number}")

    @classmethod
    def latest(cls) -> "Run":
        """The unfinished run under `models/` that began last."""
        requests = list(MODELS.glob(f"*/{_UNFINISHED}/request.json"))
        if not requests:
            raise UsageError(f"there is no unfinished run under {MODELS}/; name its folder with -o")
        return cls(max(requests, key=lambda path: path.stat().st_mtime).parent.parent)

    @property
    def finished(self) -> bool:
        return (self.folder / CONFIG).exists() and not self._request.exists()

    def request(self) -> Request | None:
        """The stored request, if a run is unfinished here."""
        if not self._request.exists():
            return None
        try:
            stored: dict[str, Any] = json.loads(self._request.read_bytes())
            return Request(Config.from_json(stored.pop("config")), **stored)
        except (ValueError, KeyError, TypeError) as error:
            raise EaeError(f"{self._request} is damaged; start again with --overwrite") from error

    def check_free(self, overwrite: bool) -> None:
        """Refuse a folder that holds a model, a run or anything else, unless asked to go on."""
        if self._request.exists():
            if not overwrite:
                raise UsageError(
                    f"{self.folder} holds an unfinished run; add --resume or --overwrite"
                )
        elif self.finished:
            if not overwrite:
                raise UsageError(f"{self.folder} holds a model; add --overwrite to replace it")
            ModelFolder.open(self.folder)  # Never replace another program's config.json.
        elif self.folder.is_file() or any(p.name != _UNFINISHED for p in self.folder.glob("*")):
            raise UsageError(f"{self.folder} is in use; give -o a new or empty folder")

    def begin(self, request: Request) -> None:
        """Record the request. An older model here stays whole until the new one is finished."""
        self.checkpoint.unlink(missing_ok=True)
        with replacing(self._request) as scratch:
            scratch.write_text(json.dumps(asdict(request), indent=1), encoding="utf-8")

    def end(self) -> None:
        """Remove the run's own files, with any that a kill left half written."""
        own = self._request.parent
        for path in [self._request, self.checkpoint, *own.glob(".*.part"), *own.glob(".tmp*")]:
            path.unlink(missing_ok=True)
        with suppress(OSError):
            own.rmdir()
