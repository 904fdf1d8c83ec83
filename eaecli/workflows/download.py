"""Download the public data sets from their publishers."""

import gzip
import shutil
import tarfile
import tempfile
import zlib
from dataclasses import dataclass
from http.client import HTTPException
from pathlib import Path
from urllib.error import URLError
from urllib.request import Request, urlopen

from eaecli.errors import EaeError, UsageError, log
from eaecli.files import replacing
from eaecli.progress import progress

TIMEOUT = 60
"""Seconds of silence after which a download fails."""
_CHUNK = 1 << 16


@dataclass(frozen=True)
class DataSet:
    """Where a data set is published, and on what terms."""

    licence: str
    files: dict[str, str]
    """For each file of our folder, its address, or else its name in the archive."""
    archive: str | None = None
    """The address of a `.tar.gz`."""


_SPLITS = ("train", "dev", "test")
_GITHUB = "https://raw.githubusercontent.com"
_GRIT = f"{_GITHUB}/xinyadu/grit_doc_event_entity/7fdd0085e9b206b17f66dd91249e993ff46f8b85"
_GTT = f"{_GITHUB}/xinyadu/gtt/9ff792083f1329695c67ceb9993a6f80873d62b4"
_GEN_ARG = f"{_GITHUB}/raspberryice/gen-arg/f6eba6b8952390f18a0bac160f93c49f0221eec3"
_WIKIEVENTS = "https://gen-arg-data.s3.us-east-2.amazonaws.com/wikievents/data"

DATA_SETS = {
    "muc4": DataSet(
        "MUC-4 is NIST's corpus, as processed by Du, Rush and Cardie under the MIT licence.\n"
        "See https://github.com/xinyadu/gtt",
        {
            f"{task}/{split}.json": f"{repository}/data/muc/processed/{split}.json"
            for task, repository in (("roles", _GRIT), ("templates", _GTT))
            for split in _SPLITS
        },
    ),
    "rams": DataSet(
        "RAMS is by Ebner et al. Its annotations are under CC BY-SA 4.0, and its text is for "
        "research use.\nSee https://nlp.jhu.edu/rams/",
        {
            **{f"{split}.jsonlines": f"RAMS_1.0c/data/{split}.jsonlines" for split in _SPLITS},
            "event_role_multiplicities.txt": "RAMS_1.0c/scorer/event_role_multiplicities.txt",
            "LICENSE": "RAMS_1.0c/LICENSE",
            "LICENSE_info": "RAMS_1.0c/LICENSE_info",
        },
        archive="https://nlp.jhu.edu/rams/RAMS_1.0c.tar.gz",
    ),
    "wikievents": DataSet(
        "WikiEvents is by Li, Ji and Han, under the MIT licence.\n"
        "See https://github.com/raspberryice/gen-arg",
        {
            **{
                name: f"{_WIKIEVENTS}/{name}"
                for split in _SPLITS
                for name in (f"{split}.jsonl", f"coref/{split}.jsonlines")
            },
            "event_role_KAIROS.json": f"{_GEN_ARG}/event_role_KAIROS.json",
        },
    ),
}


def download(name: str, root: Path) -> list[Path]:
    """Log the licence, get the files that `root/name` lacks, and return the paths of them all."""
    if name not in DATA_SETS:
        raise UsageError(f"unknown data set {name!r}; choose from {', '.join(DATA_SETS)}")
    data_set, folder = DATA_SETS[name], root / name
    log.info("%s", data_set.licence)
    folder.mkdir(parents=True, exist_ok=True)
    files = {folder / file: origin for file, origin in data_set.files.items()}
    missing = {path: origin for path, origin in files.items() if not path.is_file()}
    if kept := len(files) - len(missing):
        log.info("Keeping the %d of %d files that %s has already.", kept, len(files), folder)
    if not data_set.archive:
        for path, url in missing.items():
            _fetch(url, path)
    elif missing:
        _fetch_members(data_set.archive, missing)
    return list(files)


def _fetch(url: str, path: Path) -> None:
    log.info("Downloading %s", url)
    request = Request(url, headers={"User-Agent": "eaecli"})
    with replacing(path) as scratch, scratch.open("wb") as file:
        try:
            with urlopen(request, timeout=TIMEOUT) as response:
                if response.headers.get_content_type() == "text/html":
                    raise URLError("the answer is a web page, not the data")
                size = response.length
                chunks = iter(lambda: response.read(_CHUNK), b"")
                file.writelines(progress(chunks, "Downloading", size and -(-size // _CHUNK)))
            if size and file.tell() < size:
                raise URLError(f"the connection closed after {file.tell()} of {size} bytes")
        except (OSError, HTTPException) as error:
            cause = error.reason if type(error) is URLError else error
            raise EaeError(f"cannot download {url}: {cause}") from error


def _fetch_members(url: str, members: dict[Path, str]) -> None:
    """Copy regular files out of an archive. Its own paths, links and modes are never used."""
    with tempfile.TemporaryDirectory() as scratch:
        _fetch(url, packed := Path(scratch, "archive"))
        try:
            with gzip.open(packed) as stream, tarfile.open(fileobj=stream, mode="r:") as archive:
                regular = {member.name: member for member in archive if member.isfile()}
                stream.read()  # Its checksum comes last.
                if absent := [name for name in members.values() if name not in regular]:
                    raise EaeError(f"{url} holds no file {absent[0]}")
                for path, name in members.items():
                    source = archive.extractfile(regular[name])
                    assert source
                    with replacing(path) as part, part.open("wb") as file:
                        shutil.copyfileobj(source, file)
        except (tarfile.TarError, gzip.BadGzipFile, zlib.error, EOFError) as error:
            raise EaeError(f"{url} is damaged, or not a .tar.gz archive: {error}") from error
