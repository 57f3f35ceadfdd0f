from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from smilebench._errors import SetupError
from smilebench.config.protocol import Protocol
from smilebench.datasets.dataset import Dataset
from smilebench.datasets.splits import Splits, make_split, split

TOGETHER = Protocol(n_splits=5, cv_folds=3, stratify=True, group_copies=True, preprocessing=())


def repeated(times, n_classes=2):
    """Noise whose rows stand so many times each, and which of them each row is."""
    original = np.repeat(np.arange(len(times)), times)
    rows = np.random.RandomState(0).normal(size=(len(times), 12))
    return Dataset(rows[original], original % n_classes, tuple("abc"[:n_classes])), original


def is_whole_in_folds(codes, rows):
    return len(set(zip(codes[rows.train], rows.folds, strict=True))) == len(set(codes[rows.train]))


def is_whole(codes, rows):
    return is_whole_in_folds(codes, rows) and not set(codes[rows.train]) & set(codes[rows.test])


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.lists(st.integers(1, 4), min_size=30, max_size=60), st.booleans(), st.sampled_from(["random", "folds"]))
def test_copies_stay_on_one_side_of_every_split_and_fold(times, stratify, splitting):
    dataset, original = repeated(times)
    for rows in split(dataset, replace(TOGETHER, stratify=stratify, splitting=splitting)).each:
        assert sorted([*rows.train, *rows.test]) == list(range(len(original)))
        assert is_whole(original, rows)


@pytest.mark.parametrize("times", [[2] * 150, [1] * 180 + [60, 60], [1] * 150 + [2] * 30 + [10] * 9])
def test_each_class_keeps_its_training_share_whatever_the_sizes_of_the_copies(times):
    dataset, _ = repeated(times, n_classes=3)
    splits = split(dataset, TOGETHER).each
    for rows in splits:
        assert abs(np.bincount(dataset.labels[rows.train]) - 0.6 * np.bincount(dataset.labels)).max() <= 1
    assert len({frozenset(rows.train) for rows in splits}) == 5


def test_the_splits_say_how_many_rows_are_copies(tmp_path):
    split(repeated([1] * 50 + [3] * 7)[0], TOGETHER).save(tmp_path / "splits.npz")
    (note,) = Splits.load(tmp_path / "splits.npz").notes
    assert "14 of the rows repeat an earlier one" in note


def test_rows_that_are_equal_by_chance_stay_free():
    random = np.random.RandomState(0)
    survey = Dataset(random.randint(2, size=(300, 3)).astype(float), random.randint(2, size=300), ("a", "b"))
    kept, free = split(survey, TOGETHER), split(survey, replace(TOGETHER, group_copies=False))
    np.testing.assert_equal([vars(rows) for rows in kept.each], [vars(rows) for rows in free.each])
    assert kept.notes == free.warnings == []


def test_copies_that_may_fall_anywhere_get_a_warning_that_names_the_setting():
    twice, _ = repeated([2] * 100)
    (warning,) = split(twice, replace(TOGETHER, group_copies=False)).warnings
    assert "group_copies: true" in warning
    assert split(twice, TOGETHER).warnings == []


def test_copies_join_the_groups_that_hold_them():
    dataset, original = repeated([2] * 10 + [1] * 100)
    subjects = np.arange(120) % 40
    for rows in split(replace(dataset, groups=subjects), TOGETHER).each:
        assert is_whole(original, rows)
        assert is_whole(subjects, rows)
        assert abs(len(rows.train) - 72) <= 3


def test_copies_that_tie_most_rows_together_are_refused():
    dataset, _ = repeated([2] * 60)
    with pytest.raises(SetupError, match=r"tie 120 of its 120 rows together.*group_copies: false"):
        split(replace(dataset, groups=(np.arange(120) + 1) // 2), TOGETHER)


@pytest.mark.parametrize("is_test", [np.arange(120) % 7 == 0, np.zeros(120, bool)])
def test_a_given_split_stays_and_its_folds_keep_copies_together(is_test):
    dataset, original = repeated([3] * 40)
    rows = make_split(replace(dataset, is_test=is_test), TOGETHER, 0)
    assert sorted(rows.test) == list(np.flatnonzero(is_test))
    assert is_whole_in_folds(original, rows)


def test_a_class_of_one_row_trains_and_the_others_keep_their_shares():
    labels = np.repeat([0, 1, 2], [70, 29, 1])
    splits = split(Dataset(np.arange(100.0)[:, None], labels, ("a", "b", "lone")), TOGETHER)
    assert {tuple(np.bincount(labels[rows.train])) for rows in splits.each} == {(42, 17, 1)}
    assert labels[splits.each[0].train[:20]].any()  # the rows are not in the file's order
    assert splits.warnings == [
        "These classes have too few distinct rows to be on both sides of every split: 'lone'.",
        "No split tests these classes, so no score says how they fare: 'lone'.",
    ]


@pytest.mark.parametrize("fields", [{}, {"groups": np.arange(200) // 2}, {"is_test": np.arange(200) % 5 < 2}])
def test_train_rows_is_a_stratified_sample_of_the_same_split(fields):
    dataset = Dataset(np.arange(200.0)[:, None], (np.arange(200) >= 160).astype(int), ("a", "b"), **fields)
    whole, larger, smaller = (make_split(dataset, replace(TOGETHER, train_rows=n), 1) for n in (None, 50, 20))
    assert list(smaller.test) == list(whole.test)
    assert set(smaller.train) < set(larger.train) < set(whole.train)
    assert np.bincount(dataset.labels[smaller.train]).tolist() == [16, 4]
    assert set(smaller.folds) == {0, 1, 2}
    assert is_whole(fields.get("groups", np.arange(200)), larger)
    np.testing.assert_equal(vars(make_split(dataset, replace(TOGETHER, train_rows=120), 1)), vars(whole))


def test_train_rows_must_leave_a_row_of_each_class():
    with pytest.raises(SetupError, match="train_rows is 2, which is fewer than the 3 classes"):
        make_split(repeated([1] * 30, n_classes=3)[0], Protocol(train_rows=2), 0)


def test_unit_norm_warns_where_the_length_of_a_row_gives_its_class():
    labels, directions = np.arange(300) % 2, np.random.RandomState(0).normal(size=(300, 3))
    shells = directions / np.linalg.norm(directions, axis=1, keepdims=True) * (1 + 2 * labels[:, None])
    (warning,) = split(Dataset(shells, labels, ("inner", "outer")), Protocol(n_splits=1)).warnings
    assert "unit_norm lowers the accuracy of 1-NN" in warning
    assert split(Dataset(directions, labels, ("a", "b")), Protocol(n_splits=1)).warnings == []
