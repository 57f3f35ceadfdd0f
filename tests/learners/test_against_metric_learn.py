import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.neighbors import NeighborhoodComponentsAnalysis

from numerics import blobs, relative_error
from smilebench.learners import ITML, LMNN, NCA, _itml, _lmnn, _nca
from smilebench.learners._metric_learn import ITML as TunedITML
from smilebench.learners._metric_learn import StockITML, StockLMNN, metric_learn  # once it is adapted

SHAPES = [(301, 6, 2, 6), (150, 5, 4, 3)]  # rows, features, classes, components


def random_map(size, d, scale=1.0):
    return scale * np.random.default_rng(1).normal(size=(size, d))


def stock_lmnn_loss(X, y, L, regularization, k=3):
    stock = metric_learn.LMNN(n_neighbors=k)
    stock.labels_ = np.unique(y)
    targets = stock._select_targets(X, y)
    pull = metric_learn.lmnn._sum_outer_products(X, targets.ravel(), np.repeat(np.arange(len(X)), k))
    gradient, loss, _ = stock._loss_grad(X, L, pull, k, regularization, targets, y)
    return loss, gradient


@pytest.mark.parametrize(("n", "d", "classes", "size"), SHAPES)
@pytest.mark.parametrize("k", [1, 3])
def test_lmnn_loss_and_gradient_equal_stock(n, d, classes, size, k):
    (X, y), L = blobs(n, d, classes), random_map(size, d)
    loss, gradient = _lmnn.Objective(X, y, k)(L.ravel(), 0.3)
    stock_loss, stock_gradient = stock_lmnn_loss(X, y, L, 0.3, k)
    assert loss == pytest.approx(stock_loss, rel=1e-12)
    assert relative_error(gradient, stock_gradient.ravel()) < 1e-12


def squared_distances(X, Y=None, *, squared):
    return cdist(X, X if Y is None else Y, "sqeuclidean")


def count_edges(first_is_active, second_is_active, impostors, targets):
    counts = np.bincount(np.concatenate([impostors[0, first_is_active], impostors[1, second_is_active]]))
    rows = np.flatnonzero(counts)
    return np.column_stack([rows, targets[rows]]), counts[rows]


@pytest.fixture
def quicker_stock_lmnn(monkeypatch):
    """Its thousand iterations go mostly on counting in Python and on checking arrays. These give the same values."""
    monkeypatch.setattr(metric_learn.lmnn, "_count_edges", count_edges)
    monkeypatch.setattr(metric_learn.lmnn, "euclidean_distances", squared_distances)


def test_the_quicker_stock_lmnn_takes_the_same_steps(request):
    stock = StockLMNN(max_iter=10, learn_rate=1e-4).fit(*blobs(classes=3))
    request.getfixturevalue("quicker_stock_lmnn")
    quicker = StockLMNN(max_iter=10, learn_rate=1e-4).fit(*blobs(classes=3))
    assert relative_error(quicker.components_, stock.components_) < 1e-12


@pytest.mark.usefixtures("quicker_stock_lmnn")
@pytest.mark.parametrize(("classes", "regularization", "size"), [(2, 0.5, None), (3, 0.1, None), (3, 0.9, 2)])
def test_lmnn_ends_as_low_as_stock(classes, regularization, size):
    X, y = blobs(90, 4, classes)
    models = (engine(regularization=regularization, n_components=size).fit(X, y) for engine in (LMNN, StockLMNN))
    ours, stock = (stock_lmnn_loss(X, y, model.components_, regularization)[0] for model in models)
    assert ours <= 1.001 * stock


@pytest.mark.usefixtures("quicker_stock_lmnn")
def test_lmnn_ends_as_low_as_stock_on_australian(reference):
    split = reference("smile_australian_1")
    X, y = split["X_train"], split["y_train"].astype(int)
    ours, stock = (stock_lmnn_loss(X, y, model.fit(X, y).components_, 0.5)[0] for model in (LMNN(), StockLMNN()))
    assert ours <= 1.001 * stock


@pytest.mark.parametrize(("n", "d", "classes", "size"), SHAPES)
@pytest.mark.parametrize("scale", [1, 30])
def test_nca_loss_and_gradient_equal_stock(n, d, classes, size, scale):
    (X, y), L = blobs(n, d, classes), random_map(size, d, scale).ravel()
    loss, gradient = _nca.Objective(X, y)(L)
    for stock in (metric_learn.NCA(), NeighborhoodComponentsAnalysis()):
        stock.n_iter_ = 0
        stock_loss, stock_gradient = stock._loss_grad_lbfgs(L, X, y[:, None] == y, -1.0)
        assert loss == pytest.approx(stock_loss, rel=1e-12)
        assert relative_error(gradient, stock_gradient) < 1e-9


@pytest.mark.parametrize("size", [None, 1, 3])
def test_nca_takes_the_steps_of_stock(size):
    X, y = blobs(120, 5)
    ours, stock = (engine(n_components=size, max_iter=5).fit(X, y) for engine in (NCA, metric_learn.NCA))
    assert relative_error(ours.components_, stock.components_) < 1e-8


def test_guarded_itml_is_stock_itml_on_ordinary_data():
    X, y = blobs()
    ours, stock = (engine(random_state=0).fit(X, y) for engine in (StockITML, metric_learn.ITML_Supervised))
    np.testing.assert_array_equal(ours.components_, stock.components_)


@pytest.mark.filterwarnings("ignore")
def test_guarded_itml_survives_identical_rows_with_different_labels():
    X, y = np.tile(blobs(8)[0], (2, 1)), np.repeat([0, 1], 8)
    with pytest.raises(ValueError, match="symmetric"):
        metric_learn.ITML_Supervised(max_iter=50, random_state=0).fit(X, y)
    assert np.isfinite(StockITML(max_iter=50, random_state=0).fit(X, y).components_).all()


@pytest.mark.filterwarnings("ignore:Only generated")
@pytest.mark.parametrize(("sizes", "count"), [((50, 40), 80), ((30, 1, 2, 9), 320), ((3, 2), 80), ((400,) * 5, 3000)])
def test_itml_draws_the_pairs_of_stock_in_their_order(sizes, count):
    codes = np.random.default_rng(0).permutation(np.repeat(np.arange(len(sizes)), sizes))
    random = np.random.RandomState(3)
    within, across = (_itml.draw_pairs(codes, count, random, same_class=same) for same in (True, False))
    stock = metric_learn.Constraints(codes).positive_negative_pairs(count, random_state=3)
    np.testing.assert_array_equal(within.T, stock[:2])
    np.testing.assert_array_equal(across.T, stock[2:])


def assert_itml_equals_stock(X, y, **parameters):
    ours, stock = (engine(random_state=0, **parameters).fit(X, y) for engine in (ITML, StockITML))
    assert relative_error(ours.components_.T @ ours.components_, stock.get_mahalanobis_matrix()) < 1e-10
    assert relative_error(ours.components_, stock.components_) < 1e-10
    np.testing.assert_allclose(ours.bounds_, stock.bounds_, rtol=1e-10)
    assert ours.n_iter_ == stock.n_iter_ + 1


@pytest.mark.parametrize(
    "parameters",
    [{}, {"gamma": 0.25, "tol": 1e-5}, {"n_constraints": 25}, {"prior": "covariance"}, {"prior": np.eye(9) + 0.5}],
)
def test_itml_equals_stock(parameters):
    assert_itml_equals_stock(*blobs(90, 9, 3), **parameters)


def test_itml_equals_stock_where_rows_repeat():
    assert_itml_equals_stock(np.tile(blobs(40)[0], (3, 1)), blobs(120)[1], tol=0.1)


def test_itml_has_the_bounds_of_stock_where_the_diagonal_is_a_twentieth_of_the_distances():
    ours, stock = (engine(n_constraints=20, tol=10, random_state=0).fit(*blobs(12)) for engine in (ITML, StockITML))
    np.testing.assert_allclose(ours.bounds_, stock.bounds_, rtol=1e-10)
    assert ours.bounds_[0] == 1e-9


def test_itml_equals_stock_on_australian(reference):
    split = reference("smile_australian_1")
    assert_itml_equals_stock(split["X_train"], split["y_train"].astype(int))


@pytest.mark.filterwarnings("error::sklearn.exceptions.ConvergenceWarning")
def test_the_itml_column_is_tuned_on_the_compiled_engine_and_fitted_by_stock():
    (X, y), settings = blobs(), {"max_iter": 5, "n_constraints": 30, "prior": "covariance", "random_state": 0}
    candidates = [{"gamma": 0.25}, {"gamma": 4}]
    for candidate, model in zip(candidates, TunedITML(**settings).fit_grid(X, y, candidates), strict=True):
        final, stock = (engine(**settings, **candidate).fit(X, y) for engine in (TunedITML, StockITML))
        assert isinstance(model, ITML)
        assert relative_error(model.components_, stock.components_) < 1e-10
        np.testing.assert_array_equal(final.components_, stock.components_)
    assert not hasattr(StockITML, "fit_grid")


@pytest.mark.parametrize("candidate", [{"prior": "random"}, {"gamma": float("inf")}])
def test_the_itml_column_is_tuned_by_stock_where_the_engines_differ(candidate):
    (model,) = TunedITML(max_iter=5, random_state=0).fit_grid(*blobs(), [candidate])
    stock = StockITML(max_iter=5, random_state=0, **candidate).fit(*blobs())
    np.testing.assert_array_equal(model.components_, stock.components_)
