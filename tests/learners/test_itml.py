import tracemalloc

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning

from numerics import blobs, relative_error
from smilebench.learners import ITML, _itml
from smilebench.learners.kernels.itml import Constraints, project

PERCENTILES = np.array([0, 1, 5, 50, 95, 100])
NARROW = [(1, 1.0, 3), (5, 0.25, 1000), (8, np.inf, 7), (19, 4.0, 1000)]
IN_BATCHES = [(57, 1.0, 1000), (64, np.inf, 7), (75, 0.01, 1000)]


@pytest.mark.parametrize("n_pairs", [2, 30, 32])
@pytest.mark.parametrize(("d", "gamma", "max_iter"), NARROW + IN_BATCHES)
def test_the_kernel_equals_its_twin(d, gamma, max_iter, n_pairs):
    differences, signs = np.random.default_rng(0).normal(size=(n_pairs, d)), np.repeat([1.0, -1.0], n_pairs // 2)
    orders = np.array([np.arange(n_pairs), np.arange(n_pairs)[::-1]])
    constraints = Constraints(differences, signs, np.where(signs > 0, 0.8, 1.2) * d, np.eye(d) + 0.1, orders)
    arguments = constraints, gamma, max_iter, 1e-3
    (fast, *fast_ending), (plain, *plain_ending) = project(*arguments), _itml.project_plainly(*arguments)
    assert relative_error(fast, plain) < 1e-10
    assert fast_ending == plain_ending


def test_hard_bounds_on_perpendicular_pairs_are_met_exactly_and_a_kept_bound_changes_nothing():
    signs, bounds = np.array([1.0, -1.0, 1.0]), np.array([1.0, 12.0, 5.0])
    metric, _, converged = project(
        Constraints(2 * np.eye(3), signs, bounds, np.eye(3), np.arange(3)[None]), np.inf, 10, 1e-3
    )
    np.testing.assert_allclose(metric, np.diag([0.25, 3, 1]), atol=1e-12)
    assert converged


@pytest.mark.parametrize("block", [2**20, 200, 1])
@pytest.mark.parametrize("kind", ["continuous", "tied", "with an outlier"])
def test_percentiles_are_those_of_the_whole_table(monkeypatch, block, kind):
    monkeypatch.setattr(_itml, "_BLOCK", block)
    rows = np.random.default_rng(0).normal(size=(61, 4))
    if kind == "tied":
        rows = rows.round()
    if kind == "with an outlier":
        rows[0] *= 1e9
    expected = np.percentile(cdist(rows, rows), PERCENTILES)
    np.testing.assert_allclose(_itml.distance_percentiles(rows, PERCENTILES), expected, rtol=1e-10)


def test_percentiles_do_not_hold_the_table():
    rows = np.random.default_rng(0).normal(size=(6000, 2))
    tracemalloc.start()
    _itml.distance_percentiles(rows, np.array([5, 95]))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * len(rows) ** 2 / 3


def test_a_grid_draws_once_and_gives_what_separate_fits_give(monkeypatch):
    (X, y), gammas = blobs(), (0.25, 1, 4)
    separate = [ITML(gamma, random_state=0).fit(X, y).components_ for gamma in gammas]
    calls, prepare = [], ITML._prepare
    monkeypatch.setattr(ITML, "_prepare", lambda *given: calls.append(1) or prepare(*given))
    shared = ITML(random_state=0).fit_grid(X, y, [{"gamma": gamma} for gamma in gammas])
    np.testing.assert_array_equal([model.components_ for model in shared], separate)
    assert len(calls) == 1


def test_classes_of_one_row_are_only_pushed_apart():
    X = blobs(6, 3)[0]
    components = ITML(random_state=0).fit(X, np.arange(6)).components_
    assert np.linalg.svd(components, compute_uv=False).min() > 1


def test_a_singular_metric_still_has_a_factor():
    metric = np.array([[1.0, 2.0], [2.0, 4.0]])
    factor = ITML()._map_of(metric)
    np.testing.assert_allclose(factor.T @ factor, metric)


def test_running_out_of_sweeps_warns():
    with pytest.warns(ConvergenceWarning, match="max_iter=2"):
        assert ITML(max_iter=2, random_state=0).fit(*blobs()).n_iter_ == 2


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"gamma": 0}, "gamma must be a number above 0, got 0"),
        ({"n_constraints": 0}, "n_constraints must be an integer of 1 or more"),
        ({"prior": "random"}, "prior must be 'identity' or 'covariance'"),
        ({"prior": np.eye(3)}, r"prior must be .* of shape \(2, 2\)"),
        ({"prior": [[1, 2], [2, 1]]}, "prior must be a symmetric, positive definite matrix"),
        ({"prior": [[2, 0], [1, 2]]}, "prior must be a symmetric, positive definite matrix"),
        ({"prior": "covariance"}, "neither constant nor dependent"),
    ],
)
def test_a_bad_parameter_is_named(parameters, message):
    X, y = blobs(20, 2)
    X[:, 1] = 0
    with pytest.raises(ValueError, match=message):
        ITML(**parameters).fit(X, y)


def test_rows_that_are_all_alike_are_refused():
    with pytest.raises(ValueError, match="needs rows that differ"):
        ITML().fit(np.ones((10, 2)), np.arange(10) % 2)


def test_a_random_order_reaches_the_same_optimum_in_fewer_sweeps():
    X, y = blobs(200, 5, 3)
    model = ITML(n_constraints=300, tol=1e-7, max_iter=100_000, random_state=0)
    cyclic, random = (clone(model).set_params(selection=order).fit(X, y) for order in ("cyclic", "random"))
    assert relative_error(random.components_, cyclic.components_) < 1e-5
    assert random.n_iter_ < cyclic.n_iter_ / 5
