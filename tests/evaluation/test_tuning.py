from dataclasses import replace

import numpy as np
import pytest
from sklearn.base import BaseEstimator, clone
from sklearn.decomposition import PCA
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, PredefinedSplit
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC, NuSVC

from configs import settings_of, task_of
from numerics import blobs
from smilebench.api.definitions import method_definition
from smilebench.datasets.dataset import Dataset
from smilebench.evaluation.answer import answer_task
from smilebench.evaluation.tuning import Search
from smilebench.learners import RVML
from smilebench.store.records import Sizes

TASK, _ = task_of(Dataset(*blobs(200, 6, spread=2.5), ("a", "b")), cv_folds=4)


def solved(estimator, task=TASK, **definition):
    return answer_task(settings_of(method_definition({"estimator": estimator, **definition})), task)


def test_scoring_the_candidates_is_charged_to_tuning_and_not_to_the_final_fit(monkeypatch):
    """On a clock that only the scoring of a candidate moves."""
    scored, merit = [], Search._merit
    monkeypatch.setattr(Search, "_merit", lambda *arguments: scored.append(1) or merit(*arguments))
    monkeypatch.setattr("smilebench.evaluation.costs.time.process_time", lambda: len(scored))
    monkeypatch.setattr("smilebench.evaluation.costs._seconds_below", lambda: 0)
    costs = solved(LogisticRegression(), grid={"C": [0.1, 1, 10]}).costs
    assert (costs.tune_seconds, costs.fit_seconds, costs.predict_seconds) == (3, 0, 0)


def test_chooses_and_predicts_as_scikit_learns_grid_search_does():
    sizes, ks = [1, 3, 5], [1, 5, 9]
    definition = {"estimator": "sklearn.decomposition.PCA", "grid": {"n_components": sizes}, "neighbors": ks}
    answer = answer_task(settings_of(definition), TASK)
    pipeline = make_pipeline(PCA(), KNeighborsClassifier())
    grid = [{"pca__n_components": [size], "kneighborsclassifier__n_neighbors": [k]} for size in sizes for k in ks]
    search = GridSearchCV(pipeline, grid, cv=PredefinedSplit(TASK.folds)).fit(TASK.X_train, TASK.y_train)
    assert answer.choice.params == {
        "n_components": search.best_params_["pca__n_components"],
        "neighbors": search.best_params_["kneighborsclassifier__n_neighbors"],
    }
    np.testing.assert_array_equal(answer.predictions, search.predict(TASK.X_test))


def test_tuning_k_does_not_refit_the_metric(monkeypatch):
    sizes, fit = [], PCA.fit
    monkeypatch.setattr(PCA, "fit", lambda self, X, y: sizes.append(len(X)) or fit(self, X))
    answer_task(settings_of({"estimator": "sklearn.decomposition.PCA", "neighbors": 1}, neighbors=[1, 3, 5, 7]), TASK)
    assert sizes == [90, 90, 90, 90, 120]


def test_tuning_by_the_map_and_scoring_it_map_each_row_once(monkeypatch):
    sizes, transform = [], PCA.transform
    monkeypatch.setattr(PCA, "transform", lambda self, X: sizes.append(len(X)) or transform(self, X))
    definition = {"estimator": "sklearn.decomposition.PCA", "neighbors": [1, 3]}
    answer_task(settings_of(definition, tuning_metric="map_at_r", metrics=["accuracy", "map_at_r"]), TASK)
    assert sizes == [90, 30] * 4 + [120, 80]


def test_ties_go_to_the_smallest_value_however_the_grid_is_written():
    definition = {"estimator": "sklearn.dummy.DummyClassifier", "grid": {"constant": [10, 2, 30]}}
    assert answer_task(settings_of(definition), TASK).choice.params == {"constant": 2}


def test_rvml_takes_one_width_from_all_training_rows(monkeypatch):
    widths, prepare = [], RVML._prepare
    monkeypatch.setattr(RVML, "_prepare", lambda self, X, y: widths.append(self._width(X)) or prepare(self, X, y))
    answer_task(settings_of("rvml"), TASK)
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
    assert answer_task(settings_of(definition), TASK).costs.model_size == size


def test_an_estimator_that_works_in_place_cannot_spoil_the_data():
    before = TASK.X_train.copy()
    definition = {"estimator": "sklearn.preprocessing.MinMaxScaler", "params": {"copy": False}, "neighbors": [1, 3]}
    answer_task(settings_of(definition), TASK)
    np.testing.assert_array_equal(TASK.X_train, before)


def test_a_limit_is_named():
    assert Sizes(120, 6, 2).beyond({"rows": 120, "features": 6}) is None
    assert Sizes(120, 6, 2).beyond({"rows": 119}).startswith("120 training rows are over this method's limit of 119")


def test_a_list_of_grids_is_searched_as_scikit_learn_does():
    grid = [{"kernel": ["linear"], "C": [0.01, 1]}, {"kernel": ["rbf"], "gamma": [0.1, 30]}]
    answer = solved("sklearn.svm.SVC", grid=grid)
    search = GridSearchCV(SVC(), grid, cv=PredefinedSplit(TASK.folds)).fit(TASK.X_train, TASK.y_train)
    assert [trial.params for trial in answer.trials] == search.cv_results_["params"]
    assert [trial.score for trial in answer.trials] == pytest.approx(search.cv_results_["mean_test_score"])
    assert answer.choice.params == search.best_params_
    np.testing.assert_array_equal(answer.predictions, search.predict(TASK.X_test))


def test_a_candidate_that_cannot_be_fitted_loses_and_is_named():
    task = replace(TASK, y_train=(np.arange(120) % 4 == 0).astype(int))  # nu may be twice the smaller share at most
    answer = solved("sklearn.svm.NuSVC", task, grid={"nu": [0.1, 0.2, 0.9]})
    search = GridSearchCV(NuSVC(), {"nu": [0.1, 0.2]}, cv=PredefinedSplit(task.folds)).fit(task.X_train, task.y_train)
    np.testing.assert_array_equal(answer.predictions, search.predict(task.X_test))
    assert [trial.score is None for trial in answer.trials] == [False, False, True]
    assert answer.warnings.startswith("The candidate nu = 0.9 could not be fitted, and lost: ValueError")


class Picky(LogisticRegression):
    """Refuses C = 2, and C = 3 on more rows than a fold has."""

    def fit(self, X, y):
        if self.C == 2 or (self.C == 3 and len(X) > 100):
            raise ValueError(f"Not with {self.C}.")
        return super().fit(X, y)


class PickyWithHook(Picky):
    def fit_grid(self, X, y, candidates):
        for params in candidates:
            yield clone(self).set_params(**params).fit(X, y)


@pytest.mark.parametrize("estimator", [Picky, PickyWithHook])
def test_the_other_candidates_fare_as_if_the_loser_were_absent(estimator):
    answer, without = (solved(estimator, grid={"C": values}) for values in ([1e-6, 2, 50], [1e-6, 50]))
    assert answer.trials[::2] == without.trials
    assert answer.choice.params == without.choice.params
    assert "C = 2 could not be fitted, and lost: ValueError: Not with 2." in answer.warnings
    assert "fit_grid" not in answer.warnings


def test_a_winner_that_fails_on_all_training_rows_gives_way_to_the_next():
    answer = solved(Picky, grid={"C": [3, 3.000001]})
    assert answer.choice.params == {"C": 3.000001}
    assert "C = 3 could not be fitted" in answer.warnings


@pytest.mark.parametrize("estimator", [Picky, PickyWithHook])
def test_a_split_fails_if_every_candidate_does(estimator):
    with pytest.raises(ValueError, match="Not with 2"):
        solved(estimator, grid={"C": [2, 3]})


def test_every_fit_sees_consecutive_labels_and_predictions_keep_the_datasets(monkeypatch):
    seen, fit = [], LogisticRegression.fit
    monkeypatch.setattr(LogisticRegression, "fit", lambda self, X, y: seen.append(set(y)) or fit(self, X, y))
    labels = 3 * TASK.y_train
    labels[0] = 2  # class 1 is absent, and so is class 2 without the first row's fold
    answer = solved(LogisticRegression, replace(TASK, y_train=labels), grid={"C": [1, 10]})
    assert sorted(seen, key=len) == [{0, 1}] * 2 + [{0, 1, 2}] * 7
    expected = LogisticRegression(**answer.choice.params).fit(TASK.X_train, labels).predict(TASK.X_test)
    np.testing.assert_array_equal(answer.predictions, expected)


def test_a_sample_has_every_class_in_its_share_and_the_vote_has_every_row(monkeypatch):
    counts, fit = [], PCA.fit
    monkeypatch.setattr(PCA, "fit", lambda self, X, y: counts.append(np.bincount(y).tolist()) or fit(self, X))
    task = replace(TASK, y_train=np.repeat([0, 1, 2], [80, 39, 1]))
    answer = solved("sklearn.decomposition.PCA", task, neighbors=1, sample=31)
    assert counts == [[20, 10, 1]]
    expected = KNeighborsClassifier(1).fit(task.X_train, task.y_train).predict(task.X_test)  # PCA only rotates
    np.testing.assert_array_equal(answer.predictions, expected)


class Searching(BaseEstimator):
    def fit(self, X, y):
        self.index_ = KNeighborsClassifier().fit(X, y)
        return self

    def kneighbors(self, X, **options):
        return self.index_.kneighbors(X, **options)


@pytest.mark.parametrize(("options", "too_large"), [({}, 100), ({"sample": 20}, 30)])
def test_a_k_above_the_rows_that_are_searched_loses_alone(options, too_large):
    answer = solved(Searching, neighbors=[1, too_large], **options)
    assert answer.choice.neighbors == 1
    assert f"neighbors = {too_large} is more than" in answer.warnings


class Opaque(BaseEstimator):
    def __init__(self, form="bytes"):
        self.form = form

    def fit(self, X, y):
        forms = {"bytes": X.tobytes(), "floats": X.tolist(), "closure": lambda: X, "nothing": None}
        self.model_ = forms[self.form]
        self.classes_ = None if self.form == "nothing" else np.unique(y)
        return self

    def predict(self, X):
        return np.zeros(len(X))


@pytest.mark.parametrize("form", ["bytes", "floats", "closure", "nothing"])
def test_a_size_that_cannot_be_counted_is_missing(form):
    assert solved(Opaque(form)).costs.model_size is None
