"""The warnings of near-copies and of a copied label."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn import datasets

from smilebench.config.sources import built_in_datasets
from smilebench.datasets.catalogue import read_built_in
from smilebench.datasets.dataset import Dataset
from smilebench.datasets.readers.leaks import leak_warnings
from smilebench.datasets.readers.read import read_arrays, read_user_file


def dataset(X, y, **fields):
    classes, labels = np.unique(y, return_inverse=True)
    return Dataset(np.asarray(X, dtype=float), labels, tuple(classes), **fields)


def subjects(count, repeats, columns, noise=0.05):
    random = np.random.default_rng(0)
    X = np.repeat(random.normal(size=(count, columns)), repeats, axis=0)
    return dataset(X + noise * random.normal(size=X.shape), np.repeat(random.integers(2, size=count), repeats))


@pytest.mark.parametrize("shape", [(40, 6, 5), (100, 2, 8, 0), (20, 50, 10), (60, 5, 768, 0.3), (60, 6, 3, 0.02)])
def test_near_copies_are_warned_of_unless_there_are_groups(shape):
    copies = subjects(*shape)
    (warning,) = leak_warnings(copies)
    assert "near-copies in training" in warning
    assert "--group" in warning
    assert leak_warnings(replace(copies, groups=np.arange(len(copies.labels)) // shape[1])) == []


def test_in_a_given_split_only_copies_across_it_count():
    copies, rows = subjects(40, 6, 5), np.arange(240)
    assert leak_warnings(replace(copies, is_test=rows % 3 == 0))
    assert not leak_warnings(replace(copies, is_test=rows >= 180))


@pytest.mark.parametrize("name", ["iris", "wine", "digits", "breast_cancer"])
def test_well_known_tables_are_quiet(name):
    assert leak_warnings(dataset(*getattr(datasets, f"load_{name}")(return_X_y=True))) == []


def test_heart_is_quiet(mirror):
    heart = built_in_datasets()["heart"]
    assert leak_warnings(read_built_in(mirror / "heart", heart)) == []


@pytest.mark.parametrize("rows", [30, 100, 1000])
@pytest.mark.parametrize("columns", [1, 2, 3, 6, 12])
@pytest.mark.parametrize("levels", [2, 5, 10**9])
def test_ordinary_tables_are_quiet(rows, columns, levels):
    random = np.random.default_rng(rows + columns)
    X = random.integers(levels, size=(rows, columns))
    assert leak_warnings(dataset(X, X[:, 0] / levels + random.normal(size=rows) > 0.5)) == []


def test_far_apart_classes_and_constant_or_missing_columns_are_quiet():
    X, y = datasets.make_blobs(120, 5, centers=4, cluster_std=0.1, random_state=0)
    X[::7, 0] = np.nan
    assert leak_warnings(dataset(np.column_stack([X, np.ones(120), np.full(120, np.nan)]), y)) == []


def test_a_recoded_label_is_named_by_its_name_or_position(tmp_path):
    rows = "".join(f"{row % 7},{['s3', 's1', 's2'][row % 3] if row else ''},{'abc'[row % 3]}\n" for row in range(42))
    (tmp_path / "mine.csv").write_text("x,shelf,kind\n" + rows)
    read = read_user_file(tmp_path / "mine.csv", "kind")
    assert read.warnings[0].startswith("Column 'shelf' alone determines the label")
    assert leak_warnings(replace(read, types=()))[0].startswith("Column '2' alone")


def test_columns_that_follow_from_two_others_are_no_sign_of_copies():
    X, y = datasets.make_classification(300, 4, n_redundant=2, weights=[0.9], class_sep=0.5, flip_y=0, random_state=0)
    assert leak_warnings(read_arrays(X, y)) == []
