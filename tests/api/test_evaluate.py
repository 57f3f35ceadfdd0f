"""`smilebench.evaluate`, and the Run that it returns."""

import importlib
import random
import runpy
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.datasets import load_iris
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.metrics import accuracy_score, f1_score
from sklearn.model_selection import GridSearchCV, PredefinedSplit
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC

import smilebench
from smilebench._files import PROJECT
from smilebench.cli import main
from workflows import COUNTING

IRIS = load_iris()
X, Y = IRIS.data, IRIS.target_names[IRIS.target]
GRID = {"C": [0.01, 1, 100]}


@pytest.fixture(scope="module")
def run():
    methods = {"svm": {"estimator": SVC(), "grid": GRID}, "gmml": "gmml", "smile": smilebench.SMILE(max_iter=20)}
    return smilebench.evaluate(methods, {"iris": (X, Y)}, n_splits=2, cv_folds=4)


def test_it_gives_the_numbers_of_the_workflow(inside):
    forest = {"estimator": "sklearn.ensemble.ExtraTreesClassifier", "params": {"n_estimators": 3}}
    inside.config |= {"methods": ["gmml", "smile", "forest"], "method_definitions": {"forest": forest}}
    inside.run()
    table = pd.read_csv("three.csv")
    methods = {"gmml": "gmml", "smile": "smile", "forest": ExtraTreesClassifier(3)}
    columns = ["method", "split", "accuracy", "balanced_accuracy", "params", "neighbors", "model_size"]
    for dataset in ({"path": "three.csv", "label": "y"}, (table.drop(columns="y"), table["y"])):
        ours = smilebench.evaluate(methods, {"three": dataset}, protocol="paper", n_splits=2, cv_folds=2)
        assert ours.scores[columns].equals(smilebench.load("results").scores[columns])


def test_predictions_are_of_the_test_rows_in_the_users_names(run):
    predictions, split = run.predictions("iris", "svm", 1), run.split("iris", 1)
    assert sorted([*split.train, *split.test]) == list(range(150))
    assert list(predictions["row"]) == list(split.test)
    assert list(predictions["label"]) == list(Y[split.test])
    score = run.scores.query("method == 'svm' and split == 1")["accuracy"].item()
    assert score == accuracy_score(predictions["label"], predictions["predicted"])


def test_a_new_metric_comes_from_the_predictions(run):
    each = [run.predictions("iris", "gmml", split) for split in (0, 1)]
    expected = np.mean([f1_score(rows["label"], rows["predicted"], average="macro") for rows in each])
    assert run.table("macro_f1").loc["iris", "gmml"] == pytest.approx(expected)


def test_tuning_has_the_scores_that_grid_search_finds(run):
    split, model = run.split("iris", 0), run.model("iris", "svm")
    search = GridSearchCV(SVC(), GRID, cv=PredefinedSplit(split.folds))
    search.fit(model.preprocessor_.transform(X[split.train]), Y[split.train])
    right = sum(search.cv_results_[f"split{fold}_test_score"] * (split.folds == fold).sum() for fold in range(4))
    tuning = run.tuning("iris", "svm").query("split == 0")
    assert list(tuning) == ["split", "C", "score"]
    np.testing.assert_allclose(tuning["score"], right / len(split.train))


@pytest.mark.parametrize("method", ["svm", "gmml", "smile"])
def test_a_model_takes_raw_rows_and_gives_the_stored_predictions(run, method):
    predictions = run.predictions("iris", method, 1)
    assert list(run.model("iris", method, 1).predict(X[predictions["row"]])) == list(predictions["predicted"])


def test_the_learned_map_can_be_reached(run):
    model = run.model("iris", "gmml")
    np.testing.assert_allclose(model.transform(X), model.preprocessor_.transform(X) @ model.components_.T)
    assert run.model("iris", "smile").prototypes_.shape == (3, 2, 4)
    assert not hasattr(run.model("iris", "svm"), "transform")


def test_a_saved_run_loads_reports_and_refits(run, tmp_path):
    run.save(tmp_path)
    loaded = smilebench.load(tmp_path)
    assert loaded.scores.equals(run.scores)
    assert list(loaded.model("iris", "svm").predict(X)) == list(run.model("iris", "svm").predict(X))
    assert (
        main(["report", tmp_path, "--methods", "gmml,svm", "--focus", "gmml", "--output-dir", tmp_path / "view"]) == 0
    )
    table = (tmp_path / "view" / "table1.csv").read_text(encoding="utf-8")
    assert ("GMML" in table.upper(), "SMILE" in table.upper()) == (True, False)


def test_a_class_from_a_notebook_works_and_the_generators_are_left_alone():
    class Guessing(ClassifierMixin, BaseEstimator):
        def fit(self, X, y):
            self.classes_ = np.unique(y)
            return self

        def predict(self, X):
            return np.random.default_rng().choice(self.classes_, len(X) + int(random.random() * np.random.rand()))

    before = random.getstate(), np.random.get_state()[1].tolist(), np.random.get_state()[2]
    run = smilebench.evaluate({"mine": Guessing()}, {"iris": (X, Y)}, n_splits=1)
    assert (random.getstate(), np.random.get_state()[1].tolist(), np.random.get_state()[2]) == before
    assert list(run.scores["status"]) == ["ok"]
    with pytest.warns(UserWarning, match="otherwise than the stored one"):
        run.model("iris", "mine")


def test_a_failure_is_a_warning_and_a_missing_score():
    with pytest.warns(UserWarning, match="far lacks 1 of its results on iris"):
        run = smilebench.evaluate({"far": KNeighborsClassifier(500), "knn1": "knn1"}, {"iris": (X, Y)}, n_splits=1)
    assert run.table().isna().to_numpy().tolist() == [[True, False]]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda run: run.predictions("irs", "svm"), "no dataset 'irs'.*iris"),
        (lambda run: run.predictions("iris", "svm", 2), "splits 0 to 1"),
        (lambda run: run.table("f1"), "Unknown metric 'f1'"),
        (lambda _: smilebench.evaluate(["smil"], ["heart"]), "Unknown method 'smil'"),
        (lambda _: smilebench.evaluate([SVC()], ["heart"]), "Give your own methods and data names"),
        (lambda _: smilebench.evaluate(["knn1"], ["heart"], splits=3), "splits"),
        (lambda _: smilebench.evaluate(["knn1"], {"own": (X, Y[:5])}), "Dataset 'own'"),
        (lambda _: smilebench.load("no such folder"), "does not hold a readable run"),
    ],
)
def test_a_mistake_is_named(run, call, message):
    with pytest.raises(smilebench.SetupError, match=message):
        call(run)


def test_importing_is_cheap_and_loading_imports_no_method(workspace):
    program = (
        "import sys, smilebench; assert 'numpy' not in sys.modules;"
        f"smilebench.load({str(PROJECT / 'results/published')!r}).table();"
        "print([name for name in ('numba', 'metric_learn', 'smilebench.learners') if name in sys.modules])"
    )
    workspace.environment["PYTHONPATH"] = str(PROJECT / "workflow")
    assert workspace.call([sys.executable, "-c", program]).strip() == "[]"


def test_the_example_runs(inside, monkeypatch):
    monkeypatch.setenv("MPLBACKEND", "agg")
    runpy.run_path(str(PROJECT / "examples" / "own_method.py"), run_name="__main__")
    assert (inside.folder / "own_method.png").read_bytes().startswith(b"\x89PNG")


CONSTANT = """
from sklearn.dummy import DummyClassifier


class Constant(DummyClassifier):
    def predict(self, X):
        return super().predict(X) * 0 + {}
"""


def test_a_module_that_was_edited_after_its_import_runs_as_it_is_now(inside):
    inside.write("constant.py", CONSTANT.format("0"))
    importlib.import_module("constant")
    inside.write("constant.py", CONSTANT.format("2 - 1"))
    run = smilebench.evaluate({"mine": "constant.Constant"}, {"iris": (X, Y)}, n_splits=1, output_dir="study")
    assert set(run.predictions("iris", "mine")["predicted"]) == {"versicolor"}


def test_our_own_code_runs_in_a_new_process_once_its_files_are_newer_than_the_import(monkeypatch):
    expected = smilebench.evaluate(["nearest_centroid"], {"iris": (X, Y)}, n_splits=1).table()
    monkeypatch.setattr(smilebench, "_IMPORTED_AT", 0)
    monkeypatch.setattr("smilebench.pipeline.fitting.answer_task", None)
    monkeypatch.setattr("smilebench.datasets.splits.make_split", None)
    assert smilebench.evaluate(["nearest_centroid"], {"iris": (X, Y)}, n_splits=1).table().equals(expected)


@pytest.mark.parametrize(("label", "output_dir"), [("wrong", "study"), ("y", "three.csv/study")])
def test_a_fault_of_a_later_dataset_or_of_the_output_comes_before_any_fit(inside, label, output_dir):
    inside.write("counted.py", COUNTING)
    datasets = {"three": {"path": "three.csv", "label": "y"}, "four": {"path": "four.csv", "label": label}}
    with pytest.raises(smilebench.SetupError, match=r"wrong|three\.csv"):
        smilebench.evaluate({"mine": importlib.import_module("counted").Counting()}, datasets, output_dir=output_dir)
    assert inside.fits() == []


def test_what_was_fitted_is_kept_when_a_later_method_stops_the_call(inside):
    methods, settings = {"knn1": "knn1", "far": KNeighborsClassifier(500)}, {"n_splits": 1, "output_dir": "study"}
    with pytest.raises(smilebench.SetupError, match="stop_on_failure"):
        smilebench.evaluate(methods, {"iris": (X, Y)}, stop_on_failure=True, **settings)
    (record,) = inside.folder.glob("study/cells/iris/knn1-*/split-0.json")
    written = record.read_bytes()
    smilebench.evaluate(["knn1"], {"iris": (X, Y)}, reuse="study", **settings)
    assert record.read_bytes() == written


def test_an_object_is_said_never_to_be_reused(inside):
    smilebench.evaluate({"mine": SVC()}, {"iris": (X, Y)}, n_splits=1, output_dir="earlier")
    with pytest.warns(UserWarning, match="given as an object, and those are never reused"):
        smilebench.evaluate({"mine": SVC()}, {"iris": (X, Y)}, n_splits=1, reuse="earlier")
