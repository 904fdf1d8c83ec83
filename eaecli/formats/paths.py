"""From the paths that a user names to files, and to the ids of text files."""

import glob
import os
import re
import sys
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from fnmatch import translate
from itertools import chain
from pathlib import Path
from stat import S_IFDIR, S_IFMT, S_IFREG

from eaecli.errors import EaeError, UsageError, log
from eaecli.formats.opening import unpacked
from eaecli.formats.results import is_result

_UNSEEN = (".", "~$")
"""Hidden files, and the locks that Office keeps beside an open one."""


def find_files(
    paths: Sequence[str | Path], suffixes: Collection[str], report: Callable[[EaeError], None]
) -> dict[Path | None, bool]:
    """Each file once and in order, and whether it was named. None is standard input."""
    files: dict[str, Path | None] = {}
    skipped: dict[str, Path] = {}
    named = set()
    wanted = re.compile("|".join(translate(f"*{end}") for end in suffixes) or "$^", re.IGNORECASE)
    for name in map(str, paths):
        if name == "-":
            files[name] = None
            named.add(name)
            continue
        if not (matches := _matches(name)):
            report(EaeError(f"{name}: no such file or folder"))
        for match in matches:
            if not os.path.isdir(match):  # noqa: PTH112 - Path's raises if access is denied.
                files.setdefault(key := os.path.realpath(match), match)
                named.add(key)
                continue
            found = filter(_is_plain, _walk(match, report))
            inside = {path: wanted.match(unpacked(path).name) for path in found}
            for path in sorted(inside):
                (files if inside[path] else skipped).setdefault(os.path.realpath(path), path)
            if not any(inside.values()):
                kinds = ", ".join(sorted(end for end in suffixes if end.startswith(".")))
                report(EaeError(f"{match}: the folder holds no file to read ({kinds})"))
    _note_skipped([path for key, path in skipped.items() if key not in files])
    return {path: key in named for key, path in files.items()}


def is_live(name: str | Path) -> bool:
    """Whether it is standard input, a pipe or a device, whose next line may be long in coming."""
    with suppress(OSError, ValueError):
        return str(name) == "-" or S_IFMT(Path(name).stat().st_mode) not in (S_IFREG, S_IFDIR)
    return False


def _is_plain(path: Path) -> bool:
    """A link to a folder may lead anywhere, and a pipe may never end. A broken link fails later."""
    if os.path.exists(path) and not path.is_file():  # noqa: PTH110 - As for `isdir`.
        log.warning("skipped %s: a link to a folder, or a pipe, is read only if named", path)
        return False
    return True


def _note_skipped(files: list[Path]) -> None:
    """Name one file of each kind, lest documents go unread among pictures."""
    if kinds := {path.suffix.lower(): path for path in reversed(files)}:
        count = "1 file" if len(files) == 1 else f"{len(files)} files"
        examples = ", ".join(map(str, sorted(kinds.values())[:10]))
        log.info("Skipped %s of a kind that is not read, such as %s.", count, examples)


def text_ids(files: Sequence[Path]) -> dict[Path, str]:
    """Each file's name without its extension, lengthened only as far as it collides."""
    parts = {path: Path(os.path.normpath(path.absolute())).parts[1:] for path in files}
    short = {path: (*parts[path][:-1], unpacked(path).stem) for path in files}
    taken = Counter(names for path in files for names in {short[path], parts[path]})
    parts |= {path: names for path, names in short.items() if taken[names] == 1}
    ids: dict[Path, str] = {}
    for depth in range(1, max(map(len, parts.values()), default=0) + 1):
        counts = Counter(names[-depth:] for names in parts.values())
        for path, names in parts.items():
            if counts[names[-depth:]] == 1:
                ids.setdefault(path, "/".join(names[-depth:]))
    return {path: os.fsencode(id).decode(errors="backslashreplace") for path, id in ids.items()}


def _matches(name: str) -> list[Path]:
    if os.path.lexists(name):
        return [Path(name)]
    pattern = os.path.expanduser(name)  # noqa: PTH111 - Path's raises on an unknown user.
    return sorted(map(Path, glob.glob(pattern, recursive=True)))  # noqa: PTH207 - It may be absolute.


def _walk(folder: Path, report: Callable[[EaeError], None]) -> Iterator[Path]:
    """All that is in sight below the folder, apart from the folders that are entered."""

    def failed(error: OSError) -> None:
        report(EaeError(f"{error.filename}: {error.strerror}"))

    for parent, folders, names in os.walk(folder, onerror=failed):
        folders[:] = [name for name in folders if not name.startswith(_UNSEEN)]
        names += [name for name in folders if os.path.islink(Path(parent, name))]  # noqa: PTH114
        yield from (Path(parent, name) for name in names if not name.startswith(_UNSEEN))


def check_not_an_input(
    output: Path | None, paths: Sequence[str | Path], *, labels: bool = True
) -> None:
    """Refuse an output that would replace what is read of the paths, with or without labels."""
    if not (output and output.is_file()):
        return
    target = output.stat()
    matches = ([None] if name == "-" else _matches(name) for name in map(str, paths))
    for match in chain[Path | None].from_iterable(matches):
        if _is_same(match, target):
            raise UsageError(f"{output} is also an input; write the results elsewhere")
        inside = _walk(match, lambda error: None) if match else ()
        if any(_is_same(path, target) for path in inside) and not is_result(output, labels):
            raise UsageError(
                f"{output} is also an input, since it lies in the folder {match}; "
                "write the results elsewhere, or delete it first"
            )


def _is_same(path: Path | None, target: os.stat_result) -> bool:
    """Whether the path, or standard input (None), leads to the target, through whatever links."""
    with suppress(OSError):
        return os.path.samestat(path.stat() if path else os.fstat(sys.stdin.fileno()), target)
    return False
