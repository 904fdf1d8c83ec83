"""Time the GTN against MREAD's literal N×N products, and the building of the six structures.

From the repository's root: python -m benchmarks.structures RAMS_FILE
"""

import argparse
import statistics
import time
from collections.abc import Callable, Sequence
from itertools import accumulate, pairwise
from pathlib import Path

import torch
from torch import nn

from eaecli.annotate.annotations import COREFERENCE, PARSE
from eaecli.annotate.pipeline import annotate
from eaecli.formats.reading import read_documents
from eaecli.model.structures.graphs import dense
from eaecli.model.units import Batch, Passage, Unit
from eaecli.options import build
from eaecli.words import Words, words_of
from tests.model.combiners.literal import literal

STRUCTURES = ["dep", "context", "gloss", "struct", "sent", "coref"]
SIZE = 200
DOCUMENTS = 50
CPU = torch.device("cpu")


def seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def parsed(texts: Sequence[Words]) -> list[Passage]:
    annotations = annotate(texts, "spacy", frozenset({PARSE, COREFERENCE}), {})
    return [Passage(*pair) for pair in zip(texts, annotations, strict=True)]


def joined(texts: Sequence[Words], length: int) -> Words:
    """The first `length` words of all the texts."""
    forms = [form for text in texts for form in text.forms][:length]
    sizes = (end - start for text in texts for start, end in text.sentences)
    bounds = [bound for bound in accumulate(sizes, initial=0) if bound < length]
    offsets = [offset for text in texts for offset in text.offsets][:length]
    return Words(forms, offsets, list(pairwise([*bounds, length])))


def compare(structures: Sequence[nn.Module], passage: Passage, units: int, runs: int) -> None:
    """Forward and backward, in turns. Both forms start from the same prepared passage."""
    for structure in structures:
        structure.prepare([passage])
    words = len(passage.words)
    batch = Batch([Unit(passage)] * units, CPU)
    states = (torch.randn(units, words, SIZE) / 4).requires_grad_()
    combiner = build("combiners", "gtn", {}, SIZE, len(structures))

    def ours() -> None:
        combiner(states, [s(states, batch) for s in structures], batch.mask).sum().backward()

    def printed() -> None:
        matrices = [dense(s(states, batch), states, [words] * units) for s in structures]
        literal(combiner, states, [torch.stack(each) for each in matrices]).sum().backward()

    times = [(seconds(ours), seconds(printed)) for _ in range(runs)]
    fast, slow = map(min, zip(*times, strict=True))
    print(
        f"gtn, {len(structures)} structures, {units} × {words} words: {1000 * fast:.0f} ms, "
        f"literal {1000 * slow:.0f} ms, {slow / fast:.1f} times as fast"
    )


def build_all(structures: Sequence[nn.Module], passage: Passage) -> float:
    """From a parse to six n×n matrices."""
    fresh = Passage(passage.words, passage.annotations)
    batch, states = Batch([Unit(fresh)], CPU), torch.randn(1, len(fresh.words), SIZE)

    def work() -> None:
        for structure in structures:
            structure.prepare([fresh])
            dense(structure(states, batch), states, [len(fresh.words)])

    return seconds(work)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rams", type=Path, help="a RAMS file of at least 50 documents")
    parser.add_argument("--encoder", default="google-bert/bert-base-uncased")
    parser.add_argument("--words", type=int, default=2000, help="the long passage's length")
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    torch.manual_seed(0)
    encoder = build("encoders", "transformer", {}, arguments.encoder)
    structures = [build("structures", name, {}, SIZE, encoder) for name in STRUCTURES]
    texts = [words_of(document) for document in read_documents([arguments.rams])][:DOCUMENTS]
    short, long, *passages = parsed([joined(texts, 130), joined(texts, arguments.words), *texts])

    compare(structures, short, units=16, runs=7)
    compare(structures, long, units=1, runs=2)
    for caches in "cold", "warm":
        times = [1000 * build_all(structures, passage) for passage in passages]
        print(
            f"six structures, {caches} caches: median {statistics.median(times):.1f} ms, "
            f"longest {max(times):.1f} ms, over {len(times)} documents"
        )


if __name__ == "__main__":
    main()
