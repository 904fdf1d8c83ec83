"""Extraction takes several documents at a time, and that shows in no result."""

from itertools import count

import pytest
import torch

import eaecli
from eaecli import Document, EaeError, Event, Mention


def unreadable():
    raise OSError("the disk is gone")


def misplaced():
    return Document("bad", "Nothing here.", [Event("bombing", Mention("exploded"))])


@pytest.mark.parametrize(("last", "error"), [(unreadable, OSError), (misplaced, EaeError)])
def test_results_before_an_error_are_delivered(triggered_model, corpus, last, error):
    def documents():
        yield from corpus[:6]
        yield last()

    model, found = eaecli.load(triggered_model), []
    with pytest.raises(error):
        for document in model.stream(documents(), ahead=True):
            found.append(document)
    assert found == [one for document in corpus[:6] for one in model.extract(document)]


@pytest.mark.parametrize("ahead", [False, True])
def test_it_reads_ahead_no_further_than_the_manual_says(pooled_model, ahead):
    numbers = count()
    documents = (Document(str(number), "word " * 500) for number in numbers)
    next(eaecli.load(pooled_model, device="cpu").stream(documents, ahead=ahead))
    assert next(numbers) == (4 * torch.get_num_threads() if ahead else 1)
