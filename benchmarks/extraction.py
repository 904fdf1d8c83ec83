"""Time extraction against its bare encoder, through Python and through the command.

From the repository's root: python -m benchmarks.extraction DOCUMENTS
"""

import argparse
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import torch

import eaecli
from eaecli.document import Document
from eaecli.formats.reading import read_documents
from eaecli.formats.writing import write_documents
from eaecli.words import words_of


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def command(documents: list[Document], model: str, *flags: str) -> float:
    """From start to exit."""
    with TemporaryDirectory() as folder:
        write_documents(documents, path := Path(folder, "input.jsonl"))
        line = [sys.executable, "-m", "eaecli", "extract", path, "--model", model, *flags]
        return seconds(partial(subprocess.run, line, check=True, stdout=subprocess.DEVNULL))


@torch.no_grad()
def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("path", help="anything that `eae extract` reads")
    parser.add_argument("--model", default="muc4")
    parser.add_argument("--count", type=int, default=40, help="how many documents to use")
    arguments = parser.parse_args()
    model = arguments.model
    documents = list(islice(read_documents([arguments.path], labels=False), arguments.count))
    string, tmm = (eaecli.load(model, merge=merge, device="cpu") for merge in ("string", "tmm"))
    ways = {
        "bare encoder": lambda document: string.pipeline.encoder([words_of(document)]),
        "Python, --merge string": string.extract,
        "Python, --merge tmm": tmm.extract,
    }
    for way in ways.values():
        way(Document("", "Rebels bombed a bridge."))
    times = dict.fromkeys(ways, 0.0)
    for document in documents:  # In turns, so that the machine's drift falls on all alike.
        for name, way in ways.items():
            times[name] += seconds(partial(way, document))
    joined = "\n\n".join(document.text for document in documents)
    times["Python, all as one document"] = seconds(partial(string.extract, joined))
    times["command"] = command(documents, model)
    times["command, --jobs 2"] = command(documents, model, "--jobs", "2")

    print(f"{len(documents)} documents, {len(joined.split())} words")
    for name, taken in times.items():
        ratio = taken / times["bare encoder"]
        print(f"{name}: {len(documents) / taken:.2f} documents/s, {ratio:.2f} × the encoder's time")
    print(f"command, one sentence: {command([Document('a', 'A bomb.')], model):.1f} s")


if __name__ == "__main__":
    main()
