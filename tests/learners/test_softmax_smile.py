"""scikit-learn's estimator checks run in test_estimator_api.py."""

import tracemalloc

import numpy as np
import pytest
from scipy.linalg import fractional_matrix_power

from numerics import blobs, finite_differences, relative_error
from smilebench.learners import SoftmaxSMILE
from smilebench.learners._softmaxsmile import objective_plainly
from smilebench.learners.kernels.softmaxsmile import Objective


def problem(n=45, d=5, size=3, counts=(2, 1, 4), scale=1.0):
    """L, R, and the other arguments of the objective."""
    X, codes = blobs(n, d, len(counts))
    random = np.random.default_rng(1)
    L, R = scale * random.normal(size=(size, d)), scale * random.normal(size=(sum(counts), size))
    return L, R, (X, codes, random.dirichlet(np.ones(n)), np.repeat(np.arange(len(counts)), counts), 0.01)


def test_the_plain_gradient_matches_finite_differences():
    L, R, rest = problem()
    _, in_L, in_R = objective_plainly(L, R, *rest)
    assert relative_error(in_L, finite_differences(lambda at: objective_plainly(at, R, *rest)[0], L)) < 1e-7
    assert relative_error(in_R, finite_differences(lambda at: objective_plainly(L, at, *rest)[0], R)) < 1e-7


def test_the_compiled_gradient_matches_finite_differences():
    L, R, rest = problem()
    objective, flat = Objective(*rest), np.append(L, R)
    assert relative_error(objective(flat)[1], finite_differences(lambda at: objective(at)[0], flat)) < 1e-7


@pytest.mark.parametrize(
    "shape",
    [
        {},
        {"n": 2, "d": 1, "size": 1, "counts": (1, 1)},
        {"n": 64, "d": 8, "size": 8, "counts": (4, 4)},
        {"n": 301, "d": 41, "size": 41, "counts": (3,) * 11},
        {"scale": 100.0},  # the own class's score underflows beside a rival's
    ],
)
def test_the_kernel_gives_the_plain_objective(shape):
    L, R, rest = problem(**shape)
    expected, in_L, in_R = objective_plainly(L, R, *rest)
    loss, gradient = Objective(*rest)(np.append(L, R))
    assert loss == pytest.approx(expected, rel=1e-12)
    assert relative_error(gradient, np.append(in_L, in_R)) < 1e-10


def test_probabilities_are_the_classes_shares_of_the_scores():
    X, y = blobs(1100, classes=4)
    model = SoftmaxSMILE(3, n_components=2, random_state=0).fit(X, y)
    scores = np.exp(-np.sum((model.transform(X)[:, None] - model.prototypes_) ** 2, axis=2)).reshape(-1, 4, 3).sum(2)
    np.testing.assert_allclose(model.predict_proba(X), scores / scores.sum(axis=1, keepdims=True))
    np.testing.assert_allclose(model.predict_proba(1e6 * X).sum(axis=1), 1)


@pytest.mark.parametrize(("unit", "offset"), [(1e3, 5e4), (1e-200, 0), (1e200, 0)])
def test_units_and_origin_do_not_matter(unit, offset):
    X, y = blobs(classes=3)
    chances = [
        SoftmaxSMILE(2, max_iter=10, random_state=0).fit(rows, y).predict_proba(rows) for rows in (X, X * unit + offset)
    ]
    np.testing.assert_allclose(*chances, atol=1e-7)


def test_it_learns_classes_of_several_clusters():
    random = np.random.default_rng(0)
    cells = random.integers(4, size=(800, 2))
    X, y = cells + 0.1 * random.normal(size=cells.shape), cells.sum(axis=1) % 4
    assert SoftmaxSMILE(random_state=0).fit(X[:400], y[:400]).score(X[400:], y[400:]) > 0.98


def test_a_class_with_few_distinct_rows_gets_fewer_prototypes():
    X, y = blobs()
    X[:5], y[:5] = X[[0, 0, 0, 1, 1]], 2
    assert np.bincount(SoftmaxSMILE(4, random_state=0).fit(X, y).prototype_codes_).tolist() == [4, 4, 2]


@pytest.mark.parametrize(("weights", "share"), [(None, 0.2), ("balanced", 0.5), ({"a": 1, "b": 12}, 0.75)])
def test_where_rows_tell_nothing_it_gives_the_weighted_shares_of_the_classes(weights, share):
    X, y = np.tile([[-1.0], [1.0]], (10, 1)), np.repeat(["a", "b"], [16, 4])
    model = SoftmaxSMILE(1, regularization=0, class_weight=weights)
    X[:, 0] += 0.01 * (y == "b")  # at exactly equal means the start is a saddle point
    assert model.fit(X, y).predict_proba(X)[:, 1].mean() == pytest.approx(share, abs=0.02)


@pytest.mark.parametrize(
    "bad",
    [
        {"n_prototypes": 0},
        {"regularization": -1},
        {"n_components": 6},
        {"class_weight": "even"},
        {"class_weight": {0: -1, 1: 1}},
        {"class_weight": {0: 0, 1: 0}},
    ],
)
def test_a_bad_parameter_is_named(bad):
    with pytest.raises(ValueError, match=f"{next(iter(bad))} must be"):
        SoftmaxSMILE(**bad).fit(*blobs())


def test_it_holds_no_table_of_all_rows_and_prototypes():
    X, y = blobs(10_000, 4, classes=25)
    SoftmaxSMILE(1, max_iter=1).fit(X[:200], y[:200])  # compiling allocates too
    tracemalloc.start()
    SoftmaxSMILE(16, max_iter=1, random_state=0).fit(X, y).predict(X)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 10_000 * 25 * 16 * 8


def test_a_whitened_start_is_the_plain_fit_on_whitened_rows():
    X, y = blobs(60, 4, 3)
    X = X @ np.random.default_rng(0).normal(size=(4, 4)) + 5
    within = sum(np.cov(X[y == code].T, bias=True) * np.mean(y == code) for code in range(3))
    whitened = X @ fractional_matrix_power(0.8 * within + 0.2 * np.trace(within) / 4 * np.eye(4), -0.5)
    plain = SoftmaxSMILE(2, max_iter=5, random_state=0).fit(whitened, y)
    ours = SoftmaxSMILE(2, init_shrinkage=0.2, max_iter=5, random_state=0).fit(X, y)
    np.testing.assert_allclose(ours.transform(X), plain.transform(whitened), atol=1e-7)
    np.testing.assert_allclose(ours.predict_proba(X), plain.predict_proba(whitened), atol=1e-7)
