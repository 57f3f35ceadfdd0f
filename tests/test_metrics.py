"""Retrieval metrics, tuning by a metric, and what a new metric refits."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from sklearn.datasets import load_iris, make_classification
from sklearn.decomposition import PCA
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import accuracy_score, average_precision_score, balanced_accuracy_score, f1_score
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.neighbors import NearestNeighbors

import smilebench
from smilebench import metrics
from smilebench._errors import SetupError
from smilebench.cli import main
from smilebench.metrics import METRICS, RETRIEVAL, Metric, Space
from stages import due, run_stages

X, Y = load_iris(return_X_y=True)
RAW = {"protocol": "paper", "n_splits": 1, "cv_folds": 3, "preprocessing": []}


def retrieval_scores(mapped, labels):
    return {name: METRICS[name].of_map(Space(mapped, labels)) for name in RETRIEVAL}


def map_scores(mapped, labels):
    return metrics.map_scores(Space(mapped, labels), RETRIEVAL)


@given(st.lists(st.tuples(st.integers(0, 20), st.integers(0, 20)), min_size=1, max_size=200))
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_the_metrics_of_labels_are_scikit_learns_to_the_last_digit(pairs):
    labels, predicted = np.array(pairs).T
    assert METRICS["accuracy"].of_labels(labels, predicted) == accuracy_score(labels, predicted)
    assert METRICS["balanced_accuracy"].of_labels(labels, predicted) == balanced_accuracy_score(labels, predicted)
    assert METRICS["macro_f1"].of_labels(labels, predicted) == f1_score(labels, predicted, average="macro")


def test_a_new_metric_of_the_map_is_one_entry_and_refits_what_lacks_it(inside, monkeypatch):
    inside.config |= {"methods": ["knn1"], "n_splits": 1}
    run_stages(inside, metrics=["map_at_r"])
    positive = Metric("positive share", "", of_map=lambda space: space.rows[:, 0] > 0)
    monkeypatch.setitem(METRICS, "positive", positive)
    assert due(inside, metrics=["positive"]) == {"knn1@three": [0]}
    run_stages(inside, metrics=["positive"])
    run = smilebench.load("results")
    rows = pd.read_csv("three.csv").drop(columns="y").iloc[run.split("three").test]
    assert run.table("positive").iloc[0, 0] == np.mean(run.model("three", "knn1").transform(rows)[:, 0] > 0)


def test_hits_at_ranks_1_and_10_of_10():
    labels = np.array([0, 0, *[1] * 8, *[0] * 9])  # on a line, with the query at 0
    scores = retrieval_scores(np.arange(19.0)[:, None], labels)
    assert [scores[name][0] for name in RETRIEVAL] == pytest.approx([1, 0.2, 0.12])


def test_a_row_alone_in_its_class_is_no_query_but_may_be_retrieved():
    assert map_scores(np.array([[0.0], [1], [1.4]]), np.array([0, 0, 1])) == dict.fromkeys(RETRIEVAL, 0.5)
    assert map_scores(np.array([[0.0], [1]]), np.array([0, 1])) == {}


def test_a_copy_of_the_query_is_retrieved_and_the_query_is_not():
    assert list(retrieval_scores(np.zeros((3, 1)), np.array([0, 1, 0]))["recall_at_1"]) == [0, 1]


@given(st.lists(st.integers(0, 3), min_size=5, max_size=30), st.integers(1, 100))
def test_retrieval_agrees_with_scikit_learn_in_blocks_of_any_size(labels, block):
    labels = np.array(labels)
    mapped = np.random.RandomState(len(labels)).normal(size=(len(labels), 3))
    nearest = NearestNeighbors(n_neighbors=len(labels) - 1).fit(mapped).kneighbors(return_distance=False)
    expected = []
    for same in labels[nearest] == labels[:, None]:
        if len(hits := same[: same.sum()]):
            precision = average_precision_score(hits, -np.arange(len(hits))) if hits.any() else 0
            expected.append([hits[0], hits.mean(), precision * hits.mean()])
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(metrics, "_BLOCK", block)
        scores = retrieval_scores(mapped, labels)
    np.testing.assert_allclose(np.transpose([scores[name] for name in RETRIEVAL]), expected)


def test_every_metric_is_a_column_and_a_method_without_a_map_says_why(tmp_path):
    methods = {"pca": {"estimator": PCA(1), "neighbors": 1}, "majority": "majority"}
    smilebench.evaluate(methods, {"iris": (X, Y)}, metrics=["map_at_r", *METRICS], focus="pca", **RAW).save(tmp_path)
    run = smilebench.load(tmp_path)
    pca, majority = run.scores.itertuples()
    rows, stored = run.split("iris"), run.predictions("iris", "pca")
    assert pca.macro_f1 == pytest.approx(f1_score(stored["label"], stored["predicted"], average="macro"))
    expected = map_scores(PCA(1).fit(X[rows.train]).transform(X[rows.test]), Y[rows.test])
    assert {name: getattr(pca, name) for name in RETRIEVAL} == pytest.approx(expected)
    assert (majority.status, np.isnan(majority.map_at_r), pca.reason) == ("ok", True, "")

    assert main(["report", str(tmp_path)]) == 0
    table = (tmp_path / "table1.md").read_text("utf-8")
    assert table.startswith("Test MAP@R (%)")
    assert majority.reason in table
    assert "There is no MAP@R for Majority" in (tmp_path / "report.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("metric", "scorer"),
    [("balanced_accuracy", balanced_accuracy_score), ("macro_f1", lambda *both: f1_score(*both, average="macro"))],
)
def test_tuning_maximises_the_metric_over_the_held_out_rows(metric, scorer):
    X, y = make_classification(300, 8, weights=[0.9], class_sep=0.5, flip_y=0, random_state=0)
    weights = ["balanced", None]
    method = {"estimator": LogisticRegression(), "grid": {"class_weight": weights}}
    run = smilebench.evaluate({"m": method}, {"d": (X, y)}, tuning_metric=metric, **RAW)
    rows = run.split("d")
    X, y, folds = X[rows.train], y[rows.train], PredefinedSplit(rows.folds)
    expected = [scorer(y, cross_val_predict(LogisticRegression(class_weight=w), X, y, cv=folds)) for w in weights]
    assert list(run.tuning("d", "m")["score"]) == pytest.approx(expected)
    assert run.model("d", "m").choice.params["class_weight"] == weights[np.argmax(expected)]


def test_tuning_by_retrieval_judges_the_map_and_says_so_where_there_is_none():
    methods = {
        "pca": {"estimator": PCA(), "grid": {"n_components": [1, 4]}, "neighbors": 1},
        "logistic": {"extends": "logistic", "grid": {"C": [1, 10]}},
    }
    run = smilebench.evaluate(methods, {"iris": (X, Y)}, tuning_metric="map_at_r", **RAW)
    rows = run.split("iris")
    folds = [(rows.train[rows.folds != fold], rows.train[rows.folds == fold]) for fold in range(3)]
    expected = [
        np.concatenate([retrieval_scores(PCA(n).fit(X[a]).transform(X[b]), Y[b])["map_at_r"] for a, b in folds]).mean()
        for n in (1, 4)
    ]
    assert list(run.tuning("iris", "pca")["score"]) == pytest.approx(expected)
    assert [text.startswith("Tuned by accuracy") for text in run.scores["warnings"]] == [False, True]
    with pytest.raises(SetupError, match="Add it to `metrics`"):
        run.table("map_at_r")


def test_what_a_change_of_metric_fits(inside):
    inside.define(tuned={"extends": "knn1", "neighbors": [1, 3]}, plain={"extends": "majority"})
    inside.config |= {"datasets": ["three"], "n_splits": 1}
    run_stages(inside)
    assert due(inside, metrics=["macro_f1"]) == {}
    assert due(inside, tuning_metric="macro_f1") == {"tuned@three": [0]}
    assert "tuned@three" in due(inside, metrics=["recall_at_1"])

    # A snapshot has no predictions, so it supplies only the metrics in its scores.csv.
    run_stages(inside, metrics=["recall_at_1"])
    assert due(inside, metrics=["map_at_r", "macro_f1"]) == due(inside) == {}
    (inside.folder / "results/cells").rename(inside.folder / "aside")
    elsewhere = {"reuse": "results", "output_dir": "other"}
    assert due(inside, metrics=["map_at_r"], **elsewhere) == {}
    assert len(due(inside, metrics=["macro_f1"], **elsewhere)) == 2


@given(st.integers(0, 10**6), st.sampled_from([1e-170, 0.1, 1, 1e160]), st.sampled_from([0, 1e8]), st.integers(1, 40))
@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_ties_and_near_ties_fall_as_in_a_plain_search_by_differences(seed, scale, offset, k):
    random = np.random.RandomState(seed)
    n, n_classes = (60, random.randint(1, 12)) if seed % 3 else (403, 200)  # a long search goes by strands
    labels = random.randint(n_classes, size=n)
    rows = (random.randint(4, size=(n, 3)) + random.choice([0, 1e-15, 0.3]) * random.rand(n, 3)) * scale + offset
    distances = cdist(rows, rows, "sqeuclidean")
    np.fill_diagonal(distances, np.nan)
    same_class = labels[distances.argsort(axis=1, kind="stable")[:, :-1]] == labels[:, None]
    expected = []
    for hits in same_class[same_class.any(axis=1)]:
        ranks = np.flatnonzero(hits[: hits.sum()]) + 1
        expected.append(
            [hits[:k].any(), len(ranks) / hits.sum(), sum(np.arange(1, len(ranks) + 1) / ranks) / hits.sum()]
        )
    space = metrics.Space(rows, labels)
    found = [METRICS[name].of_map(space) for name in (f"recall_at_{k}", "r_precision", "map_at_r")]
    np.testing.assert_allclose(np.transpose(found), expected, rtol=1e-12)
