"""Tuning that cannot choose."""

import warnings

import numpy as np
import pytest

import smilebench
from numerics import blobs
from stages import run_stages

X, Y = blobs(80, 3, seed=0)

both_protocols = pytest.mark.parametrize("protocol", ["paper", "standard"])


def heard(method, dataset, **settings):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        smilebench.evaluate({"m": method}, {"d": dataset}, n_splits=2, cv_folds=2, **settings)
    return " ".join(str(warning.message) for warning in caught if warning.category is UserWarning)


@both_protocols
def test_tuning_on_unseen_classes_by_accuracy_stops(protocol):
    classes = np.arange(80) // 8
    unseen = {"data": (X, classes), "group": classes * 10}
    with pytest.raises(smilebench.SetupError, match=r"cannot choose\. Set `splitting: classes`, or a `tuning_metric`"):
        heard("gmml", unseen, protocol=protocol)
    assert "cannot choose" not in heard("gmml", unseen, protocol=protocol, tuning_metric="map_at_r")


@pytest.mark.parametrize(("n_classes", "cause"), [(2, "no fold with two classes"), (8, "every candidate scores 0")])
def test_one_training_row_a_class_runs_untuned_and_says_so(n_classes, cause):
    said = heard("gmml", (X[: 2 * n_classes], np.arange(2 * n_classes) // 2), train_fraction=0.5)
    assert cause in said
    assert "so it took the first candidate" in said


def test_perfect_candidates_and_the_standard_list_of_k_need_no_word():
    assert heard("logistic", (X + 100 * Y[:, None], Y)) == ""
    run = smilebench.evaluate(["knn"], {"d": (X, Y)}, n_splits=1)
    assert run.tuning("d", "knn")["score"].isna().any()  # the largest k are more than a fold's rows
    assert (run.scores["warnings"] == "").all()


def test_candidates_that_no_split_tells_apart_are_named_in_the_terminal_and_the_scores(inside, capsys):
    inside.define(same={"extends": "logistic", "grid": {"warm_start": [False, True]}})
    run_stages(inside)
    assert "same on three: Tuning by accuracy cannot choose, since no split tells" in capsys.readouterr().err
    assert all("first candidate" in text for text in inside.column("warnings"))
