"""Deduplication data: thousands of classes of one to three rows, judged by retrieval."""

import tracemalloc

import numpy as np
import pytest
from scipy import stats
from sklearn.neighbors import NearestNeighbors

import smilebench
from smilebench.config.protocol import Protocol
from smilebench.datasets.readers.read import read_arrays
from smilebench.datasets.splits import split
from smilebench.evaluation import tuning
from smilebench.learners._shared.neighbors import vote


def duplicates(n_classes, sizes=(1, 2, 3)):
    random = np.random.default_rng(0)
    y = np.repeat(np.arange(n_classes), random.choice(sizes, n_classes))
    spread = [0.1] * 6 + [2] * 2
    return random.normal(size=(n_classes, 8))[y] + spread * random.normal(size=(len(y), 8)), y


X, Y = duplicates(3000)


def evaluate(methods, data=(X, Y), **settings):
    return smilebench.evaluate(methods, {"own": data}, n_splits=1, cv_folds=2, **settings)


@pytest.mark.filterwarnings("ignore:logistic lacks")
@pytest.mark.parametrize("settings", [{"splitting": "classes"}, {"metrics": ["recall_at_1"], "stratify": True}])
def test_rows_without_a_partner_are_counted_and_stay_in_the_gallery(settings):
    run = evaluate(["knn1", "kissme", "logistic"], preprocessing=[], **settings)
    rows = run.split("own").test
    labels = Y[rows]
    has_partner = np.bincount(labels)[labels] > 1
    nearest = NearestNeighbors(n_neighbors=1).fit(X[rows]).kneighbors(return_distance=False)[:, 0]
    scores = run.scores.set_index("method")
    assert scores["recall_at_1"]["knn1"] == pytest.approx((labels[nearest] == labels)[has_partner].mean())
    assert scores["recall_at_1"]["kissme"] > scores["recall_at_1"]["knn1"] + 0.2
    assert (scores["status"]["logistic"], scores["warnings"]["kissme"]) == ("skipped", "")
    count = f"{(np.bincount(Y) == 1).sum():,} of the {len(Y):,} rows have no partner"
    tested = f"{(~has_partner).sum():,} of a split's {len(rows):,} test rows"
    (note,) = (text for text in run.provenance.datasets[0].summary.notes if count in text)
    assert tested in note


@pytest.mark.parametrize(
    ("data", "settings", "message"),
    [
        ((X, Y), {}, r"3,000 classes exceed the limit of 1,000.*splitting: classes.*map_at_r"),
        ((X, Y), {"metrics": ["map_at_r", "nmi"]}, "limit of 1,000 for nmi"),
        (duplicates(20_001, [1]), {"splitting": "classes"}, "20,001 classes in column 'y' exceed the limit of 20,000"),
        (duplicates(100, [2]), {"metrics": ["map_at_r"], "stratify": True}, "nothing to retrieve.*splitting: classes"),
    ],
)
def test_a_refusal_names_the_way(data, settings, message):
    with pytest.raises(smilebench.SetupError, match=message):
        evaluate(["knn1"], data, **settings)


def test_a_given_split_without_a_shared_class_is_refused_unless_its_classes_are_to_be_unseen():
    rows, labels = duplicates(20, [4])
    dataset = read_arrays(rows, labels, split_column=np.where(labels < 10, "train", "test"))
    with pytest.raises(smilebench.SetupError, match=r"No class of the given test rows.*splitting: classes"):
        split(dataset, Protocol(n_splits=1))
    assert len(split(dataset, Protocol(n_splits=1, splitting="classes")).each[0].test) == 40


def test_a_fold_is_scored_on_a_bounded_number_of_whole_classes():
    held = Y % 4 > 0
    chosen = tuning._of_few_classes(held, Y, seed=0)
    sizes = np.bincount(Y[chosen], minlength=3000)
    assert (np.count_nonzero(sizes), (chosen <= held).all()) == (1000, True)
    assert (sizes[sizes > 0] == np.bincount(Y)[sizes > 0]).all()
    assert sizes[sizes > 0].min() == 2
    assert (tuning._of_few_classes(Y < 1000, Y, seed=0) == (Y < 1000)).all()


@pytest.mark.parametrize("n_classes", [2, 5, 20_000])
@pytest.mark.parametrize("k", [1, 2, 7])
def test_a_vote_is_the_lowest_mode_and_needs_no_column_for_each_class(n_classes, k):
    codes = np.random.default_rng(k).integers(n_classes, size=(500, k))
    tracemalloc.start()
    voted = vote(codes)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert voted.tolist() == stats.mode(codes, axis=1).mode.tolist()
    assert peak < 50 * codes.nbytes
