import numba
import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from numerics import knn_labels
from smilebench.learners._shared.neighbors import nearest_others, nearest_rows, vote
from smilebench.learners.kernels.simd import LANES, exp, load, store
from smilebench.learners.kernels.tiles import add_row_products, column_blocks, multiply, pad_last_axis, rows_of

sizes = st.integers(1, 75)


@numba.njit
def exponentiate(values):
    for i in range(0, values.shape[1], LANES):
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


def test_exp_underflows_to_zero_and_keeps_nan():
    values = np.array([[-601, -1e4, -1e300, -np.inf, np.nan, 0, 0, 0]])
    exponentiate(values)
    np.testing.assert_array_equal(values, [[0, 0, 0, 0, np.nan, 1, 1, 1]])


@given(sizes, sizes, sizes)
def test_tile_products_equal_numpy_for_ragged_shapes(m, k, n):
    random = np.random.default_rng(0)
    A, B = random.normal(size=(m, k)), pad_last_axis(random.normal(size=(k, n)))
    product, row_products = np.ones((m, B.shape[1])), np.ones((m, k))
    both_products(A, B, product, row_products)
    np.testing.assert_allclose(product, 1 + A @ B, atol=1e-12)
    np.testing.assert_allclose(row_products, 1 + product @ B.T, atol=1e-10)


@given(sizes, sizes)
def test_blocks_turn_back_into_their_rows(n, d):
    rows = np.arange(n * d, dtype=float).reshape(n, d)
    np.testing.assert_array_equal(rows_of(column_blocks(rows, LANES), n), rows)


@given(st.integers(5, 70), st.integers(1, 4), st.integers(1, 5), st.integers(0, 99))
def test_neighbours_and_votes_break_ties_as_a_stable_sort_does(n, d, k, seed):
    random = np.random.default_rng(seed)
    rows, queries = (random.integers(3, size=(count, d)).astype(float) for count in (n, 9))
    labels = random.integers(3, size=n)
    nearest = nearest_rows(queries, rows, k)
    expected = ((queries[:, None] - rows) ** 2).sum(axis=2).argsort(axis=1, kind="stable")[:, :k]
    np.testing.assert_array_equal(nearest, expected)
    np.testing.assert_array_equal(vote(labels[nearest]), knn_labels(rows, labels, queries, k))


def test_a_row_is_not_its_own_neighbour_among_many_duplicates():
    assert nearest_others(np.zeros((4, 2)), 2).tolist() == [[1, 2], [0, 2], [0, 1], [0, 1]]
