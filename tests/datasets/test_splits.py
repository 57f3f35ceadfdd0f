import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from configs import config
from smilebench._errors import SetupError
from smilebench.datasets._dataset import Dataset
from smilebench.datasets._preprocess import preprocess
from smilebench.datasets._splits import make_split

STEPS = ["standardize", "unit_norm"]
RAW = config(preprocessing=[])


def numbered(n, minority=3):
    return Dataset(np.arange(n, dtype=float)[:, None], (np.arange(n) % minority == 0).astype(int), ("a", "b"))


def test_preprocessing_reproduces_the_authors_arrays(reference):
    theirs = reference("australian_splits")
    for split in range(10):
        train, test = preprocess(theirs["X_train_raw"][split], theirs["X_test_raw"][split], STEPS)
        np.testing.assert_allclose(train, theirs["X_train"][split], rtol=0, atol=1e-14)
        np.testing.assert_allclose(test, theirs["X_test"][split], rtol=0, atol=1e-14)


@given(arrays(float, (9, 3), elements=st.sampled_from([0, 0.1, -3, 1e9, 1e-200, np.nan])))
def test_rows_come_out_finite_with_length_one_or_zero_and_test_rows_leak_nothing(rows):
    train, test = preprocess(rows[:6], rows[6:], STEPS)
    assert set(np.linalg.norm(np.vstack([train, test]), axis=1).round(9)) <= {0, 1}
    np.testing.assert_array_equal(train, preprocess(rows[:6], rows[6:] + 5, STEPS)[0])


def test_gaps_and_categories_come_from_the_training_rows():
    train = np.array([[1, 0], [3, 2], [10, 2], [np.nan, np.nan]])
    coded_train, coded_test = preprocess(train, np.array([[np.nan, 1], [100, 0]]), [], text_columns=(1,))
    assert coded_train.tolist() == [[1, 1, 0], [3, 0, 1], [10, 0, 1], [3, 0, 1]]
    assert coded_test.tolist() == [[3, 0, 0], [100, 1, 0]]


def test_values_that_overflow_are_refused():
    with pytest.raises(SetupError, match="overflow"):
        preprocess(np.array([[1e200], [-1e200]]), np.zeros((1, 1)), STEPS)


@given(st.integers(4, 200), st.integers(0, 9))
def test_a_split_is_a_partition_with_even_folds(n, split):
    task, truth = make_split(numbered(n), RAW, split)
    assert sorted([*task.X_train[:, 0], *task.X_test[:, 0]]) == list(range(n))
    assert len(task.X_train) == round(0.6 * n)
    np.testing.assert_array_equal(truth, task.X_test[:, 0] % 3 == 0)
    assert np.ptp(np.bincount(task.folds)) <= 1


def test_splits_depend_on_the_seed_and_the_split_alone():
    def rows(split, **settings):
        return make_split(numbered(50), RAW | settings, split)[0].X_train.tolist()

    assert rows(1) == rows(1, cv_folds=3, n_splits=2)
    assert rows(0) != rows(1) != rows(1, seed=1) != rows(0, seed=1) != rows(1)


def test_stratify_keeps_the_class_shares():
    assert {make_split(numbered(100, 10), RAW | {"stratify": True}, split)[1].sum() for split in range(10)} == {4}
