from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from sklearn.datasets import load_iris

from configs import task_of
from numerics import blobs
from smilebench._errors import SetupError
from smilebench.config.protocol import Protocol
from smilebench.datasets.dataset import Dataset
from smilebench.datasets.preprocess import Preprocessor
from smilebench.datasets.splits import Purpose, Splits, derive_seed, make_split
from smilebench.datasets.splits import split as all_splits

STEPS = ["standardize", "unit_norm"]


def preprocess(train, test, steps, text_columns=()):
    preprocessor = Preprocessor(steps, text_columns)
    return preprocessor.fit_transform(train), preprocessor.transform(test)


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
    task, truth = task_of(numbered(n), split, preprocessing=())
    assert sorted([*task.X_train[:, 0], *task.X_test[:, 0]]) == list(range(n))
    assert len(task.X_train) == round(0.6 * n)
    np.testing.assert_array_equal(truth, task.X_test[:, 0] % 3 == 0)
    assert np.ptp(np.bincount(task.folds)) <= 1


def test_splits_depend_on_the_seed_and_the_split_alone():
    def rows(split, **settings):
        return make_split(numbered(50), Protocol(**settings), split).train.tolist()

    assert rows(1) == rows(1, cv_folds=3, n_splits=2)
    assert rows(0) != rows(1) != rows(1, seed=1) != rows(0, seed=1) != rows(1)


def test_stratify_keeps_the_class_shares():
    assert {task_of(numbered(100, 10), split, stratify=True)[1].sum() for split in range(10)} == {4}


@pytest.mark.parametrize(
    ("settings", "number", "train", "test", "folds"),
    [
        ({}, 0, [0, 14, 13, 2, 9, 7, 6, 17, 16, 1, 11, 8], [5, 18, 15, 4, 3, 12, 19, 10], "122102200101"),
        ({}, 7, [12, 3, 15, 19, 5, 11, 18, 0, 4, 17, 6, 14], [8, 1, 2, 16, 7, 10, 9, 13], "102002211102"),
        (
            {"seed": 5, "stratify": True},
            1,
            [0, 8, 12, 16, 6, 1, 17, 2, 18, 7, 4, 10],
            [13, 15, 5, 19, 9, 3, 11, 14],
            "012002211120",
        ),
    ],
)
def test_splits_and_folds_are_those_of_release_1(settings, number, train, test, folds):
    split = make_split(numbered(20), Protocol(cv_folds=3, **settings), number)
    assert (split.train.tolist(), split.test.tolist(), "".join(map(str, split.folds))) == (train, test, folds)


def test_seeds_are_those_of_release_1():
    purposes = [Purpose.SPLIT, Purpose.FOLDS, Purpose.FIT, Purpose.EXPERIMENT]
    assert [derive_seed(0, 3, purpose) for purpose in purposes] == [1188727675, 660968322, 180836781, 2082110672]
    assert derive_seed(0, 3, Purpose.FOLD_FIT, 2) == 316602140


def test_preprocessing_is_that_of_release_1():
    train = np.array([[1, 0, 0.1], [3, 2, 0.1], [10, 2, 0.1], [np.nan, np.nan, 0.1], [-2.5, 0, 0.1]])
    _, test = preprocess(train, np.array([[np.nan, 1, 7], [100, 2, 0.1]]), STEPS, (1,))
    expected = [
        [-0.11538635713120417, -0.826492770562263, -0.5509951803748421, 0],
        [0.9973550716437815, -0.05139484928680923, 0.05139484928680923, 0],
    ]
    np.testing.assert_allclose(test, expected, rtol=1e-14)


@given(st.lists(st.integers(-5, 25), min_size=4).filter(lambda groups: len(set(groups)) > 3), st.integers(0, 9))
def test_a_group_stays_on_one_side_of_splits_and_folds(groups, number):
    groups = np.array(groups)
    split = make_split(replace(numbered(len(groups)), groups=groups), Protocol(cv_folds=3), number)
    trained = set(groups[split.train])
    assert sorted([*split.train, *split.test]) == list(range(len(groups)))
    assert not trained & set(groups[split.test])
    assert len(trained) == round(0.6 * len(set(groups)))
    assert len(set(zip(groups[split.train], split.folds, strict=True))) == len(trained)
    assert set(split.folds) == set(range(min(3, len(trained))))


GIVEN = replace(numbered(12), is_test=np.arange(12) % 4 == 1)


def test_a_given_split_is_kept_whatever_the_protocol():
    split = make_split(GIVEN, Protocol(train_fraction=0.1, seed=4, cv_folds=3), 0)
    assert (sorted(split.train), sorted(split.test)) == ([0, 2, 3, 4, 6, 7, 8, 10, 11], [1, 5, 9])
    assert np.bincount(split.folds).tolist() == [3, 3, 3]


def test_a_given_split_that_divides_groups_is_refused():
    with pytest.raises(SetupError, match="3 of the groups on both sides"):
        make_split(replace(GIVEN, groups=np.arange(12) // 2), Protocol(), 0)


def sorted_by_class(first, **fields):
    """Two coarse features, so that many rows are equally near. They say nothing of the label."""
    features = np.random.default_rng(0).integers(2, size=(600, 2)).astype(float)
    labels = (np.arange(600) >= 120).astype(int)
    order = slice(None, None, 1 if first == "ill" else -1)
    return Dataset(
        features[order], labels[order], ("ill", "well"), **{key: rows[order] for key, rows in fields.items()}
    )


@pytest.mark.parametrize("first", ["ill", "well"])
@pytest.mark.parametrize("fields", [{"groups": np.arange(600) // 3}, {"is_test": np.arange(600) % 3 == 0}])
def test_a_sorted_file_does_not_decide_ties(first, fields):
    dataset, shares = sorted_by_class(first, **fields), []
    for number in range(10):
        task, truth = task_of(dataset, number)
        shares.append([task.y_train[:20].mean(), truth[:20].mean()])
    np.testing.assert_allclose(np.mean(shares, axis=0), 0.8, atol=0.1)  # the earliest rows are a fair sample


def test_the_order_of_rows_comes_from_the_seed_and_the_split():
    def rows(number, **settings):
        return make_split(GIVEN, Protocol(**settings), number).train.tolist()

    assert rows(0) == rows(0, cv_folds=3) == [7, 3, 0, 11, 8, 6, 10, 4, 2]
    assert rows(1) != rows(0) != rows(0, seed=1)


def grouped(classes_of_groups):
    labels = np.concatenate(classes_of_groups)
    groups = np.repeat(np.arange(len(classes_of_groups)), list(map(len, classes_of_groups)))
    return Dataset(labels[:, None] * 1.0, labels, tuple("abcde"[: labels.max() + 1]), groups=groups)


def on_both_sides(dataset, is_training):
    return len(np.intersect1d(dataset.labels[is_training], dataset.labels[~is_training]))


STRATIFIED = Protocol(stratify=True, preprocessing=(), n_splits=20)


def test_stratify_keeps_a_class_on_both_sides_though_it_leads_no_group():
    visits = grouped([[1, 0, 0]] * 2 + [[0, 0, 0]] * 28)
    splits = all_splits(visits, STRATIFIED)
    assert {(visits.labels[split.train].sum(), len(split.train)) for split in splits.each} == {(1, 54)}
    assert len({frozenset(split.train) for split in splits.each}) == 20
    assert splits.warnings == []


@settings(derandomize=True, deadline=None, max_examples=60, database=None)
@given(st.lists(st.lists(st.integers(0, 4), min_size=1, max_size=3), min_size=4, max_size=7))
def test_stratify_has_as_many_classes_on_both_sides_as_any_choice_of_groups(classes_of_groups):
    dataset, count = grouped(classes_of_groups), len(classes_of_groups)
    choices = combinations(range(count), round(0.6 * count))
    best = max(on_both_sides(dataset, np.isin(dataset.groups, choice)) for choice in choices)
    splits = all_splits(dataset, replace(STRATIFIED, n_splits=1))
    trained = set(dataset.groups[splits.each[0].train])
    assert (len(trained), on_both_sides(dataset, np.isin(dataset.groups, [*trained]))) == (round(0.6 * count), best)
    assert bool(splits.warnings) == (best < len(set(dataset.labels)))


def test_stratify_finds_rare_classes_among_thousands_of_groups():
    dataset = grouped([[0, 0, rare] for rare in (1, 2, 3, 4)] * 2 + [[0]] * 3000)
    assert all_splits(dataset, replace(STRATIFIED, n_splits=3)).warnings == []


def test_stratify_names_the_class_that_the_groups_keep_on_one_side():
    (warning,) = all_splits(grouped([[0], [1]] * 5 + [[2, 2]]), STRATIFIED).warnings
    assert warning.endswith("on both sides of every split: 'c'.")


@pytest.mark.parametrize(
    ("step", "expected"),
    [("unit_scale", [[2, -1]]), ("minmax", [[11 / 8, -6 / 6]])],  # the mean squared length is 25
)
def test_scales_come_from_the_training_rows(step, expected):
    train = np.array([[-1, 1], [7, 1], [1, 7], [3, 3], [1, 2]], dtype=float)
    np.testing.assert_allclose(preprocess(train, np.array([[10.0, -5]]), [step])[1], expected)


def test_pca_takes_its_axes_and_centre_from_the_training_rows():
    train, test = blobs(40)[0], 3 * blobs(9, seed=1)[0] + 1
    axes = np.linalg.svd(train - train.mean(axis=0))[2][:2]
    np.testing.assert_allclose(abs(preprocess(train, test, ["pca_2"])[1]), abs((test - train.mean(axis=0)) @ axes.T))
    with pytest.raises(SetupError, match="pca_6 wants more components than 40 training rows of 5 features"):
        preprocess(train, test, ["pca_6"])


def warnings_of(features, steps=tuple(STEPS)):
    dataset = replace(numbered(len(features)), features=features)
    return " ".join(all_splits(dataset, Protocol(n_splits=1, preprocessing=steps)).warnings)


def test_unit_norm_warns_where_it_merges_rows_and_nowhere_else():
    rows = np.random.default_rng(0).normal(size=(100, 4))
    assert "merges 60 distinct training rows into 2" in warnings_of(rows[:, :1])
    assert "only an angle" in warnings_of(rows[:, :2])
    assert warnings_of(rows[:, :1], ("standardize", "unit_scale")) == ""
    assert warnings_of(rows) == warnings_of(np.sign(rows)) == warnings_of(load_iris().data) == ""


def test_stored_splits_come_back(tmp_path):
    splits = all_splits(numbered(20), Protocol(n_splits=2))
    splits.save(tmp_path / "splits.npz")
    loaded = Splits.load(tmp_path / "splits.npz")
    assert loaded.warnings == splits.warnings != []
    np.testing.assert_equal([vars(split) for split in loaded.each], [vars(split) for split in splits.each])
