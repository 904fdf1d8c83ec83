"""Optimal one-to-one alignment."""

from collections.abc import Sequence
from itertools import permutations
from math import perm

from eaecli.metrics import Counts

FEW = 2000
"""Up to this many alignments are all tried, which spares most runs the import of SciPy."""


def best_pairs(gains: Sequence[Sequence[int]]) -> list[tuple[int, int]]:
    """The (row, column) pairs with the largest total gain. Pairs that gain nothing are left out.

    Among few alignments, a tie gives the earlier row the earlier column, as GTT's scorer does.
    """
    rows = [i for i, row in enumerate(gains) if any(row)]
    columns = [j for j, column in enumerate(zip(*gains, strict=True)) if any(column)]
    unaligned = [0] * (len(rows) - len(columns))
    matrix = [[gains[i][j] for j in columns] + unaligned for i in rows]
    width = len(columns) + len(unaligned)

    def gain(alignment: Sequence[int]) -> int:
        return sum(row[j] for row, j in zip(matrix, alignment, strict=True))

    chosen: Sequence[int]
    if perm(width, len(rows)) <= FEW:
        chosen = max(permutations(range(width), len(rows)), key=gain)
    else:
        from scipy.optimize import linear_sum_assignment

        chosen = linear_sum_assignment(matrix, maximize=True)[1].tolist()
    return [(rows[i], columns[j]) for i, j in enumerate(chosen) if matrix[i][j]]


def one_to_one(matches: Sequence[Sequence[bool]], gold: int) -> Counts:
    """Align as many slots as possible, given which of the `gold` slots each prediction matches."""
    right = len(best_pairs(matches))
    return Counts(right, len(matches), right, gold)
