"""Cross-validation as the way of splitting, and the noise that a protocol adds."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from configs import task_of
from smilebench._errors import SetupError
from smilebench.config.protocol import Protocol
from smilebench.datasets.dataset import Dataset
from smilebench.datasets.splits import noisy_training, split, with_noise_columns

seeds = st.integers(0, 1000)


def sorted_by_class(n=60, n_classes=3, **more):
    labels = np.sort(np.arange(n) ** 2 % 7 % n_classes)
    return Dataset(np.arange(n, dtype=float)[:, None], labels, tuple("abcd"[:n_classes]), **more)


@given(seeds, st.integers(2, 12), st.booleans(), st.sampled_from([None, 12, 25]))
def test_folds_test_every_row_once_and_keep_groups_whole(seed, n_splits, stratify, n_groups):
    dataset = sorted_by_class(groups=n_groups and np.arange(60) % n_groups)
    each = split(dataset, Protocol(n_splits, seed=seed, stratify=stratify, splitting="folds", cv_folds=2)).each
    units = np.arange(60) % (n_groups or 60)
    assert sorted(np.concatenate([fold.test for fold in each])) == list(range(60))
    assert np.ptp([len(set(units[fold.test])) for fold in each]) <= 1
    for fold in each:
        assert sorted([*fold.train, *fold.test]) == list(range(60))
        assert not set(units[fold.train]) & set(units[fold.test])
        assert list(fold.train) != sorted(fold.train)
        assert set(fold.folds) == {0, 1}
    if stratify and not n_groups:
        counts = [np.bincount(dataset.labels[fold.test], minlength=3) for fold in each]
        assert np.ptp(counts, axis=0).max() <= 1


def test_folds_follow_the_seed():
    first, other = (split(sorted_by_class(), Protocol(3, seed=seed, splitting="folds")).each[0] for seed in (0, 1))
    assert set(first.test) != set(other.test)


@pytest.mark.parametrize(("groups", "n_splits", "units"), [(None, 61, 60), (np.arange(60) % 5, 6, 5)])
def test_too_many_folds_are_refused(groups, n_splits, units):
    with pytest.raises(SetupError, match=f"{units} rows or groups are too few for the {n_splits} folds"):
        split(sorted_by_class(groups=groups), Protocol(n_splits, splitting="folds"))


@given(seeds, st.integers(0, 9), st.lists(st.floats(0, 0.99), min_size=2, max_size=2).map(sorted))
def test_label_noise_flips_its_share_is_nested_and_changes_nothing_else(seed, number, shares):
    dataset = sorted_by_class()
    clean, less, more = (task_of(dataset, number, seed=seed, label_noise=share)[0] for share in (0, *shares))
    for task, share in zip((less, more), shares, strict=True):
        assert (task.y_train != clean.y_train).sum() == round(share * 36)
        for part in ("X_train", "X_test", "folds"):
            np.testing.assert_array_equal(getattr(task, part), getattr(clean, part))
    flipped = less.y_train != clean.y_train
    np.testing.assert_array_equal(more.y_train[flipped], less.y_train[flipped])
    np.testing.assert_array_equal(dataset.labels, sorted_by_class().labels)


def test_a_flipped_label_goes_evenly_to_the_other_classes_of_the_training_rows():
    X, y = np.zeros((6000, 1)), np.repeat([0, 2, 3, 5], [5700, 100, 100, 100])
    first, second = (noisy_training(X, y, Protocol(label_noise=0.5), number)[1] for number in (0, 1))
    classes, counts = np.unique(first[(y == 0) & (first != 0)], return_counts=True)
    assert list(classes) == [2, 3, 5]
    assert stats.chisquare(counts).pvalue > 0.01
    assert (first != second).any()
    assert not noisy_training(X[:9], y[:9], Protocol(label_noise=0.5), 0)[1].any()


@given(seeds, st.integers(0, 6), st.integers(0, 6))
def test_noise_columns_are_nested_and_new_rows_get_those_of_the_test_rows(seed, some, extra):
    dataset, options = sorted_by_class(), {"seed": seed, "preprocessing": ()}
    less, more = (task_of(dataset, 1, noise_features=count, **options)[0] for count in (some, some + extra))
    assert more.X_train.shape == (36, 1 + some + extra)
    np.testing.assert_array_equal(more.X_train[:, : 1 + some], less.X_train)
    np.testing.assert_array_equal(more.X_test[:, : 1 + some], less.X_test)
    again = with_noise_columns(less.X_test[:, :1], Protocol(noise_features=some, **options), 1)
    np.testing.assert_array_equal(again, less.X_test)


def test_noise_columns_are_standard_normal_never_repeat_and_are_preprocessed():
    tasks = [task_of(sorted_by_class(), number, noise_features=20, preprocessing=())[0] for number in (0, 1)]
    noise = np.vstack([rows for task in tasks for rows in (task.X_train, task.X_test)])[:, 1:].ravel()
    assert len(set(noise)) == 2400
    assert stats.kstest(noise, "norm").pvalue > 0.01
    np.testing.assert_allclose(np.linalg.norm(task_of(sorted_by_class(), noise_features=3)[0].X_train, axis=1), 1)
