"""Time whole commands: start-up, `extract --jobs`, `score`, `train` and each preset.

From the repository's root: python -m benchmarks.commands DATA
"""

import argparse
from collections.abc import Iterator
from itertools import islice, product
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.measuring import Run, eae, muc4, muc4_models, print_table, run
from eaecli.document import Document
from eaecli.formats.reading import read_documents
from eaecli.formats.writing import write_documents

_PRESETS = {"ricb": "muc4/roles/train.json", "mread": "rams/reduced/train.jsonlines"}
_PRESET_EPOCHS = 1


def saved(documents: list[Document], path: Path) -> Path:
    write_documents(documents, path)
    return path


def start_up(scratch: Path, size: float) -> Iterator[tuple[str, Run]]:
    """The median of a few runs, after one that warms the caches."""
    (text := scratch / "short.txt").write_text("Gunmen of the Northern Front bombed a bridge.")
    for model, merge in product(muc4_models(), ["string", "tmm"]):
        line = "extract", text, "--model", model, "--merge", merge
        _, *runs = (eae(*line) for _ in range(1 + max(1, round(3 * size))))
        runs.sort(key=lambda one: one.seconds)
        yield f"`extract --model {model} --merge {merge}`, one sentence", runs[len(runs) // 2]


def extraction(data: Path, scratch: Path, count: int) -> Iterator[tuple[str, Run]]:
    for model, times in ("muc4", 1), ("muc4-fast", 20):
        texts = saved(muc4(data, "train")[: count * times], scratch / "texts.jsonl")
        for jobs in 1, 2:
            line = "extract", texts, "--model", model, "--jobs", jobs
            usage = eae(*line, "-o", scratch / f"{model}-{jobs}.jsonl")
            yield f"`extract --model {model} --jobs {jobs}`, {count * times} documents", usage
    dev = data / "muc4/roles/dev.json"
    yield "`score`, 200 documents", run("eaecli", "score", dev, dev)


def training(data: Path, scratch: Path, count: int) -> Iterator[tuple[str, Run]]:
    """Each has an empty cache of its own, though the encoder's download is kept."""
    path = saved(muc4(data, "train")[:count], scratch / "train.jsonl")
    usage = eae("train", "--data", path, "-o", scratch / "model", EAE_CACHE=str(scratch / "cache"))
    yield f"`train`, {count} documents, cold cache", usage
    for preset, file in _PRESETS.items():
        documents = list(islice(read_documents([data / file]), count))
        path, model = saved(documents, scratch / f"{preset}.jsonl"), scratch / preset
        cache = {"EAE_CACHE": str(scratch / f"{preset}-cache")}
        flags = f"--preset {preset} --epochs {_PRESET_EPOCHS}"
        usage = eae("train", "--data", path, "-o", model, *flags.split(), **cache)
        yield f"`train {flags}`, {count} documents, cold cache", usage
        usage = eae("extract", path, "--model", model, **cache)
        yield f"`extract` with that {preset} model, {count} documents", usage


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public data sets")
    parser.add_argument("--size", type=float, default=1, help="scales the documents and repeats")
    arguments = parser.parse_args()
    data, count = arguments.data, max(5, round(50 * arguments.size))
    with TemporaryDirectory() as name:
        scratch = Path(name)
        parts = (
            start_up(scratch, arguments.size),
            extraction(data, scratch, count),
            training(data, scratch, count),
        )
        rows = (
            [what, f"{usage.seconds:.1f}", f"{usage.megabytes:.0f}"]
            for part in parts
            for what, usage in part
        )
        print_table(["Command", "Seconds", "Peak MB"], rows)


if __name__ == "__main__":
    main()
