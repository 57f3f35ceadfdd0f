"""`Run.model`: all rows, probabilities, neighbours, names, the metric, and runs that hold scores only."""

import shutil
import warnings

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.decomposition import PCA
from sklearn.kernel_approximation import Nystroem
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, LeaveOneOut
from sklearn.neighbors import KNeighborsClassifier, NearestNeighbors
from sklearn.pipeline import make_pipeline

import smilebench
from smilebench._files import PROJECT
from smilebench.datasets.dataset import Dataset
from smilebench.datasets.splits import make_task

CODES = np.arange(60) % 3
X = np.random.default_rng(0).normal(size=(60, 4)) + 1.5 * np.eye(4)[CODES]
Y = np.array(["a", "b", "c"])[CODES]
METHODS = {
    "pca": {"estimator": PCA(2, whiten=True), "neighbors": 5},
    "kernel": {"estimator": Nystroem(n_components=10), "neighbors": 1},
    "own_search": KNeighborsClassifier(3),
    **{name: name for name in ("logistic", "svm", "gmml", "smile")},
}

pytestmark = pytest.mark.filterwarnings("error:This model")


def evaluated(methods, dataset=(X, Y), **settings):
    return smilebench.evaluate(
        methods, {"own": dataset}, **{"protocol": "paper", "n_splits": 1, "preprocessing": []} | settings
    )


@pytest.fixture(scope="module")
def run():
    return evaluated(METHODS, cv_folds=2)


def test_a_model_has_only_what_makes_sense(run):
    members = {"p": "predict_proba", "k": "kneighbors", "m": "get_mahalanobis_matrix"}
    models = {name: run.model("own", name) for name in METHODS}
    found = {name: "".join(key for key in members if hasattr(model, members[key])) for name, model in models.items()}
    assert found == dict(pca="pkm", kernel="pk", own_search="pk", logistic="p", svm="", gmml="pkm", smile="km")  # noqa: C408


@pytest.mark.parametrize(
    ("method", "twin"),
    [("pca", make_pipeline(PCA(2, whiten=True), KNeighborsClassifier(5))), ("logistic", LogisticRegression())],
)
def test_probabilities_are_scikit_learns(run, method, twin):
    train, model = run.split("own").train, run.model("own", method)
    np.testing.assert_allclose(model.predict_proba(X), twin.fit(X[train], Y[train]).predict_proba(X), atol=1e-9)
    assert list(model.classes_[model.predict_proba(X).argmax(axis=1)]) == list(model.predict(X))


def test_a_class_that_training_lacks_has_probability_0(run):
    shares = run.model("own", "logistic").fit(X[CODES > 0], Y[CODES > 0]).predict_proba(X)
    np.testing.assert_allclose(shares[:, 1:], LogisticRegression().fit(X[CODES > 0], Y[CODES > 0]).predict_proba(X))
    assert not shares[:, 0].any()


@pytest.mark.parametrize(("method", "k"), [("pca", 5), ("own_search", 3), ("smile", 5)])
def test_neighbours_are_scikit_learns_and_go_by_their_rows_in_the_dataset(run, method, k):
    split, model = run.split("own"), run.model("own", method)
    mapped = model.transform(X) if hasattr(model, "transform") else X
    distances, nearest = NearestNeighbors(n_neighbors=k).fit(mapped[split.train]).kneighbors(mapped[split.test])
    np.testing.assert_allclose(model.kneighbors(X[split.test])[0], distances)
    np.testing.assert_array_equal(model.kneighbors(X[split.test], 2, False), split.train[nearest[:, :2]])
    with pytest.raises(smilebench.SetupError, match="from 1 to 36, not 0"):
        model.kneighbors(X, 0)


@pytest.mark.parametrize("method", ["pca", "gmml"])
def test_the_mahalanobis_matrix_gives_the_maps_distances(run, method):
    model = run.model("own", method)
    by_matrix = cdist(X[:30], X[30:], "mahalanobis", VI=model.get_mahalanobis_matrix())
    np.testing.assert_allclose(by_matrix, cdist(model.transform(X[:30]), model.transform(X[30:])))


@pytest.mark.parametrize(
    ("settings", "coded"),
    [
        ({"noise_features": 1}, ["a", "soil=clay", "soil=sand", "noise 1"]),
        ({"preprocessing": ["pca_2"]}, ["pca 1", "pca 2"]),
    ],
)
def test_features_have_names_before_and_after_coding(settings, coded):
    frame = pd.DataFrame({"a": X[:, 0], "soil": ["sand", "clay"] * 30})
    model = evaluated(["logistic"], (frame, Y), **settings).model("own", "logistic")
    assert (list(model.feature_names_in_), model.n_features_in_) == (["a", "soil"], 2)
    assert (list(model.coded_feature_names_), model.coef_.shape[1]) == (coded, len(coded))


def test_on_all_rows_it_chooses_and_predicts_as_scikit_learns_grid_search():
    grid = {"C": [1e-4, 0.03, 100]}
    run = evaluated({"tuned": {"estimator": LogisticRegression(), "grid": grid}}, (X[:24], Y[:24]), cv_folds=24)
    model = run.model("own", "tuned", split="all")
    search = GridSearchCV(LogisticRegression(), grid, cv=LeaveOneOut()).fit(X[:24], Y[:24])
    assert model.best_params_ == search.best_params_ != {"C": 1e-4}
    np.testing.assert_allclose(model.predict_proba(X), search.predict_proba(X), atol=1e-6)


def test_an_untuned_model_of_all_rows_knows_each():
    model = evaluated(["knn1"]).model("own", "knn1", split="all")
    assert model.kneighbors(X, return_distance=False).ravel().tolist() == list(range(60))


class Stranger(ClassifierMixin, BaseEstimator):
    """Refuses to predict for a group, given by the first column, that it has learned from."""

    def __init__(self, answer=0):
        self.answer = answer

    def fit(self, X, y):
        self.seen_ = set(X[:, 0])
        return self

    def predict(self, X):
        assert not self.seen_ & set(X[:, 0])
        return np.full(len(X), self.answer)


def test_the_folds_of_all_rows_keep_groups_whole():
    groups = np.arange(60) // 4
    dataset = {"data": (np.column_stack([groups, X]), Y), "group": groups}
    run = evaluated({"own": {"estimator": Stranger(), "grid": {"answer": [0, 1]}}}, dataset)
    assert run.model("own", "own", split="all").seen_ == set(groups)


def test_under_noise_a_model_learns_from_the_splits_task():
    run = evaluated(["knn1"], label_noise=0.3, noise_features=3, n_splits=2, preprocessing=["standardize"])
    source, split = run.provenance.datasets[0], run.split("own", 1)
    task = make_task(Dataset.load(run.folder / source.file), source.protocol, split)
    expected = KNeighborsClassifier(1).fit(task.X_train, task.y_train).predict_proba(task.X_test)
    np.testing.assert_array_equal(run.model("own", "knn1", 1).predict_proba(X[split.test]), expected)


def test_a_baseline_from_a_snapshot_has_its_stored_parameters(inside):
    methods = {"pca": {"estimator": "sklearn.decomposition.PCA", "grid": {"n_components": [1, 8]}, "neighbors": [1, 7]}}
    options = {"n_splits": 2, "cv_folds": 3}
    first = smilebench.evaluate(methods, ["sklearn_wdbc"], output_dir="earlier", **options)
    stored = first.predictions("sklearn_wdbc", "pca", 1)
    for name in ("cells", "datasets", "splits"):
        shutil.rmtree(first.folder / name)
    reusing = smilebench.evaluate(methods, ["sklearn_wdbc"], reuse="earlier", **options)
    assert reusing.provenance.cells[0].reused_from == "earlier"
    rows = smilebench.load_dataset("sklearn_wdbc")[0].iloc[stored["row"]]
    for run in (smilebench.load("earlier"), reusing):
        model = run.model("sklearn_wdbc", "pca", 1)
        assert (model.n_components_, list(model.predict(rows))) == (8, list(stored["predicted"]))
    altered = smilebench.load("earlier")
    altered.scores["accuracy"] = 0.5
    with pytest.warns(UserWarning, match="the stored one had 0.5000"):
        altered.model("sklearn_wdbc", "pca", 1)


def test_a_published_model_has_the_published_accuracy(inside, mirror):
    run = smilebench.load(PROJECT / "results/published")
    with warnings.catch_warnings(action="error"):
        model = run.model("heart", "gmml", split=3)
    params = run.scores.query("dataset == 'heart' and method == 'gmml' and split == 3")["params"].item()
    assert params == f'{{"t": {model.estimator_.t}}}'


def test_a_split_without_a_result_has_no_model():
    with pytest.warns(UserWarning, match="lacks"):
        run = evaluated({"small": {"estimator": "logistic", "limits": {"rows": 5}}})
    with pytest.raises(smilebench.SetupError, match="Split 0 of small on own has no result"):
        run.model("own", "small")
