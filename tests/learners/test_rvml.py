import numpy as np
import pytest
from scipy.spatial.distance import cdist

from numerics import blobs, knn_labels, relative_error
from smilebench.learners import RVML, _kernel_ridge, _rvml
from smilebench.learners._transport import choose_landmarks, mean_distance, transport_plan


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
    monkeypatch.setattr(_kernel_ridge, "_DENSE_ROWS", dense_rows)
    model = RVML(float(theirs["lambda_rbf"]), targets=targets).fit(theirs["X_train"], theirs["y_train"])
    assert model.gamma_ == pytest.approx(theirs["gamma"], rel=1e-10)
    assert relative_error(model.transform(theirs["X_test"]), theirs[f"Z_test_rbf_{key}"]) < 1e-9


@pytest.mark.parametrize(("d", "gamma", "copies"), [(8, 0.3, 1), (2, 0.3, 1), (8, 30.0, 1), (3, 0.3, 67)])
def test_krylov_solves_meet_the_tolerance(d, gamma, copies):
    X = np.tile(blobs(603 // copies, d)[0], (copies, 1))
    targets = np.random.default_rng(0).normal(size=(len(X), 3)) @ np.ones((3, 5)) + np.eye(len(X), 5)
    K = np.exp(-gamma * cdist(X, X, "sqeuclidean"))
    solver = _kernel_ridge.KrylovSolver(X, targets, gamma)
    for ridge in (60, 6e-3, 0.6):
        solution = solver.solve(ridge)
        assert relative_error(K @ solution + ridge * solution, targets) < 2 * _kernel_ridge.TOLERANCE


def test_training_rows_embed_as_any_other_rows_do():
    X, y = blobs(350)
    model = RVML().fit(X, y)
    assert relative_error(model.transform(X)[:-1], model.transform(X[:-1])) < 1e-9


@pytest.mark.parametrize("n", [2, 256, 700])
def test_mean_distance_equals_scipy(n):
    X = blobs(n)[0]
    assert mean_distance(X) == pytest.approx(cdist(X, X).mean(), rel=1e-12)
