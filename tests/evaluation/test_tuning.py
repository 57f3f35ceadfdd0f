import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.model_selection import GridSearchCV, PredefinedSplit
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

from configs import config, settings_of
from numerics import blobs
from smilebench.datasets._dataset import Dataset
from smilebench.datasets._splits import make_split
from smilebench.evaluation._cell import beyond_limits
from smilebench.evaluation._solve import solve
from smilebench.learners import RVML

TASK, _ = make_split(Dataset(*blobs(200, 6, spread=2.5), ("a", "b")), config(cv_folds=4), 0)


def test_chooses_and_predicts_as_scikit_learns_grid_search_does():
    sizes, ks = [1, 3, 5], [1, 5, 9]
    definition = {"estimator": "sklearn.decomposition.PCA", "grid": {"n_components": sizes}, "neighbors": ks}
    answer = solve(settings_of(definition), TASK)
    pipeline = make_pipeline(PCA(), KNeighborsClassifier())
    grid = [{"pca__n_components": [size], "kneighborsclassifier__n_neighbors": [k]} for size in sizes for k in ks]
    search = GridSearchCV(pipeline, grid, cv=PredefinedSplit(TASK.folds)).fit(TASK.X_train, TASK.y_train)
    assert answer.details["params"] == {
        "n_components": search.best_params_["pca__n_components"],
        "neighbors": search.best_params_["kneighborsclassifier__n_neighbors"],
    }
    np.testing.assert_array_equal(answer.predictions, search.predict(TASK.X_test))


def test_tuning_k_does_not_refit_the_metric(monkeypatch):
    sizes, fit = [], PCA.fit
    monkeypatch.setattr(PCA, "fit", lambda self, X, y: sizes.append(len(X)) or fit(self, X))
    solve(settings_of({"estimator": "sklearn.decomposition.PCA", "neighbors": 1}, neighbors=[1, 3, 5, 7]), TASK)
    assert sizes == [90, 90, 90, 90, 120]


def test_ties_go_to_the_smallest_value_however_the_grid_is_written():
    definition = {"estimator": "sklearn.dummy.DummyClassifier", "grid": {"constant": [10, 2, 30]}}
    assert solve(settings_of(definition), TASK).details["params"] == {"constant": 2}


def test_rvml_takes_one_width_from_all_training_rows(monkeypatch):
    widths, prepare = [], RVML._prepare
    monkeypatch.setattr(RVML, "_prepare", lambda self, X, y: widths.append(self._width(X)) or prepare(self, X, y))
    solve(settings_of("rvml"), TASK)
    assert widths == [widths[-1]] * 5  # once per fold for all seven λ, and the final fit


@pytest.mark.parametrize(
    ("definition", "size"),
    [
        ("smile", 6 * 6 + 4 * 6),
        ("knn5", 120 * 6 + 120),
        ("gmml", 6 * 6 + 120 * 6 + 120),
        ("logistic", 6 + 1),
        ({"estimator": "sklearn.linear_model.LogisticRegression"}, 6 + 1 + 2 + 1),  # with classes_ and n_iter_
        ({"extends": "logistic", "keeps": ["coeff_"]}, None),
    ],
)
def test_counts_the_numbers_that_a_model_keeps(definition, size):
    assert solve(settings_of(definition), TASK).details["model_size"] == size


def test_an_estimator_that_works_in_place_cannot_spoil_the_data():
    before = TASK.X_train.copy()
    definition = {"estimator": "sklearn.preprocessing.MinMaxScaler", "params": {"copy": False}, "neighbors": [1, 3]}
    solve(settings_of(definition), TASK)
    np.testing.assert_array_equal(TASK.X_train, before)


def test_a_limit_is_named():
    assert beyond_limits({"rows": 120, "features": 6}, TASK, 2) is None
    assert beyond_limits({"rows": 119}, TASK, 2).startswith("120 training rows are over this method's limit of 119")
