"""From the paths that a user names to files, and to the ids of text files."""

import glob
import os
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from pathlib import Path

from eaecli.errors import EaeError, UsageError, log


def find_files(
    paths: Sequence[str | Path], suffixes: Collection[str], report: Callable[[EaeError], None]
) -> list[Path | None]:
    """Each file once, in the order named. None is standard input."""
    files: dict[str, Path | None] = {}
    skipped: dict[str, Path] = {}
    for name in map(str, paths):
        if name == "-":
            files[name] = None
            continue
        if not (matches := _matches(name)):
            report(EaeError(f"{name}: no such file or folder"))
        for match in matches:
            if not os.path.isdir(match):  # noqa: PTH112 - Path's raises if access is denied.
                files.setdefault(os.path.realpath(match), match)
                continue
            inside = sorted(_walk(match, report))
            for path in inside:
                kept = files if path.suffix.lower() in suffixes else skipped
                kept.setdefault(os.path.realpath(path), path)
            if not any(path.suffix.lower() in suffixes for path in inside):
                kinds = ", ".join(sorted(suffixes))
                report(EaeError(f"{match}: the folder holds no file to read ({kinds})"))
    if others := [path for key, path in skipped.items() if key not in files]:
        count = "1 file" if len(others) == 1 else f"{len(others)} files"
        log.info("Skipped %s of a kind that is not read, such as %s.", count, others[0])
    return list(files.values())


def text_ids(files: Sequence[Path]) -> dict[Path, str]:
    """Each file's name without its extension, lengthened only as far as it collides."""
    parts = {path: Path(os.path.normpath(path.absolute())).parts[1:] for path in files}
    stems = Counter((*parts[path][:-1], path.stem) for path in files)
    for path in files:
        if stems[stem := (*parts[path][:-1], path.stem)] == 1:  # Else the extension must stay.
            parts[path] = stem
    ids: dict[Path, str] = {}
    for depth in range(1, max(map(len, parts.values()), default=0) + 1):
        counts = Counter(names[-depth:] for names in parts.values())
        for path, names in parts.items():
            if counts[names[-depth:]] == 1:
                ids.setdefault(path, "/".join(names[-depth:]))
    return ids


def _matches(name: str) -> list[Path]:
    if os.path.lexists(name):
        return [Path(name)]
    pattern = os.path.expanduser(name)  # noqa: PTH111 - Path's raises on an unknown user.
    return sorted(map(Path, glob.glob(pattern, recursive=True)))  # noqa: PTH207 - It may be absolute.


def _walk(folder: Path, report: Callable[[EaeError], None]) -> Iterator[Path]:
    def failed(error: OSError) -> None:
        report(EaeError(f"{error.filename}: {error.strerror}"))

    for parent, folders, names in os.walk(folder, onerror=failed):
        folders[:] = [name for name in folders if not name.startswith(".")]
        yield from (Path(parent, name) for name in names if not name.startswith("."))


def check_not_an_input(output: Path | None, paths: Sequence[str | Path]) -> None:
    """Refuse an output that would replace one of the inputs."""
    if output and is_among(output, paths):
        raise UsageError(f"{output} is also an input; write the results elsewhere")


def is_among(file: Path, paths: Sequence[str | Path]) -> bool:
    """Whether a file that exists is one of the paths, or lies in one of their folders."""
    return file.is_file() and any(
        match.exists() and (file.samefile(match) or file.resolve().is_relative_to(match.resolve()))
        for name in paths
        for match in _matches(str(name))
    )
