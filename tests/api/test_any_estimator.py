"""What GridSearchCV takes, `evaluate` takes."""

import functools
import sys

import numpy as np
import pandas as pd
import pytest
import sklearn
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.decomposition import PCA
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler

import smilebench
from numerics import blobs
from smilebench import SetupError
from smilebench.learners import GMML

X, Y = blobs(80, 4, seed=0)
DATA = {"blobs": (X, Y)}
WITHOUT_TIMES = ["method", "split", "status", "accuracy", "params"]


class ListsOnlyWhatIsSet(ClassifierMixin, BaseEstimator):
    """As CatBoost does."""

    def __init__(self, **params):
        self.params = params

    def get_params(self, deep=True):
        return dict(self.params)

    def set_params(self, **params):
        self.params = self.params | params
        return self

    def fit(self, X, y):
        self.model_ = KNeighborsClassifier(self.params.get("search__k", 1)).fit(X, y)
        return self

    def predict(self, X):
        return self.model_.predict(X)


def test_a_parameter_that_get_params_does_not_list_is_tuned():
    methods = {
        "open": {"estimator": ListsOnlyWhatIsSet(), "grid": {"search__k": [1, 15]}},
        "listed": {"estimator": KNeighborsClassifier(), "grid": {"n_neighbors": [1, 15]}},
    }
    run = smilebench.evaluate(methods, DATA, n_splits=2, cv_folds=2)
    scores = [list(run.tuning("blobs", name)["score"]) for name in methods]
    assert scores[0] == scores[1]
    assert len(set(scores[0])) > 2


@pytest.mark.parametrize(
    ("estimator", "name", "meant"),
    [
        (KNeighborsClassifier(), "n_neighbours", "n_neighbors"),
        (make_pipeline(PCA(), LogisticRegression()), "pca__witen", "pca__whiten"),
        (make_pipeline(PCA(), LogisticRegression()), "pac__whiten", "pca__whiten"),
    ],
)
def test_a_misspelt_name_of_a_scikit_learn_estimator_is_refused(estimator, name, meant):
    with pytest.raises(SetupError, match=f"has no parameter '{name}'. Did you mean '{meant}'"):
        smilebench.evaluate({"mine": {"estimator": estimator, "grid": {name: [1, 2]}}}, DATA)


@pytest.mark.parametrize("learner", [PCA(3), GMML(random_state=0)], ids=["pca", "with_hooks"])
def test_a_frozen_map_is_used_as_it_was_fitted(learner):
    other_rows, other_labels = blobs(50, 4, seed=1)
    fitted = learner.fit(other_rows * [9, 1, 3, 0.1], other_labels)
    methods = {"frozen": {"estimator": FrozenEstimator(fitted), "neighbors": [1, 3]}}
    settings = {"n_splits": 2, "cv_folds": 2, "preprocessing": []}
    run = smilebench.evaluate(methods, DATA, **settings)
    by_hand = {"estimator": KNeighborsClassifier(), "grid": {"n_neighbors": [1, 3]}}
    mapped = smilebench.evaluate({"frozen": by_hand}, {"blobs": (fitted.transform(X), Y)}, **settings)
    assert list(run.scores["accuracy"]) == list(mapped.scores["accuracy"])
    assert list(run.tuning("blobs", "frozen")["score"]) == list(mapped.tuning("blobs", "frozen")["score"])


@pytest.mark.parametrize("cores", [1, 2])
def test_frames_as_scikit_learns_output_reach_a_pipeline_and_change_nothing_else(cores):
    table = pd.DataFrame(np.where(np.eye(80, 4), np.nan, X)).assign(soil=["sand", "clay", "loam", "peat"] * 20)
    settings = {"n_splits": 2, "preprocessing": ["standardize", "minmax", "pca_3", "unit_scale"]}

    def scores(pick, **more):
        picking = FunctionTransformer(pick)
        methods = {"mine": make_pipeline(StandardScaler(), picking, LogisticRegression()), "lda": "lda"}
        return smilebench.evaluate(methods, {"table": (table, Y)}, **settings, **more).scores[WITHOUT_TIMES]

    usual = scores(lambda array: array[:, [1]])
    with sklearn.config_context(transform_output="pandas"):
        assert scores(lambda frame: frame[["x1"]], cores=cores).equals(usual)
    assert set(usual["status"]) == {"ok"}


def test_a_class_that_calls_a_cached_helper_of_the_notebook_runs_on_two_cores(monkeypatch):
    notebook = {"__name__": "__main__", "functools": functools, "KNeighborsClassifier": KNeighborsClassifier}
    exec(CACHED, notebook)
    monkeypatch.setattr(sys.modules["__main__"], "triangle", notebook["triangle"], raising=False)
    one, two = (smilebench.evaluate({"mine": notebook["Mine"]()}, DATA, n_splits=2, cores=n).scores for n in (1, 2))
    assert two[WITHOUT_TIMES].equals(one[WITHOUT_TIMES])
    assert set(two["status"]) == {"ok"}


CACHED = """
@functools.cache
def triangle(n):
    return n and n + triangle(n - 1)


class Mine(KNeighborsClassifier):
    def fit(self, X, y):
        return super().fit(X[triangle(3) :], y[triangle(3) :])
"""


class OnlyHere:
    def __reduce__(self):
        return getattr, (int, "absent")


def test_what_a_new_process_cannot_load_gets_one_line_of_advice():
    class Mine(KNeighborsClassifier):
        helper = OnlyHere()

    with pytest.raises(SetupError, match="Define it in a file that you import") as refusal:
        smilebench.evaluate({"mine": Mine()}, DATA, n_splits=1, cores=2)
    assert len(str(refusal.value).splitlines()) == 1
