"""ROC AUC and average precision: from votes, probabilities or a decision function."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.base import BaseEstimator, clone
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.metrics import average_precision_score, roc_auc_score
from sklearn.model_selection import GridSearchCV, PredefinedSplit
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import label_binarize
from sklearn.svm import SVC

import smilebench
from numerics import blobs
from smilebench.metrics import Ranking, ranking_scores
from stages import due, run_stages

BOTH = ["roc_auc", "average_precision"]
X, Y = blobs(120, 4, classes=3, spread=2)


def evaluated(method, y=Y, **settings):
    settings = {"n_splits": 1, "preprocessing": [], "metrics": BOTH} | settings
    return smilebench.evaluate({"m": method}, {"d": (X, y)}, **settings)


def by_scikit_learn(labels, scores):
    if len(set(labels)) == 2:
        truth, scores = labels, scores if scores.ndim == 1 else scores[:, 1]
    else:
        truth = label_binarize(labels, classes=sorted(set(labels)))
    return pytest.approx([roc_auc_score(truth, scores), average_precision_score(truth, scores)], abs=1e-12)


@given(st.integers(2, 5), st.integers(0, 40), st.sampled_from([0, 1, 15]), st.integers(0, 1000))
def test_both_are_scikit_learns_also_with_ties(n_classes, n_more, decimals, seed):
    random = np.random.RandomState(seed)
    labels = random.permutation([*range(n_classes), *random.randint(n_classes, size=n_more)])
    scores = random.normal(size=(len(labels), n_classes)).round(decimals)
    ours = ranking_scores(Ranking(scores, labels, "abcde"[:n_classes]), BOTH)
    assert list(ours.values()) == by_scikit_learn(labels, scores)


@pytest.mark.parametrize("y", [Y, (Y > 0).astype(int)], ids=["three", "two"])
@pytest.mark.parametrize(
    ("method", "twin", "call"),
    [
        ("knn5", KNeighborsClassifier(5), "predict_proba"),
        (LogisticRegression(), LogisticRegression(), "predict_proba"),
        (RidgeClassifier(), RidgeClassifier(), "decision_function"),
    ],
)
def test_a_run_has_scikit_learns_values(y, method, twin, call):
    run = evaluated(method, y)
    rows = run.split("d")
    scores = getattr(clone(twin).fit(X[rows.train], y[rows.train]), call)(X[rows.test])
    assert list(run.scores.loc[0, BOTH]) == by_scikit_learn(y[rows.test], scores)
    assert run.table("roc_auc").iloc[0, 0] == run.scores.loc[0, "roc_auc"]


@pytest.mark.parametrize(
    ("labels", "positive"), [([1, 2], 1), ([-1, 1], 1), (["no", "yes"], "yes"), ([False, True], True)]
)
def test_the_positive_class_is_1_or_else_the_later(labels, positive):
    y = np.array(labels)[(Y > 0).astype(int)]
    run = evaluated(LogisticRegression(), y)
    test = run.split("d").test
    chances = run.model("d", "m").predict_proba(X[test])[:, labels.index(positive)]
    assert run.scores["average_precision"][0] == pytest.approx(average_precision_score(y[test] == positive, chances))


@pytest.mark.parametrize(("metric", "y"), [("roc_auc_ovr", Y), ("average_precision", (Y > 0).astype(int))])
def test_tuning_by_them_is_scikit_learns_grid_search(metric, y):
    ks, ours = [1, 5, 15], metric.removesuffix("_ovr")
    run = evaluated({"extends": "knn1", "neighbors": ks}, y, tuning_metric=ours)
    rows = run.split("d")
    search = GridSearchCV(KNeighborsClassifier(), {"n_neighbors": ks}, scoring=metric, cv=PredefinedSplit(rows.folds))
    search.fit(X[rows.train], y[rows.train])
    assert list(run.tuning("d", "m")["score"]) == pytest.approx(search.cv_results_["mean_test_score"])
    assert run.scores["neighbors"][0] == search.best_params_["n_neighbors"]


class OnlyLabels(BaseEstimator):
    def __init__(self, C=1):
        self.C = C

    def fit(self, X, y):
        self.inner_ = LogisticRegression(C=self.C).fit(X, y)
        return self

    def predict(self, X):
        return self.inner_.predict(X)


class WithNaN(OnlyLabels):
    def decision_function(self, X):
        return np.full((len(X), 3), np.nan)


@pytest.mark.parametrize(
    ("method", "reason"),
    [(OnlyLabels(), "gives only labels"), (WithNaN(), "returned NaN"), (SVC(decision_function_shape="ovo"), "pairs")],
)
def test_without_class_scores_the_labels_stand_and_the_reason_is_stored(method, reason, tmp_path):
    evaluated(method, output_dir=tmp_path)
    row = smilebench.load(tmp_path).scores.iloc[0]
    assert (row["status"], row["accuracy"] > 0.4, row[BOTH].isna().all()) == ("ok", True, True)
    assert reason in row["reason"]


def test_a_method_that_gives_only_labels_is_tuned_by_accuracy():
    method = {"estimator": OnlyLabels(), "grid": {"C": [1e-6, 10]}}
    run = evaluated(method, tuning_metric="roc_auc")
    assert run.tuning("d", "m").equals(evaluated(method).tuning("d", "m"))
    assert "Tuned by accuracy" in run.scores["warnings"][0]


@pytest.mark.parametrize("common", [0 * Y, Y % 2], ids=["two", "three"])
def test_a_test_side_that_lacks_a_class_has_no_value(common):
    y = np.where(np.arange(120) < 4, 2, common)
    run = evaluated(LogisticRegression(), y, splitting="folds", stratify=False, n_splits=6)
    lacks = np.array([2 not in y[run.split("d", number).test] for number in range(6)])
    assert 0 < lacks.sum() < 6
    assert list(run.scores["roc_auc"].isna()) == list(run.scores["average_precision"].isna()) == list(lacks)
    assert list(run.scores["reason"].str.contains("test rows of every class")) == list(lacks)


class Ticking(LogisticRegression):
    """Its labels are drawn at random, and its probabilities draw too, and move the clock."""

    seconds = 0

    def predict(self, X):
        return np.random.randint(3, size=len(X))

    def predict_proba(self, X):
        Ticking.seconds += 100
        return np.random.dirichlet([1, 1, 1], len(X))


def test_asking_for_them_changes_no_prediction_and_no_time(monkeypatch):
    monkeypatch.setattr("smilebench.evaluation.costs.time.process_time", lambda: Ticking.seconds)
    monkeypatch.setattr("smilebench.evaluation.costs._seconds_below", lambda: 0)
    method = {"estimator": Ticking(), "grid": {"C": [1, 2]}}
    without, asked = evaluated(method, metrics=["accuracy"]), evaluated(method)
    assert Ticking.seconds == 100
    assert asked.predictions("d", "m").equals(without.predictions("d", "m"))
    assert list(asked.scores.loc[0, ["tune_seconds", "fit_seconds", "predict_seconds"]]) == [0, 0, 0]


def test_a_stored_split_that_lacks_them_is_fitted_again_once(inside):
    pairs = [{"tuple": ["svm", {"estimator": "sklearn.svm.SVC"}]}]
    voting = {"estimator": "sklearn.ensemble.VotingClassifier", "params": {"estimators": pairs}}
    inside.define(logistic={"extends": "logistic"}, only_labels=voting)
    run_stages(inside)
    with pytest.raises(smilebench.SetupError, match="Add it to `metrics`"):
        smilebench.load("results").table("roc_auc")
    assert due(inside, metrics=["roc_auc"]) == {"logistic@three": [0, 1], "only_labels@three": [0, 1]}
    run_stages(inside, metrics=["roc_auc"])
    assert due(inside, metrics=["roc_auc"]) == due(inside) == {}
    (inside.folder / "results/cells").rename(inside.folder / "aside")
    assert due(inside, metrics=["roc_auc"], reuse="results", output_dir="other") == {}
    run_stages(inside, reuse="results", output_dir="other")
    assert set(inside.column("reason", output="other")) == {""}


def test_the_standard_protocol_has_roc_auc_for_the_prototype_learners():
    run = smilebench.evaluate(["smile", "snc", "dmpl"], {"d": (X, Y)}, n_splits=1, budget=2)
    assert (run.table("roc_auc") > 0.6).all(axis=None)
