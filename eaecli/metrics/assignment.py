"""Optimal one-to-one alignment."""

from collections.abc import Sequence
from itertools import permutations
from math import perm

from eaecli.metrics import Counts

FEW = 2000
"""Up to this many alignments are all tried, which spares most runs the import of SciPy."""


def best_pairs(gains: Sequence[Sequence[int]]) -> list[tuple[int, int]]:
    """The (row, column) pairs with the largest total gain. Pairs that gain nothing are left out."""
    rows = [i for i, row in enumerate(gains) if any(row)]
    columns = [j for j, column in enumerate(zip(*gains, strict=True)) if any(column)]
    if len(rows) > len(columns):
        return [(i, j) for j, i in best_pairs(list(zip(*gains, strict=True)))]
    if perm(len(columns), len(rows)) <= FEW:
        chosen = max(
            permutations(columns, len(rows)),
            key=lambda order: sum(gains[i][j] for i, j in zip(rows, order, strict=True)),
        )
    else:
        from scipy.optimize import linear_sum_assignment

        chosen = linear_sum_assignment([gains[i] for i in rows], maximize=True)[1].tolist()
    return [(i, j) for i, j in zip(rows, chosen, strict=True) if gains[i][j]]


def one_to_one(matches: Sequence[Sequence[bool]], gold: int) -> Counts:
    """Align as many slots as possible, given which of the `gold` slots each prediction matches."""
    right = len(best_pairs(matches))
    return Counts(right, len(matches), right, gold)
