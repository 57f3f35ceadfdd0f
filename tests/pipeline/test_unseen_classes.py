from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.metrics import normalized_mutual_info_score
from sklearn.metrics.pairwise import cosine_distances
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import normalize

import smilebench
from smilebench._errors import SetupError
from smilebench.cli import main
from smilebench.config.methods import resolve_method
from smilebench.config.model import make_config
from smilebench.config.protocol import Protocol
from smilebench.datasets.dataset import Dataset
from smilebench.datasets.splits import Purpose, derive_seed, split
from smilebench.evaluation.answer import answer_task
from smilebench.evaluation.fit import fit_split
from smilebench.evaluation.program import Program
from smilebench.evaluation.worker import InProcess
from stages import due, run_stages

RANDOM = np.random.RandomState(0)
Y = np.arange(240) // 12  # sorted
X = 4 + RANDOM.normal(size=(20, 6))[Y] + RANDOM.normal(size=(240, 6)) * [0.3, 0.3, 0.3, 2, 2, 2]
UNSEEN = {"protocol": "paper", "splitting": "classes", "n_splits": 2, "cv_folds": 3, "preprocessing": ["center"]}


def evaluated(methods, data=(X, Y), **settings):
    return smilebench.evaluate(methods, {"d": data}, **UNSEEN | settings)


@given(st.lists(st.integers(2, 5), min_size=5, max_size=30), st.integers(2, 10), st.booleans())
def test_no_class_is_on_both_sides_or_in_two_folds(sizes, cv_folds, stratify):
    labels = np.repeat(np.arange(len(sizes)), sizes)
    data = Dataset(np.zeros((len(labels), 1)), labels, tuple(map(str, range(len(sizes)))))
    made = split(data, Protocol(2, cv_folds=cv_folds, stratify=stratify, splitting="classes", preprocessing=()))
    assert not made.warnings
    for rows in made.each:
        assert sorted([*rows.train, *rows.test]) == list(range(len(labels)))
        trained = labels[rows.train]
        assert (len(set(trained)), set(trained) & set(labels[rows.test])) == (round(0.6 * len(sizes)), set())
        folds = [set(trained[rows.folds == fold]) for fold in set(rows.folds)]
        assert sum(map(len, folds)) == len(set(trained))
        assert len(set(trained)) < 4 or min(map(len, folds)) >= 2


def test_retrieval_leads_and_tunes_and_a_method_without_a_map_is_skipped(tmp_path):
    methods = {"kissme": "kissme", "pca": PCA(3), "knn": {"extends": "knn1", "neighbors": [1, 3]}, "svm": "svm"}
    with pytest.warns(UserWarning, match="svm lacks 2 of its results on d. Unseen classes are judged by a map"):
        evaluated(methods, distance="cosine", output_dir=tmp_path)
    run = smilebench.load(tmp_path)
    assert run.provenance.metrics[0] == run.provenance.methods[0].settings.tuning_metric == "map_at_r"
    assert list(run.scores["status"]) == ["ok"] * 6 + ["skipped"] * 2
    assert run.scores[["accuracy", "neighbors"]].isna().all(axis=None)
    assert set(run.scores.query("method == 'knn'")["params"]) == {"{}"}
    assert run.table().equals(run.table("map_at_r"))
    trials = run.tuning("d", "kissme").query("split == 0")
    model = run.model("d", "kissme")
    assert model.best_params_["shrinkage"] == trials["shrinkage"][trials["score"].idxmax()]
    assert run.model("d", "kissme", split="all").transform(X).shape == X.shape
    for of_labels in (lambda: run.table("accuracy"), lambda: run.predictions("d", "pca"), lambda: model.predict(X)):
        with pytest.raises(SetupError, match="no label can be predicted"):
            of_labels()
    assert main(["report", str(tmp_path)]) == 0
    assert main(["report", str(tmp_path), "--metric", "accuracy"]) != 0
    assert "2 random 60/40 splits of the classes, with cosine distance" in (tmp_path / "table1.md").read_text("utf-8")


def test_the_scores_are_those_of_cosines_between_centred_test_rows():
    run = evaluated(["unlearned"], distance="cosine", metrics=["recall_at_20", "recall_at_3", "nmi"])
    rows = run.split("d", 1)
    centred, labels = X[rows.test] - X[rows.train].mean(axis=0), Y[rows.test]
    hits = labels[cosine_distances(centred).argsort(axis=1)[:, 1:]] == labels[:, None]
    clusters = KMeans(8, n_init=1, random_state=derive_seed(0, 1, Purpose.CLUSTERS)).fit_predict(normalize(centred))
    expected = [hits[:, :20].any(axis=1).mean(), hits[:, :3].any(axis=1).mean()]
    expected.append(normalized_mutual_info_score(labels, clusters))
    assert list(run.scores.loc[1, ["recall_at_20", "recall_at_3", "nmi"]]) == pytest.approx(expected)


def test_the_vote_by_cosine_is_scikit_learns_also_beside_rows_of_zeros():
    rows = np.where(np.arange(240)[:, None] % 7 == 0, 0, RANDOM.normal(size=(240, 40)))
    run = evaluated(["knn1"], (rows, Y), splitting="random", distance="cosine", preprocessing=[])
    train, model, queries = run.split("d").train, run.model("d", "knn1"), RANDOM.normal(size=(50, 40))
    theirs = KNeighborsClassifier(1, metric="cosine").fit(rows[train], Y[train])
    np.testing.assert_array_equal(model.predict(queries), theirs.predict(queries))
    np.testing.assert_allclose(model.kneighbors(queries)[0], theirs.kneighbors(queries)[0])
    assert run.scores["model_size"][0] == len(train) * 41


def test_a_given_split_of_the_classes_is_tuned_on_folds_of_classes():
    run = evaluated(["kissme"], {"data": (X, Y), "split_column": np.where(Y < 10, "train", "test")})
    rows = run.split("d")
    assert (set(Y[rows.train]), len(set(zip(Y[rows.train], rows.folds, strict=True)))) == (set(range(10)), 10)


@pytest.mark.parametrize(
    ("data", "settings", "message"),
    [
        ((X, Y), {"metrics": ["map_at_r", "macro_f1"]}, "there is no macro_f1"),
        ((X, Y), {"tuning_metric": "accuracy"}, "there is no accuracy"),
        ((X, Y), {"metrics": ["recall_at_0"]}, "Unknown value 'recall_at_0'"),
        ((X, Y % 3), {}, "two classes on each side, but 2 of 3"),
        ({"data": (X, Y), "group": np.arange(240) % 30}, {}, "A group holds several classes"),
        ({"data": (X, Y), "split_column": ["train", "test"] * 120}, {}, "20 of the classes on both sides"),
    ],
)
def test_what_unseen_classes_cannot_give_is_refused(data, settings, message):
    with pytest.raises(SetupError, match=message):
        evaluated(["unlearned"], data, **settings)


def test_a_program_has_no_map_and_is_skipped_without_stopping_the_run(tmp_path):
    config = make_config([UNSEEN | {"method_definitions": {"theirs": {"rule": "theirs.smk"}}}])
    data = Dataset(X, Y, tuple(map(str, range(20))))
    rows, settings = split(data, config.protocol).each[0], resolve_method("theirs", config).settings
    runner = InProcess(lambda: partial(answer_task, settings, program=Program(["false"], tmp_path)))
    result, traceback = fit_split(data, config.protocol, rows, settings, runner)
    assert (result.status, traceback) == ("skipped", "")


def test_a_second_run_fits_nothing_and_a_snapshot_supplies_any_recall(inside):
    np.savez("v.npz", X=X, y=Y)
    inside.config |= UNSEEN | {"datasets": ["v"], "dataset_definitions": {"v": {"path": "v.npz", "label": "y"}}}
    inside.config |= {"methods": ["lda", "majority"], "metrics": ["recall_at_4"], "focus": "lda"}
    run_stages(inside)
    assert due(inside) == {}
    assert due(inside, n_splits=3, methods=["lda"]) == {"lda@v": [2]}
    assert due(inside, distance="cosine", methods=["lda"]) == {"lda@v": [0, 1]}
    (inside.folder / "results/cells").rename(inside.folder / "aside")
    assert due(inside, reuse="results", output_dir="other", methods=["lda"]) == {}
    assert due(inside, reuse="results", output_dir="other", methods=["lda"], metrics=["recall_at_5"]) != {}
