"""Equal rows, and whether chance explains them."""

import numpy as np
import pytest

from smilebench.datasets.copies import copied_test_rows, copy_groups
from smilebench.datasets.dataset import Dataset


def dataset(X):
    return Dataset(np.asarray(X, dtype=float), (np.nan_to_num(X[:, 0]) > 0).astype(int), ("a", "b"))


@pytest.mark.parametrize("seed", range(5))
def test_rows_share_a_code_just_where_they_are_equal(seed):
    random = np.random.default_rng(seed)
    X = random.choice([-1, -0.0, 0, 1, 2, np.nan], size=(60, 12))[random.integers(60, size=150)]
    codes, filled = copy_groups(dataset(X)), np.nan_to_num(X, nan=9)
    np.testing.assert_array_equal(codes[:, None] == codes, (filled[:, None] == filled).all(axis=2))


def test_distinct_rows_and_repeats_of_few_values_are_no_copies():
    random = np.random.default_rng(0)
    for X in (random.normal(size=(200, 3)), random.integers(3, size=(200, 3))):
        assert copy_groups(dataset(X)) is None
        assert copied_test_rows(dataset(X), np.arange(200) >= 120) == 0


def test_only_copies_across_a_split_are_counted():
    X = np.random.default_rng(0).normal(size=(100, 4))
    X = np.vstack([X[:60], X[:10], X[60:], X[60:70], X[:7]])
    assert copied_test_rows(dataset(X), np.arange(len(X)) >= 70) == 7
