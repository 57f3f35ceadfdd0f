"""Our LFDA, and the full-rank step that it shares with metric-learn's LFDA and RCA."""

import itertools

import numpy as np
import pytest
from scipy.linalg import eigh
from scipy.spatial.distance import pdist
from sklearn.base import clone
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

from numerics import blobs, relative_error
from smilebench.learners._lfda import LFDA, local_scatters
from smilebench.learners._metric_learn import metric_learn
from smilebench.learners._rca import RCA
from smilebench.learners._stock_lfda import StockLFDA

pytestmark = pytest.mark.filterwarnings("ignore:k >= N")  # SciPy, on the way to its dense solver

GUARDED = [LFDA(), StockLFDA(k=3), RCA(n_chunks=30, random_state=0)]


def metric(model, X, y):
    components = clone(model).fit(X, y).components_
    return components.T @ components


def test_lfda_solves_the_papers_eigenproblem():
    X, y = blobs(40, 4, classes=3)
    y[:3] = 3  # too small a class for a 7th neighbour
    scales = [np.sort(np.linalg.norm(X[y == y[i]] - X[i], axis=1))[:8][-1] for i in range(len(X))]
    between, within = np.zeros((2, 4, 4))
    for i, j in itertools.combinations(range(len(X)), 2):
        outer, size = np.outer(X[i] - X[j], X[i] - X[j]), np.sum(y == y[i])
        affinity = np.exp(-outer.trace() / (scales[i] * scales[j]))
        between += outer * (affinity * (1 / len(X) - 1 / size) if y[i] == y[j] else 1 / len(X))
        within += outer * (affinity / size if y[i] == y[j] else 0)
    values, vectors = eigh(between, within)
    assert relative_error(metric(LFDA(), X, y), vectors * values @ vectors.T) < 1e-10
    assert relative_error(metric(LFDA(1), X, y), values[-1] * np.outer(vectors[:, -1], vectors[:, -1])) < 1e-10
    assert relative_error(metric(LFDA(embedding_type="plain"), X, y), np.linalg.inv(within)) < 1e-10
    onto_the_leading_two = vectors[:, -2:] @ np.linalg.pinv(vectors[:, -2:])
    assert relative_error(metric(LFDA(2, embedding_type="orthonormalized"), X, y), onto_the_leading_two) < 1e-10


def test_only_the_stock_lfda_depends_on_the_order_of_the_rows():
    X, y = blobs()
    assert relative_error(metric(LFDA(), X[::-1], y[::-1]), metric(LFDA(), X, y)) < 1e-10
    assert relative_error(metric(StockLFDA(), X[::-1], y[::-1]), metric(StockLFDA(), X, y)) > 0.01


def test_given_the_right_scales_the_stock_lfda_differs_by_2_in_each_eigenvalue(monkeypatch):
    X, y = blobs()
    between, within = local_scatters(X - X.mean(axis=0), y, 3)
    values, vectors = eigh(between, within)
    monkeypatch.setattr(np, "partition", lambda distances, k, axis: np.sort(distances, axis=1))
    assert relative_error(metric(StockLFDA(k=3), X, y), vectors * (values + 2) @ vectors.T) < 1e-10


def test_the_step_leaves_the_stock_lfda_alone_at_full_rank():
    np.testing.assert_array_equal(metric(StockLFDA(), *blobs()), metric(metric_learn.LFDA(), *blobs()))


@pytest.mark.parametrize("model", GUARDED, ids=repr)
def test_a_constant_column_is_reported_and_changes_no_distance(model):
    X, y = blobs()
    wider = np.column_stack([X, np.full(len(X), 0.1)])
    with pytest.warns(UserWarning, match="dropped the directions"):
        mapped = clone(model).fit(wider, y).transform(wider)
    np.testing.assert_allclose(pdist(mapped), pdist(clone(model).fit(X, y).transform(X)))


@pytest.mark.filterwarnings("error:.*dropped")
@pytest.mark.parametrize("n_components", [None, 1])
@pytest.mark.parametrize("model", GUARDED, ids=repr)
def test_a_direction_that_is_constant_in_each_class_is_kept_and_decides(model, n_components):
    random, y = np.random.default_rng(0), np.arange(200) % 2
    rotation = np.linalg.qr(random.normal(size=(6, 6)))[0]
    X = np.column_stack([random.normal(size=(200, 5)), 0.1 * y]) @ rotation
    pipeline = make_pipeline(clone(model).set_params(n_components=n_components), KNeighborsClassifier(1))
    assert pipeline.fit(X[:100], y[:100]).score(X[100:], y[100:]) == 1
    assert len(pipeline[0].components_) == (n_components or 6)


@pytest.mark.parametrize("model", GUARDED, ids=repr)
def test_one_hot_columns_with_rare_categories_give_a_real_map(model):
    X, y = blobs(400, spread=0.3)
    categories = np.arange(len(X)) % 3
    categories[:8] = np.arange(3, 11)  # of one row each, which RCA's chunks are likely to miss
    X = np.column_stack([X, np.eye(11)[categories]])
    with pytest.warns(UserWarning, match="dropped the directions"):
        components = clone(model).fit(X, y).components_
    assert np.isrealobj(components)
    assert np.linalg.cond(components) < 1e4


@pytest.mark.parametrize("model", GUARDED, ids=repr)
def test_classes_of_identical_rows_are_refused(model):
    y = np.arange(80) % 2
    with pytest.raises(ValueError, match=r"No two rows of one class differ|a class of copies"):
        clone(model).fit(np.eye(2)[y], y)


def test_lfda_names_the_cause_when_every_row_has_k_copies():
    X, y = blobs(10, 2)
    with pytest.raises(ValueError, match="k=7 copies"):
        LFDA().fit(np.repeat(X, 8, axis=0), np.repeat(y, 8))
