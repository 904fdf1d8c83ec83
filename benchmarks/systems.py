"""Time one system in this process, and write its figures as JSON. `compare` runs this."""

import json
import sys
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import eaecli
from benchmarks.measuring import muc4
from benchmarks.rivals import RIVALS, best_f1, load_rival
from eaecli.document import Document
from eaecli.formats.reading import read_documents
from eaecli.metrics.evaluation import evaluate
from eaecli.words import words_of

SECONDS: Counter[str] = Counter()
_TURN = 25


@contextmanager
def timing(name: str) -> Iterator[None]:
    start = time.perf_counter()
    yield
    SECONDS[name] += time.perf_counter() - start


def rival(name: str, dev: list[Document], timed: list[Document], folder: Path) -> float:
    """Its F1, from the predictions that are kept."""
    find = load_rival(name, folder)
    list(find(timed[:1]))
    with timing("whole"):
        list(find(timed))
    return best_f1(list(read_documents([folder / f"{name}.jsonl"])), dev)


def ours(name: str, timed: list[Document]) -> float:
    """Its F1 on the documents that are timed."""
    model, found = eaecli.load(name, device="cpu"), []
    model.extract(timed[:1])
    for i in range(0, len(timed), _TURN):  # In turns, so that drift falls on both alike.
        some = [Document(one.id, one.text) for one in timed[i : i + _TURN]]
        with timing("whole"):
            found += model.extract(some)
        texts = list(map(words_of, some))
        with timing("encoder"):
            model.pipeline.encoder(texts)
    return evaluate(found, timed).f1


def spread(documents: list[Document], count: int) -> list[Document]:
    """So many documents, evenly spaced from the shortest to the longest."""
    ranked, count = sorted(documents, key=lambda one: len(one.text)), min(count, len(documents))
    return [ranked[(2 * i + 1) * len(ranked) // (2 * count)] for i in range(count)]


def main(name: str, data: str, folder: str, count: str, output: str) -> None:
    dev = muc4(Path(data), "dev")
    timed = spread(dev, int(count))
    f1 = rival(name, dev, timed, Path(folder)) if name in RIVALS else ours(name, timed)
    ran, everything = (sum(len(one.text) for one in some) for some in (timed, dev))
    rates = {part: len(dev) * ran / everything / seconds for part, seconds in SECONDS.items()}
    Path(output).write_text(json.dumps({"f1": f1, **rates}))


if __name__ == "__main__":
    main(*sys.argv[1:])
