import numpy as np
import pytest
from scipy.linalg import fractional_matrix_power
from sklearn.neighbors import NeighborhoodComponentsAnalysis

from numerics import blobs, finite_differences, relative_error
from smilebench.learners import NCA
from smilebench.learners._nca import objective_plainly
from smilebench.learners.kernels.nca import Objective


@pytest.mark.parametrize(("n", "d", "classes", "size"), [(7, 1, 2, 1), (48, 6, 2, 6), (149, 13, 5, 4)])
@pytest.mark.parametrize("scale", [0.1, 1, 10])  # at 10, most pairs are negligible
def test_the_kernel_equals_its_twin(n, d, classes, size, scale):
    random = np.random.default_rng(0)
    X, y, L = 3 + random.normal(size=(n, d)), np.arange(n) % classes, scale * random.normal(size=(size, d))
    (loss, gradient), (plain_loss, plain_gradient) = Objective(X, y)(L.ravel()), objective_plainly(L, X, y)
    assert loss == pytest.approx(plain_loss, rel=1e-10)
    assert relative_error(gradient, plain_gradient.ravel()) < 1e-8


def test_the_gradient_passes_finite_differences():
    objective, L = Objective(*blobs(40, 3, 3)), np.random.default_rng(1).normal(size=6)
    assert relative_error(objective(L)[1], finite_differences(lambda at: objective(at)[0], L)) < 1e-6


def test_under_a_map_of_zeros_every_other_row_is_as_likely():
    X, y = blobs(10)[0], np.repeat([0, 1, 2], [6, 3, 1])
    assert Objective(X, y)(np.zeros(25))[0] == pytest.approx(-(6 * 5 + 3 * 2) / 9)


@pytest.mark.parametrize(("scale", "shrinkage"), [(3.0, 1.0), (0.5, 0.2)])
def test_a_scaled_and_whitened_start_equals_scikit_learn_on_such_rows(scale, shrinkage):
    X, y = blobs(60, 4, 3)
    X = X @ np.random.default_rng(0).normal(size=(4, 4)) + 5
    within = sum(np.cov(X[y == code].T, bias=True) * np.mean(y == code) for code in range(3))
    root = fractional_matrix_power((1 - shrinkage) * within + shrinkage * np.trace(within) / 4 * np.eye(4), -0.5)
    root *= np.sqrt(X.var(axis=0).sum() / (X @ root).var(axis=0).sum())
    theirs = NeighborhoodComponentsAnalysis(init=scale * np.eye(4), max_iter=3, tol=1e-12).fit(X @ root, y)
    ours = NCA(init_scale=scale, init_shrinkage=shrinkage, max_iter=3, tol=1e-12).fit(X, y)
    assert relative_error(ours.components_, theirs.components_ @ root) < 1e-6


@pytest.mark.parametrize("X", [np.eye(2)[[0, 0, 1, 1]], np.array([[0.0, 1], [1, 1], [2, 1], [4, 1]])])
def test_whitening_takes_a_singular_covariance(X):
    assert np.isfinite(NCA(init_shrinkage=0.01).fit(X, [0, 0, 1, 1]).components_).all()
