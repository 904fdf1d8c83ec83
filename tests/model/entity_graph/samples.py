"""Random parsed passages with nested candidates."""

import random

import torch

from eaecli.annotate.annotations import Annotations
from eaecli.model.units import Batch, Passage, Unit
from eaecli.words import Words

CPU = torch.device("cpu")


def passage_of(sentences, heads, chains):
    blank = ["x"] * len(heads)
    words = Words(blank, [(2 * i, 2 * i + 1) for i in range(len(heads))], sentences)
    return Passage(words, Annotations(heads, blank, blank, blank, [], chains))


def random_passage(sentence_count, rng):
    """Random trees, and two chains of one-word mentions."""
    sentences, heads = [], []
    for _ in range(sentence_count):
        start = len(heads)
        order = rng.sample(range(start, start + (length := rng.randint(4, 7))), length)
        head = {word: rng.choice(order[: max(i, 1)]) for i, word in enumerate(order)}
        heads += [head[word] for word in sorted(order)]
        sentences.append((start, len(heads)))
    mentions = [(word, word + 1) for word in rng.sample(range(len(heads)), 4)]
    return passage_of(sentences, heads, [mentions[:2], mentions[2:]])


def random_batch(size, seed):
    """States, candidates and their batch. Two units share a passage, and one has no candidate."""
    rng = random.Random(seed)
    short, bare, long = (random_passage(count, rng) for count in (2, 1, 4))
    batch = Batch([Unit(short), Unit(bare), Unit(long), Unit(long)], CPU)

    def candidates(passage):
        spans = [
            (start, end)
            for first, last in passage.words.sentences
            for start in range(first, last)
            for end in range(start + 1, min(start + 3, last) + 1)
        ]
        mentions = [span for chain in passage.parse.chains for span in chain]
        return list(dict.fromkeys(rng.sample(spans, len(spans) // 4) + mentions))

    spans = batch.span_table([candidates(short), [], candidates(long), candidates(long)])
    torch.manual_seed(seed)
    return torch.randn(*batch.mask.shape, size, dtype=torch.double), spans, batch
