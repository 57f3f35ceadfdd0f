import numpy as np
import pytest
from scipy.spatial.distance import cdist

from numerics import blobs, knn_labels, relative_error
from smilebench.learners import RVML, _rvml
from smilebench.learners._rvml import choose_landmarks, transport_plan
from smilebench.learners.kernels import rvml as rvml_kernels
from smilebench.learners.kernels.rvml import KernelMatrix, kernel_product, mean_distance


def rbf(queries, X, gamma):
    return np.exp(-gamma * cdist(queries, X, "sqeuclidean"))


@pytest.fixture
def theirs(reference, monkeypatch):
    """The authors' outputs, with their first landmark, which rounding chose."""
    outputs = reference("rvml_australian_1")
    first = int(outputs["landmarks"][0])
    monkeypatch.setattr(_rvml, "choose_landmarks", lambda X, classes: choose_landmarks(X, classes, first))
    return outputs | {"y_train": outputs["y_train"].astype(int)}


def test_landmarks_and_plan_match_the_authors(theirs):
    X = theirs["X_train"]
    landmarks = _rvml.choose_landmarks(X, 2)
    assert landmarks == theirs["landmarks"].tolist()
    assert relative_error(transport_plan(X, theirs["y_train"], X[landmarks]), theirs["plan"]) < 1e-9


@pytest.mark.parametrize(("targets", "key"), [("class", "class"), ("transport", "ot")])
def test_the_linear_form_matches_the_authors(theirs, targets, key):
    X, y = theirs["X_train"], theirs["y_train"]
    candidates = [{"regularization": value} for value in theirs["lambdas"]]
    for index, model in enumerate(RVML(kernel="linear", targets=targets).fit_grid(X, y, candidates)):
        assert relative_error(model.components_.T, theirs[f"L_{key}"][index]) < 1e-9
        for k, expected in zip(theirs["ks"], theirs[f"pred_{key}"][:, index], strict=True):
            predicted = knn_labels(model.transform(X), y, model.transform(theirs["X_test"]), int(k))
            np.testing.assert_array_equal(predicted, expected)


@pytest.mark.parametrize("dense_rows", [0, 1000])
@pytest.mark.parametrize(("targets", "key"), [("class", "class"), ("transport", "ot")])
def test_the_kernel_form_matches_the_authors_with_both_solvers(theirs, monkeypatch, dense_rows, targets, key):
    monkeypatch.setattr(rvml_kernels, "_DENSE_ROWS", dense_rows)
    model = RVML(float(theirs["lambda_rbf"]), targets=targets).fit(theirs["X_train"], theirs["y_train"])
    assert model.gamma_ == pytest.approx(theirs["gamma"], rel=1e-10)
    assert relative_error(model.transform(theirs["X_test"]), theirs[f"Z_test_rbf_{key}"]) < 1e-9


@pytest.mark.parametrize(("d", "gamma", "copies"), [(8, 0.3, 1), (2, 0.3, 1), (8, 30.0, 1), (3, 0.3, 67)])
def test_krylov_solves_meet_the_tolerance(d, gamma, copies):
    X = np.tile(blobs(603 // copies, d)[0], (copies, 1))
    targets = np.random.default_rng(0).normal(size=(len(X), 3)) @ np.ones((3, 5)) + np.eye(len(X), 5)
    K = rbf(X, X, gamma)
    solve, norm = rvml_kernels.KrylovSolver(X, targets, gamma).solve, np.linalg.eigvalsh(K)[-1]
    for ridge in (60, 6e-3, 0.6):
        solution = solve(ridge)
        # Rounding K's entries moves the residual by up to ε |K| |B|. It is 2e-11 at the most here.
        rounding = np.finfo(float).eps * (norm + ridge) * np.linalg.norm(solution) / np.linalg.norm(targets)
        assert relative_error(K @ solution + ridge * solution, targets) < rvml_kernels.TOLERANCE + rounding


@pytest.mark.parametrize("seed", range(4))
def test_the_krylov_basis_stays_orthonormal_when_it_exhausts_the_kernels_rank(seed):
    X = blobs(603, 2, seed=seed)[0]  # on a circle, where K has some 25 eigenvalues above rounding error
    solver = rvml_kernels.KrylovSolver(X, np.random.default_rng(seed).normal(size=(len(X), 5)), 0.3)
    solver.solve(6e-3)
    basis = solver._basis[:, : solver._bounds[-1]]
    np.testing.assert_allclose(basis.T @ basis, np.eye(basis.shape[1]), atol=len(X) * np.finfo(float).eps)


def test_a_ridge_below_rounding_error_gives_the_least_squares_solution():
    X = np.repeat([[0.0], [1.0]], 2, axis=0)
    solution = rvml_kernels.DenseSolver(X, np.array([[0.0], [2], [4], [4]]), 1.0).solve(1e-30)
    np.testing.assert_allclose(rbf(X, X, 1.0) @ solution, [[1], [1], [4], [4]])


@pytest.mark.parametrize("tiles_kept", [0, 4, 6])
def test_kernel_products_equal_numpy_however_many_tiles_are_kept(monkeypatch, tiles_kept):
    monkeypatch.setattr(rvml_kernels, "_MOST_TILES", tiles_kept)
    X, queries = blobs(333)[0], blobs(170, seed=1)[0]
    K = KernelMatrix(X, 0.7)
    for width in (5, 16):
        weights = np.random.default_rng(0).normal(size=(len(X), width))
        assert relative_error(K @ weights, rbf(X, X, 0.7) @ weights) < 1e-13
    assert relative_error(kernel_product(queries, X, weights, 0.7), rbf(queries, X, 0.7) @ weights) < 1e-13


@pytest.mark.parametrize("n", [350, 850])
def test_training_rows_embed_as_any_other_rows_do(n):
    X, y = blobs(n)
    model = RVML().fit(X, y)
    assert relative_error(model.transform(X)[:-1], model.transform(X[:-1])) < 1e-9


def test_equal_rows_of_different_classes_embed_exactly_alike():
    X, y = blobs(40)
    embedded = RVML(1e-5).fit_transform(np.vstack([X, X[:10]]), np.concatenate([y, 1 - y[:10]]))
    np.testing.assert_array_equal(embedded[40:], embedded[:10])


@pytest.mark.parametrize("n", [2, 160, 700])
def test_mean_distance_equals_scipy(n):
    X = blobs(n)[0]
    assert mean_distance(X) == pytest.approx(cdist(X, X).mean(), rel=1e-12)
