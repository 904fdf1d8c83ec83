from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linear_sum_assignment

from eaecli.metrics.assignment import best_pairs


@st.composite
def matrices(draw):
    rows, columns = draw(st.integers(1, 9)), draw(st.integers(1, 9))
    row = st.lists(st.integers(0, 4), min_size=columns, max_size=columns)
    return draw(st.lists(row, min_size=rows, max_size=rows))


@given(matrices())
def test_pairs_are_one_to_one_and_as_good_as_scipys(gains):
    pairs = best_pairs(gains)
    assert len({i for i, _ in pairs}) == len({j for _, j in pairs}) == len(pairs)
    assert all(gains[i][j] for i, j in pairs)
    optimal = zip(*linear_sum_assignment(gains, maximize=True), strict=True)
    assert sum(gains[i][j] for i, j in pairs) == sum(gains[i][j] for i, j in optimal)


def test_a_tie_gives_the_earlier_row_the_earlier_column():
    assert best_pairs([[1, 1], [2, 2], [1, 1]]) == [(0, 0), (1, 1)]
