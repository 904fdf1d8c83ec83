"""Make short texts of one or two incidents out of labelled reports, to teach a model to part them.

    python examples/join_reports.py data/muc4/templates/train.json joined.jsonl

In MUC-4 most reports tell of one incident, so a model learns to give all arguments the same one.
"""

import random
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from eaecli import Argument, Document, Mention
from eaecli.formats.reading import read_documents
from eaecli.formats.writing import write_documents
from eaecli.words import words_of

SENTENCES = 2
ROUNDS = 3


def named(argument: Argument, text: str) -> list[str]:
    """The argument's strings that are whole words of the text."""
    words = words_of(Document("", text))
    return [string for string in argument.strings if any(words.occurrences(string))]


def summary(report: Document) -> Document:
    """The first sentences that name an argument of the report's one incident."""
    [event], words = report.events, words_of(report)
    sentences = (report.text[slice(*words.characters(span))] for span in words.sentences)
    telling = [one for one in sentences if any(named(a, one) for a in event.arguments)]
    text = " ".join(telling[:SENTENCES])
    arguments = [
        Argument(one.role, strings[0], mentions=list(map(Mention, strings)))
        for one in event.arguments
        if (strings := named(one, text))
    ]
    return Document(report.id, text, [replace(event, arguments=arguments)])


def shares_a_name(a: Document, b: Document) -> bool:
    return any(named(argument, b.text) for argument in a.events[0].arguments)


def joined(reports: list[Document]) -> Iterator[Document]:
    """Each summary alone, and with a few others that name none of its arguments."""
    summaries = [summary(one) for one in reports if len(one.events) == 1]
    summaries = [one for one in summaries if one.text]
    chance = random.Random(0)
    yield from (replace(one, id=f"{one.id} alone") for one in summaries)
    for turn in range(ROUNDS):
        chance.shuffle(summaries)
        for a, b in zip(summaries[::2], summaries[1::2], strict=False):
            if not (shares_a_name(a, b) or shares_a_name(b, a)):
                yield Document(f"{a.id} {b.id} {turn}", f"{a.text} {b.text}", a.events + b.events)


if __name__ == "__main__":
    source, output = sys.argv[1:]
    write_documents(joined(list(read_documents([source]))), Path(output))
