"""SNC, DMPL and ProtoNN have no authors' outputs: plain NumPy twins, finite differences and toy cases."""

import numpy as np
import pytest
from scipy.special import logsumexp

from numerics import blobs, finite_differences, one_useful_feature, relative_error
from smilebench.learners import DMPL, SNC, ProtoNN, _dmpl, _protonn, _snc

X, y = blobs(131, 4, 3)
OWNERS = np.repeat([0, 1, 2], [1, 9, 3])
PROTOTYPES = np.random.default_rng(1).normal(scale=0.5, size=(len(OWNERS), 4))


def snc_loss(Z, scale):
    logits = -scale * ((X[:, None] - Z) ** 2).sum(axis=2)
    return (logsumexp(logits, axis=1) - logsumexp(np.where(y[:, None] == OWNERS, logits, -np.inf), axis=1)).sum()


def dmpl_loss(M, Z, mu):
    differences, own = X[:, None] - Z, y[:, None] == OWNERS
    distances = np.einsum("ija,ab,ijb->ij", differences, M, differences)
    target = np.where(own, distances, np.inf).min(axis=1)
    return np.mean((1 - mu) * target + mu * (np.maximum(0, 1 + target[:, None] - distances) * ~own).sum(axis=1))


def protonn_loss(model, gamma):
    K = np.exp(-(gamma**2) * (((X @ model["projection"].T)[:, None] - model["prototypes"]) ** 2).sum(axis=2))
    return ((K @ model["scores"] - np.eye(3)[y]) ** 2).sum() / len(X)


@pytest.mark.parametrize("scale", [0.5, 2000.0])
def test_snc_loss_and_gradient(scale):
    loss, gradient = _snc.Objective(X, y, OWNERS)(PROTOTYPES.ravel(), scale)
    assert loss == pytest.approx(snc_loss(PROTOTYPES, scale), rel=1e-12)
    assert relative_error(gradient, finite_differences(lambda Z: snc_loss(Z, scale), PROTOTYPES).ravel()) < 1e-6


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


def test_dmpl_loss_and_gradients():
    root = np.random.default_rng(2).normal(size=(4, 4))
    M, objective = root @ root.T, _dmpl.Objective(X, y, OWNERS, 0.3)
    at = objective(M, PROTOTYPES)
    assert at.value == pytest.approx(dmpl_loss(M, PROTOTYPES, 0.3), rel=1e-12)
    by_metric = finite_differences(lambda metric: dmpl_loss(metric, PROTOTYPES, 0.3), M, 1e-7)
    by_prototypes = finite_differences(lambda Z: dmpl_loss(M, Z, 0.3), PROTOTYPES, 1e-7)
    assert relative_error(objective.metric_gradient(at), by_metric) < 1e-6
    assert relative_error(objective.prototype_gradient(at), by_prototypes) < 1e-6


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
