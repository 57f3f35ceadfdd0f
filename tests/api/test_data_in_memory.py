"""Arrays and frames given to `evaluate`, with the options of a definition."""

import hashlib

import numpy as np
import pandas as pd
import pytest

import smilebench

Y, PERSON = np.arange(60) % 2, np.arange(60) // 4
X = np.random.default_rng(0).normal(size=(60, 4)) + 10 * np.eye(4)[Y]


def test_a_column_of_vectors_scores_as_its_matrix():
    run = smilebench.evaluate(["knn1"], {"lists": (pd.DataFrame({"v": list(X)}), Y), "matrix": (X, Y)}, n_splits=2)
    assert run.table()["knn1"].tolist() == [1, 1]


def test_options_come_from_a_definition_or_from_dataset_definitions():
    options = {"preprocessing": ["pca_2"], "drop": [1], "title": "Mine"}
    runs = [
        smilebench.evaluate(["knn1"], {"own": {"data": (X, Y), **options}}, n_splits=1),
        smilebench.evaluate(["knn1"], {"own": (X, Y)}, dataset_definitions={"own": options}, n_splits=1),
    ]
    for run in runs:
        (source,) = run.provenance.datasets
        assert (source.label, source.summary.columns) == ("Mine", 3)
        assert run.model("own", "knn1").estimator_.n_features_in_ == 2


def test_groups_may_be_an_array_and_predictions_follow_the_shuffled_rows():
    run = smilebench.evaluate(["knn1"], {"own": {"data": (X, Y), "group": PERSON}}, n_splits=1)
    split, stored = run.split("own"), run.predictions("own", "knn1")
    assert not set(PERSON[split.train]) & set(PERSON[split.test])
    assert list(stored["row"]) == list(split.test) != sorted(split.test)
    assert list(stored["label"]) == list(stored["predicted"]) == list(Y[split.test])


def test_a_given_split_is_one_split(tmp_path):
    np.savez(tmp_path / "t.npz", x_train=X[:40], y_train=Y[:40], x_test=X[40:], y_test=Y[40:])
    datasets = {
        "arrays": {"data": (X, Y), "split_column": ["train"] * 40 + ["test"] * 20},
        "file": {"path": tmp_path / "t.npz", "label": "y_train", "test_label": "y_test"},
    }
    run = smilebench.evaluate(["knn1"], datasets, n_splits=3)
    assert run.scores["dataset"].tolist() == ["arrays", "file"]
    assert sorted(run.split("arrays").test) == sorted(run.split("file").test) == list(range(40, 60))


def test_data_is_known_by_its_values_and_its_groups():
    datasets = {"plain": (X, Y), "a": {"data": (X, Y), "group": PERSON}, "b": {"data": (X, Y), "group": PERSON // 2}}
    run = smilebench.evaluate(["knn1"], datasets, n_splits=1)
    hashes = [source.identity["values"] for source in run.provenance.datasets]
    assert (
        hashes[0] == hashlib.sha256(X.tobytes() + Y.tobytes() + b"((0, 1), ())").hexdigest()
    )  # as stored runs have it
    assert len(set(hashes)) == 3


def test_a_frame_gets_the_warnings_and_refusals_of_a_file():
    frame = pd.DataFrame(X).add_prefix("x")
    with pytest.warns(UserWarning, match="own: Left out column 'id': it is an identifier"):
        smilebench.evaluate(["knn1"], {"own": (frame.assign(id=range(60)), Y)}, n_splits=1)
    with pytest.raises(smilebench.SetupError, match="Dataset 'own': row 60, column 'x0': '1O' is not a finite"):
        smilebench.evaluate(["knn1"], {"own": (frame.assign(x0=[*X[1:, 0], "1O"]), Y)})
    with pytest.raises(smilebench.SetupError, match="`path` is no option for data in memory"):
        smilebench.evaluate(["knn1"], {"own": {"data": (X, Y), "path": "t.csv"}})
