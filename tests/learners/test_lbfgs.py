import numpy as np
import pytest
import scipy.optimize
from hypothesis import given
from hypothesis import strategies as st

from numerics import blobs
from smilebench.learners._lmnn import Objective
from smilebench.learners._shared.lbfgs import minimize


def by_scipy(function, start, max_iter):
    return scipy.optimize.minimize(function, start, method="L-BFGS-B", jac=True, options={"maxiter": max_iter})


def rosenbrock(point):
    return scipy.optimize.rosen(point), scipy.optimize.rosen_der(point)


@given(st.integers(0, 999), st.sampled_from([1e-3, 1, 1e3]))
def test_it_takes_scipys_steps_on_wavy_functions(seed, unit):
    random = np.random.default_rng(seed)
    A, start = random.normal(size=(2, 6, 6)), random.normal(size=6) * unit

    def wavy(point):
        rough, smooth = A @ point / unit
        value = np.sin(rough).sum() + np.sqrt(0.01 + smooth**2).sum()
        return value, (np.cos(rough) @ A[0] + smooth / np.sqrt(0.01 + smooth**2) @ A[1]) / unit

    ours, theirs = minimize(wavy, start, 4), by_scipy(wavy, start, 4)
    np.testing.assert_allclose(ours.point / unit, theirs.x / unit, atol=1e-6)
    assert ours.n_iter == theirs.nit


def test_it_stops_where_scipy_does_after_its_memory_has_turned_over():
    start = np.linspace(-1.2, 1, 5)
    ours, theirs = minimize(rosenbrock, start, 500), by_scipy(rosenbrock, start, 500)
    assert ours.n_iter == theirs.nit > 20
    np.testing.assert_allclose(ours.point, theirs.x, atol=1e-8)


def test_it_follows_scipy_along_lmnns_kinks():
    objective, start = Objective(*blobs(60, 4, 3), 3), np.eye(4).ravel()
    ours, theirs = (solve(lambda point: objective(point, 0.5), start, 25) for solve in (minimize, by_scipy))
    np.testing.assert_allclose(ours.point, theirs.x, atol=1e-7)


@pytest.mark.parametrize("elsewhere", [np.nan, np.inf])
def test_a_function_that_overflows_leaves_the_start(elsewhere):
    result = minimize(lambda point: (1.0 if (point == 1).all() else elsewhere, np.ones(2)), np.ones(2), 10)
    assert (result.point.tolist(), result.value) == ([1, 1], 1)
