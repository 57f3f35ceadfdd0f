import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.kernel_ridge import KernelRidge
from sklearn.model_selection import ParameterGrid

from numerics import blobs, one_useful_feature, relative_error
from smilebench.learners import RFM, _rfm


def metric_of(model):
    return model.components_.T @ model.components_


def plain_metric(X, y, updates, ridge=0.01, bandwidth=10):
    """The formulas row by row, with distances from differences."""
    M, Y = np.eye(X.shape[1]), np.eye(y.max() + 1)[y]
    for _ in range(updates):
        distances = cdist(X, X, "mahalanobis", VI=M)
        K = np.exp(-distances / bandwidth)
        A = np.linalg.solve(K + ridge * np.eye(len(X)), Y)
        slopes = np.divide(K, distances, out=np.zeros_like(K), where=distances > 0)
        jacobians = [(A.T * slope) @ (X - x) @ M / bandwidth for x, slope in zip(X, slopes, strict=True)]
        M = np.mean([J.T @ J for J in jacobians], axis=0)
    return M


def test_metrics_and_scores_match_the_authors(reference):
    theirs = reference("rfm_wine")
    settings = {name: float(theirs[name]) for name in ("regularization", "bandwidth")}
    assert len(theirs["metrics"]) > 2
    for updates, (metric, scores) in enumerate(zip(theirs["metrics"], theirs["test_scores"], strict=True)):
        model = RFM(updates, **settings).fit(theirs["X_train"], theirs["y_train"])
        assert abs(metric_of(model) - metric).max() < 1e-6
        assert abs(model.decision_function(theirs["X_test"]) - scores).max() < 1e-6


@pytest.mark.parametrize(("classes", "columns_at_once"), [(2, 1024), (5, 8), (3, 1)])
def test_updates_equal_plain_numpy_with_copies_of_rows_and_an_offset(monkeypatch, classes, columns_at_once):
    monkeypatch.setattr(_rfm, "_COLUMNS_AT_ONCE", columns_at_once)
    X, y = blobs(50, 4, classes)
    X, y = 1000 + np.vstack([X, X[:10]]), np.concatenate([y, y[:5], y[6:11]])  # five copies have another class
    assert relative_error(metric_of(RFM(3).fit(X, y)), plain_metric(X, y, 3)) < 1e-7


def test_without_updates_it_is_scikit_learns_kernel_ridge():
    (X, y), queries = blobs(60, 4, 3), blobs(600, 4, 3)[0]
    theirs = KernelRidge(alpha=0.1, kernel="precomputed").fit(np.exp(-cdist(X, X) / 2), np.eye(3)[y])
    ours = RFM(0, regularization=0.1, bandwidth=2).fit(X, y)
    np.testing.assert_allclose(ours.decision_function(queries), theirs.predict(np.exp(-cdist(queries, X) / 2)))


def test_the_metric_finds_the_one_useful_feature():
    weights = np.diag(metric_of(RFM().fit(*one_useful_feature())))
    assert weights[0] > 10 * weights[1:].sum()


def test_a_grid_solves_once_for_each_update_whatever_its_order(monkeypatch):
    X, y = blobs(40, 3, 3)
    candidates = list(ParameterGrid({"n_updates": [2, 0, 4], "regularization": [0.1, 0.001]}))
    separate = [RFM(**candidate).fit(X, y).decision_function(X) for candidate in candidates]
    solves, regress = [], _rfm._regress
    monkeypatch.setattr(_rfm, "_regress", lambda *given: solves.append(1) or regress(*given))
    shared = [model.decision_function(X) for model in RFM().fit_grid(X, y, candidates)]
    np.testing.assert_array_equal(shared, separate)
    assert len(solves) == 2 * 5


def test_identical_rows_predict_the_larger_class():
    assert RFM().fit(np.ones((5, 2)), [0, 1, 1, 1, 0]).predict([[1, 1], [3, 0]]).tolist() == [1, 1]


@pytest.mark.parametrize(
    ("model", "unit", "message"),
    [
        (RFM(-1), 1, "n_updates must be"),
        (RFM(regularization=1e-300), 0, "singular at regularization=1e-300"),
        (RFM(), 1e200, "overflow"),
    ],
)
def test_what_cannot_be_fitted_names_its_cause(model, unit, message):
    X, y = blobs()
    with pytest.raises(ValueError, match=message):
        model.fit(unit * X, y)
