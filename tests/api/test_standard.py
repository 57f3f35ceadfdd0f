"""The standard protocol, as a user meets it through each entry."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import FunctionTransformer

import smilebench
from numerics import blobs

CASES = Path(__file__).parents[1] / "workflow" / "cases"
IRIS = {"iris": load_iris(return_X_y=True)}
RESULTS = ["split", "accuracy", "balanced_accuracy", "params", "neighbors"]


def results(run, method):
    return run.scores.loc[run.scores["method"] == method, RESULTS].reset_index(drop=True)


def test_the_identity_map_scores_exactly_what_knn_does(capsys):
    run = smilebench.evaluate({"knn": "knn", "mine": FunctionTransformer(), "gmml": "gmml"}, IRIS)
    assert results(run, "mine").equals(results(run, "knn"))
    assert len({tuple(method.neighbors) for method in run.provenance.methods}) == 1
    assert (run.provenance.protocol_name, run.provenance.focus, len(results(run, "knn"))) == ("standard", "mine", 5)
    assert "Protocol: standard." in capsys.readouterr().err


def test_evaluate_takes_the_standard_protocol_also_on_the_papers_datasets(inside, mirror):
    def name(**options):
        return smilebench.evaluate(["majority"], ["heart"], n_splits=1, **options).provenance.protocol_name

    assert name() == name(protocol=None) == "standard"
    assert name(protocol="paper") == name(preset="fair") == "paper"


def test_tuned_neighbors_make_a_transformer_of_a_classifier():
    lda = LinearDiscriminantAnalysis()
    run = smilebench.evaluate({"alone": lda, "voting": {"estimator": lda, "neighbors": "tuned"}}, IRIS, n_splits=1)
    assert results(run, "alone")["neighbors"].isna().all()
    assert run.tuning("iris", "voting")["neighbors"].tolist()[:3] == [1, 3, 5]


@pytest.mark.parametrize(
    ("methods", "focus"),
    [
        ({"plain": "knn5", "variant": {"extends": "knn1", "neighbors": 3}, "mine": KNeighborsClassifier()}, "mine"),
        ({"plain": "knn5", "variant": {"extends": "knn1", "neighbors": 3}}, "variant"),
        ({"majority": "majority", "plain": "knn5"}, "majority"),
    ],
)
def test_the_focus_is_the_first_own_method(methods, focus):
    assert smilebench.evaluate(methods, IRIS, n_splits=1).provenance.focus == focus


def test_evaluate_compare_and_the_workflow_give_the_same_scores(inside):
    shells = {"path": str(CASES / "shells.csv"), "label": "label"}
    load_iris(as_frame=True).frame.to_csv("iris.csv", index=False)
    files, methods = {"shells.csv": shells, "iris.csv": {"path": "iris.csv", "label": "target"}}, ["gmml", "knn1"]
    from_python = smilebench.evaluate(methods, files)
    inside.config = {"datasets": list(files), "dataset_definitions": files, "methods": methods, "controls": []}
    assert "Protocol: standard." in inside.run()
    assert smilebench.load("results").scores[RESULTS].equals(from_python.scores[RESULTS])
    inside.smilebench("compare", "iris.csv", "--label", "target", "--methods", "gmml,knn1", "--controls", "")
    on_iris = from_python.scores.query("dataset == 'iris.csv'").reset_index()
    assert smilebench.load("results/compare").scores[RESULTS].equals(on_iris[RESULTS])
    assert from_python.table().loc["shells.csv", "knn1"] > 0.97


def test_noise_that_was_appended_to_itself_scores_as_noise(capsys):
    twice = {"twice": {"path": CASES / "twice.csv", "label": "y"}}
    run = smilebench.evaluate(["knn1"], twice)
    assert run.provenance.datasets[0].summary.warnings == []
    assert run.table().iloc[0, 0] == pytest.approx(0.5, abs=0.08)
    assert "200 of the rows repeat an earlier one" in capsys.readouterr().err
    assert any("200 of the rows repeat" in note for note in run.provenance.datasets[0].summary.notes)
    with pytest.warns(UserWarning, match="copies of training rows"):
        assert smilebench.evaluate(["knn1"], twice, protocol="paper").table().iloc[0, 0] > 0.7


def test_a_method_may_have_its_own_preprocessing():
    X, y = blobs(120, 3)
    X[:, 0] = 1000 * np.random.RandomState(0).normal(size=120)
    raw = {"extends": "knn1", "preprocessing": []}
    run = smilebench.evaluate({"knn1": "knn1", "raw_rows": raw}, {"data": (X, y)}, n_splits=1)
    rows = run.split("data", 0)
    expected = KNeighborsClassifier(1).fit(X[rows.train], y[rows.train]).predict(X[rows.test])
    assert list(run.predictions("data", "raw_rows", 0)["predicted"]) == list(expected)
    assert list(run.predictions("data", "knn1", 0)["predicted"]) != list(expected)
    for split in (0, "all"):
        np.testing.assert_array_equal(run.model("data", "raw_rows", split).transform(X), X)
    assert "It has no preprocessing" in run.latex()


def test_train_rows_can_be_swept_and_the_model_of_all_rows_ignores_it():
    run = smilebench.evaluate(["knn1"], IRIS, n_splits=2, train_rows=30, sweep={"train_rows": [6, 30]})
    assert (len(run.split("iris", 0).train), len(run.split("iris", 0).test)) == (30, 60)
    at_30 = run.sweep[pd.to_numeric(run.sweep["train_rows"]) == 30]
    assert list(at_30["accuracy"]) == list(run.scores["accuracy"])
    assert run.model("iris", "knn1", "all").score(*IRIS["iris"]) == 1


def test_a_sweep_takes_its_parameter_out_of_the_space_and_tunes_the_rest():
    svm = {"extends": "svm", "grid": {"C": {"log": [0.1, 10]}, "gamma": {"log": [0.1, 10]}}}
    run = smilebench.evaluate({"mine": svm}, IRIS, n_splits=1, budget=2, sweep={"mine.C": [1, 5]})
    assert {tuple(json.loads(params)) for params in run.sweep["params"]} == {("gamma",)}
