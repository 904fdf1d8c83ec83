"""The disk cache. An entry is named by a hash of all that it depends on, so none goes stale."""

import hashlib
import json
import os
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TypeVar

from platformdirs import user_cache_path

from eaecli.errors import log
from eaecli.files import replacing

Item = TypeVar("Item")
Value = TypeVar("Value")


def cache_folder() -> Path:
    """`EAE_CACHE`, or the user's cache folder."""
    return Path(os.environ.get("EAE_CACHE") or user_cache_path("eae"))


def digest(key: object) -> str:
    """A hash of anything that JSON can hold."""
    return hashlib.sha256(json.dumps(key, sort_keys=True).encode()).hexdigest()


def file_digest(path: Path) -> str:
    """A hash of a file's content."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def cached(
    kind: str,
    items: Sequence[Item],
    *,
    key: Callable[[Item], object],
    compute: Callable[[list[Item]], Iterable[Value]],
    dump: Callable[[Value], bytes],
    load: Callable[[bytes], Value],
) -> list[Value]:
    """One value for each item. Those that are missing or damaged are computed and stored."""
    names = [digest(key(item)) for item in items]
    folder = cache_folder() / kind
    values: dict[str, Value] = {}
    missing: dict[str, Item] = {}
    for name, item in dict(zip(names, items, strict=True)).items():
        missing[name] = item
        with suppress(Exception):  # Whatever is wrong with an entry, the cure is to rebuild it.
            values[name] = load((folder / name).read_bytes())
            del missing[name]
    if missing:
        for name, value in zip(missing, compute(list(missing.values())), strict=True):
            values[name] = value
            try:
                with replacing(folder / name) as scratch:
                    scratch.write_bytes(dump(value))
            except OSError as error:
                _warn_once(folder.parent, error.strerror)
    return [values[name] for name in names]


@cache
def _warn_once(folder: Path, reason: str | None) -> None:
    log.warning("going on without the cache in %s (%s); EAE_CACHE moves it", folder, reason)
