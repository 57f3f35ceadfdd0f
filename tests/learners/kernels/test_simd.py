import numba
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from numerics import knn_labels
from smilebench.learners._shared.neighbors import nearest_others, nearest_rows, vote
from smilebench.learners.kernels.dmlmj import search_by_prefix
from smilebench.learners.kernels.simd import LANES, exp, lanes_of, load, store
from smilebench.learners.kernels.tiles import add_row_products, column_blocks, multiply, pad_last_axis, rows_of

sizes = st.integers(1, 75)


@numba.njit
def exponentiate(values):
    for i in range(0, values.shape[1], lanes_of(values)):
        store(values, 0, i, exp(load(values, 0, i)))


@numba.njit
def both_products(A, B, product, row_products):
    multiply(A, B, product, B.shape[1], True)
    add_row_products(product, B, row_products, B.shape[1], 0)


def test_exp_equals_libm_to_rounding():
    arguments = np.concatenate([np.linspace(-599, 700, 40_000), np.linspace(-2, 2, 40_000)])[None]
    values = arguments.copy()
    exponentiate(values)
    np.testing.assert_allclose(values, np.exp(arguments), rtol=1e-15)


def test_exp_in_float32_equals_libm_to_its_rounding():
    arguments = np.linspace(-59, 80, 40_000, dtype=np.float32)[None]
    values = arguments.copy()
    exponentiate(values)
    np.testing.assert_allclose(values, np.exp(arguments.astype(float)), rtol=5e-7)


def test_exp_underflows_to_zero_and_keeps_nan():
    values = np.array([[-601, -1e4, -1e300, -np.inf, np.nan, 0, 0, 0]])
    exponentiate(values)
    np.testing.assert_array_equal(values, [[0, 0, 0, 0, np.nan, 1, 1, 1]])


@given(sizes, sizes, sizes, st.sampled_from([np.float64, np.float32]))
def test_tile_products_equal_numpy_for_ragged_shapes(m, k, n, precision):
    random, rounding = np.random.default_rng(0), np.finfo(precision).eps
    A, B = random.normal(size=(m, k)).astype(precision), pad_last_axis(random.normal(size=(k, n)), 0, precision)
    product, row_products = np.ones((m, B.shape[1]), precision), np.ones((m, k), precision)
    both_products(A, B, product, row_products)
    np.testing.assert_allclose(product, 1 + A @ B, atol=1e3 * rounding)
    np.testing.assert_allclose(row_products, 1 + product @ B.T, atol=1e4 * rounding)


@given(sizes, sizes)
def test_blocks_turn_back_into_their_rows(n, d):
    rows = np.arange(n * d, dtype=float).reshape(n, d)
    np.testing.assert_array_equal(rows_of(column_blocks(rows, LANES), n), rows)


@given(st.integers(0, 70), st.integers(1, 4), st.sampled_from([1, 2, 5, 16, 17, 24, 45]), st.integers(0, 99))
def test_neighbours_and_votes_break_ties_as_a_stable_sort_does(spare, d, k, seed):
    random, n = np.random.default_rng(seed), k + spare
    rows, queries = (random.integers(3, size=(count, d)).astype(float) for count in (n, 9))
    labels = random.choice([0, 1, 2 + seed], size=n)
    nearest = nearest_rows(queries, rows, k)
    expected = ((queries[:, None] - rows) ** 2).sum(axis=2).argsort(axis=1, kind="stable")[:, :k]
    np.testing.assert_array_equal(nearest, expected)
    np.testing.assert_array_equal(vote(labels[nearest]), knn_labels(rows, labels, queries, k))


@pytest.mark.parametrize("k", [3, 30])
def test_distances_that_overflow_are_refused(k):
    with pytest.raises(ValueError, match="NaN or overflow"):
        nearest_rows(np.full((2, 1), 1e200), np.zeros((40, 1)), k)


def test_a_search_by_prefix_equals_a_search_of_each():
    queries, rows = (np.random.default_rng(n).integers(4, size=(n, 6)).astype(float) for n in (7, 43))
    each = [nearest_rows(queries[:, :size], rows[:, :size], 4) for size in range(1, 7)]
    np.testing.assert_array_equal(search_by_prefix(queries, rows, 4).reshape(7, 6, 4), np.stack(each, axis=1))


def test_a_row_is_not_its_own_neighbour_among_many_duplicates():
    assert nearest_others(np.zeros((4, 2)), 2).tolist() == [[1, 2], [0, 2], [0, 1], [0, 1]]
