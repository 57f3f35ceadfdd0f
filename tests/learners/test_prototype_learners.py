"""SNC, DMPL and ProtoNN have no authors' outputs: plain NumPy twins, finite differences and toy cases."""

from functools import partial

import numpy as np
import pytest
from scipy.special import logsumexp

from numerics import blobs, finite_differences, one_useful_feature, relative_error
from smilebench.learners import DMPL, SNC, ProtoNN, _protonn, _snc
from smilebench.learners.kernels.dmpl import descend

X, y = blobs(171, 4, 3)
OWNERS = np.repeat([0, 1, 2], [1, 9, 3])
PROTOTYPES = np.random.default_rng(1).normal(scale=0.5, size=(len(OWNERS), 4))


def snc_loss(Z, scale):
    logits = -scale * ((X[:, None] - Z) ** 2).sum(axis=2)
    return (logsumexp(logits, axis=1) - logsumexp(np.where(y[:, None] == OWNERS, logits, -np.inf), axis=1)).sum()


def dmpl_loss(M, Z, mu):
    differences, own = X[:, None] - Z, y[:, None] == OWNERS
    distances = np.einsum("ija,ija->ij", differences @ M, differences)
    target = np.where(own, distances, np.inf).min(axis=1)
    return np.mean((1 - mu) * target + mu * (np.maximum(0, 1 + target[:, None] - distances) * ~own).sum(axis=1))


def plain_dmpl(Z, mu, passes):
    """The descent, with gradients by finite differences."""
    M, metric_step, prototype_step = np.eye(X.shape[1]), 0.1, 0.1
    curve = [dmpl_loss(M, Z, mu)]
    for _ in range(passes):
        values, vectors = np.linalg.eigh(M - metric_step * finite_differences(partial(dmpl_loss, Z=Z, mu=mu), M, 1e-7))
        trial = vectors * np.maximum(values, 0) @ vectors.T
        better = dmpl_loss(trial, Z, mu) < dmpl_loss(M, Z, mu)
        M, metric_step = (trial, metric_step * 1.1) if better else (M, metric_step / 2)
        trial = Z - prototype_step * finite_differences(partial(dmpl_loss, M, mu=mu), Z, 1e-7)
        better = dmpl_loss(M, trial, mu) < dmpl_loss(M, Z, mu)
        Z, prototype_step = (trial, prototype_step * 1.1) if better else (Z, prototype_step / 2)
        curve.append(dmpl_loss(M, Z, mu))
    return M, Z, curve


def protonn_loss(model, gamma):
    K = np.exp(-(gamma**2) * (((X @ model["projection"].T)[:, None] - model["prototypes"]) ** 2).sum(axis=2))
    return ((K @ model["scores"] - np.eye(3)[y]) ** 2).sum() / len(X)


@pytest.mark.parametrize("scale", [0.5, 2000.0])
def test_snc_loss_and_gradient(scale):
    loss, gradient = _snc.Objective(X, y, OWNERS)(PROTOTYPES.ravel(), scale)
    assert loss == pytest.approx(snc_loss(PROTOTYPES, scale), rel=1e-12)
    assert relative_error(gradient, finite_differences(lambda Z: snc_loss(Z, scale), PROTOTYPES).ravel()) < 1e-6


def test_snc_losses_at_doubled_scales():
    losses = _snc.Objective(X, y, OWNERS).losses(PROTOTYPES, 0.25, 13)
    expected = [snc_loss(PROTOTYPES, 0.25 * 2**doublings) for doublings in range(13)]
    np.testing.assert_allclose(losses, expected, rtol=2**13 * np.finfo(float).eps)  # a square doubles the error


def test_snc_scale_is_the_best_in_its_interval():
    start = X[[np.flatnonzero(y == code)[j] for j, code in enumerate(OWNERS)]]
    scale = _snc._fit_scale(_snc.Objective(X, y, OWNERS), start)
    assert snc_loss(start, scale) <= min(snc_loss(start, other) for other in np.geomspace(2**-4, 2**8, 200)) + 1e-4


def test_snc_puts_the_boundary_between_two_mirrored_classes_at_zero():
    side = np.random.default_rng(0).normal(1, size=200)
    rows, labels = np.concatenate([-side, side])[:, None], np.repeat([0, 1], 200)
    model = SNC(0.001, max_iter=100, random_state=0).fit(rows, labels)
    assert model.prototype_codes_.tolist() == [0, 1]
    assert model.prototypes_.mean() == pytest.approx(0, abs=1e-3)


@pytest.mark.parametrize(("mu", "projected"), [(0.1, True), (0.9, False)])
def test_dmpl_follows_its_plain_twin(mu, projected):
    M, Z, curve = descend(X, y, PROTOTYPES, OWNERS, mu, 30)
    plain_M, plain_Z, plain_curve = plain_dmpl(PROTOTYPES, mu, 30)
    assert (np.linalg.matrix_rank(M, 1e-12) < len(M)) == projected
    assert curve[-1] == pytest.approx(dmpl_loss(M, Z, mu), rel=1e-12)
    np.testing.assert_allclose(curve, plain_curve, rtol=1e-6)
    assert relative_error(M, plain_M) < 1e-6
    assert relative_error(Z, plain_Z) < 1e-6


def test_dmpl_never_rises_and_keeps_only_the_useful_feature():
    model = DMPL(random_state=0).fit(*one_useful_feature())
    assert (np.diff(model.objective_curve_) <= 0).all()
    M = model.components_.T @ model.components_
    assert M[0, 0] > 0.99 * M.trace()


@pytest.mark.parametrize("block", ["scores", "prototypes", "projection"])
def test_protonn_loss_and_gradient(block):
    random = np.random.default_rng(3)
    model = {"scores": random.normal(size=(13, 3)), "prototypes": PROTOTYPES[:, :2], "projection": X[:2]}
    loss, gradient = _protonn.BlockObjective(X, np.eye(3)[y], 0.8, model, block)(model[block])
    assert loss == pytest.approx(protonn_loss(model, 0.8), rel=1e-12)
    numeric = finite_differences(lambda value: protonn_loss(model | {block: value}, 0.8), model[block])
    assert relative_error(gradient, numeric) < 1e-6


def test_protonn_does_not_diverge_on_tight_clusters():
    rows, labels = blobs(90, classes=3, spread=0.1)
    assert ProtoNN(max_iter=60, random_state=0).fit(rows, labels).score(rows, labels) == 1


def test_protonn_solves_exclusive_or():
    corners = np.array([[-1.0, -1], [1, 1], [-1, 1], [1, -1]])
    rows = np.repeat(corners, 20, axis=0) + np.random.default_rng(0).normal(scale=0.1, size=(80, 2))
    model = ProtoNN(2, random_state=0).fit(rows, np.repeat([0, 1], 40))
    np.testing.assert_allclose(model.decision_function(corners), [-1, -1, 1, 1], atol=0.15)
    assert model.predict(corners).tolist() == [0, 0, 1, 1]
