"""A test side that lacks a class does not inflate a mean over the classes."""

from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import balanced_accuracy_score, f1_score

import smilebench
from smilebench.metrics import label_scores

RARE = {"rare": {"path": Path(__file__).parents[1] / "workflow/cases/rare.csv", "label": "y"}}
FOLDS = {"splitting": "folds", "stratify": False, "n_splits": 10}
SIDE = st.lists(st.tuples(st.integers(0, 2), st.integers(0, 2)), min_size=1, max_size=12)


@pytest.mark.parametrize("protocol", ["paper", "standard"])
def test_the_majority_is_at_chance_on_rare_positives(protocol, tmp_path):
    run = smilebench.evaluate(["majority"], RARE, protocol=protocol, output_dir=tmp_path, **FOLDS)
    assert (run.scores["accuracy"] == 1).any()  # a fold without positives
    assert list(run.scores["balanced_accuracy"]) == [0.5] * 10
    of_all_rows = f1_score([0] * 190 + [1] * 10, [0] * 200, average="macro")
    assert smilebench.load(tmp_path).table("macro_f1").iloc[0, 0] == pytest.approx(of_all_rows, abs=0.001)


def test_a_method_that_is_always_right_loses_nothing():
    y = (np.arange(100) < 4).astype(int)
    X = np.random.RandomState(0).normal(size=(100, 3)) + 50 * y[:, None]
    run = smilebench.evaluate(["knn1"], {"d": (X, y)}, metrics=["macro_f1"], **FOLDS)
    assert (run.scores[["balanced_accuracy", "macro_f1"]] == 1).all(axis=None)


@given(st.lists(SIDE, min_size=1, max_size=5))
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_a_side_with_every_class_has_scikit_learns_score_and_a_constant_guess_is_at_chance(pairs):
    sides = [tuple(np.array(side).T) for side in [*pairs, [(0, 0), (1, 1), (2, 1)]]]
    scores = zip(sides, label_scores("balanced_accuracy", sides), label_scores("macro_f1", sides), strict=True)
    for side, balanced, f1 in scores:
        if len(set(side[0])) == 3:
            assert (balanced, f1) == (balanced_accuracy_score(*side), f1_score(*side, average="macro"))
    constant = [(labels, 0 * labels) for labels, _ in sides]
    assert label_scores("balanced_accuracy", constant) == pytest.approx([1 / 3] * len(sides))


def test_leaving_one_out_gives_the_balanced_accuracy_of_all_rows():
    labels, predicted = np.random.RandomState(0).choice(3, (2, 60), p=[0.7, 0.2, 0.1])
    scores = label_scores("balanced_accuracy", list(zip(labels[:, None], predicted[:, None], strict=True)))
    assert np.mean(scores) == pytest.approx(balanced_accuracy_score(labels, predicted))


def test_test_rows_of_one_class_give_no_value(tmp_path):
    X, y = np.random.RandomState(0).normal(size=(60, 3)), (np.arange(60) < 15).astype(int)
    dataset = {"data": (X, y), "split_column": ["train"] * 40 + ["test"] * 20}
    with pytest.warns(UserWarning, match="No split tests these classes, so no score says how they fare: '1'"):
        smilebench.evaluate(["majority"], {"d": dataset}, output_dir=tmp_path)
    row = smilebench.load(tmp_path).scores.iloc[0]
    assert (row["accuracy"], np.isnan(row["balanced_accuracy"])) == (1, True)
    assert "needs test rows of two" in row["reason"]


def test_some_of_the_splits_verify(inside):
    options = {"train_fraction": 0.95, "n_splits": 6, "protocol": "paper"}
    run = smilebench.evaluate(["majority"], RARE, output_dir="run", **options)
    assert run.scores["accuracy"][0] == 1
    assert "All 1 splits that were fitted again agree" in inside.smilebench("verify", "run", "--splits", "1")
