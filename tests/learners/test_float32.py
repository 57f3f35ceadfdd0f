"""Large problems run in float32. Each is held to its own float64 result."""

import numpy as np
import pytest

from numerics import blobs, relative_error
from smilebench.learners import R2LML, SMILE, _nca
from smilebench.learners._lmnn import choose_targets, push_plainly
from smilebench.learners.kernels import r2lml, smile, snc
from smilebench.learners.kernels.lmnn import Push
from smilebench.learners.kernels.tiles import precision_for


def test_long_rows_and_small_problems_keep_float64():
    X = np.ones((5, 4))
    assert precision_for(X, is_large=True) is np.float32
    assert precision_for(X, is_large=False) is precision_for(100 * X, is_large=True) is np.float64


@pytest.mark.parametrize(("classes", "d", "init_scale"), [(2, 5, 1), (5, 37, 2), (3, 20, 15)])
def test_smile(monkeypatch, classes, d, init_scale):
    X, y = blobs(701, d, classes)
    model, fits = SMILE(3, max_iter=40, learning_rate=0.5, regularization=0.01, init_scale=init_scale), []
    for large in (np.inf, 0):
        monkeypatch.setattr(smile, "_LARGE", large)
        model.set_params(random_state=0).fit(X, y)
        fits.append((model.components_, model.prototypes_, model.history_["objective"], model.history_["train_error"]))
    (*double, double_errors), (*single, single_errors) = fits
    assert all(0 < relative_error(ours, exact) < 1e-5 for ours, exact in zip(single, double, strict=True))
    np.testing.assert_allclose(single_errors, double_errors, atol=1.5 / len(X))
    assert model.components_.dtype == np.float64


def test_snc(monkeypatch):
    (X, y), results = blobs(451, 7, 3), []
    order = np.argsort(y[:40], kind="stable")
    for large in (np.inf, 0):
        monkeypatch.setattr(snc, "_LARGE", large)
        objective = snc.Objective(X, y, y[order])
        results.append([*objective(X[order].ravel(), 4.0), objective.losses(X[order], 1 / 16, 13)])
    for exact, ours in zip(*results, strict=True):
        assert 0 < relative_error(np.asarray(ours), np.asarray(exact)) < 1e-4


def test_nca_on_wide_rows():
    X, y = blobs(520, 9, 4)
    L = 2 * np.eye(9)
    (loss, gradient), (plain_loss, plain_gradient) = (
        _nca.WideObjective(X, y)(L.ravel()),
        _nca.objective_plainly(L, X, y),
    )
    assert loss == pytest.approx(plain_loss, rel=1e-5)
    assert 1e-12 < relative_error(gradient, plain_gradient.ravel()) < 1e-4


@pytest.mark.parametrize("offset", [1e3, 1e6])
def test_lmnn_misses_no_pair_among_rows_far_from_their_mean(offset):
    random, codes = np.random.default_rng(0), np.repeat([0, 1], 60)
    X = random.normal(size=(120, 3)) + offset * np.resize([1, -1], 120)[:, None]
    targets = choose_targets(X, codes, 3)
    assert Push(X, codes, targets)(np.eye(3))[0] == pytest.approx(push_plainly(np.eye(3), X, codes, targets)[0], 1e-3)


def test_r2lml_on_wide_rows_stays_near_the_exact_proximal_step(monkeypatch):
    (X, y), metrics = blobs(150, 30, 3), []
    for columns in (20, 30):
        monkeypatch.setattr(r2lml, "_EXACT_COLUMNS", columns)
        maps = R2LML(2, n_rounds=1, n_steps=200, regularization=30, random_state=0).fit(X, y).maps_
        metrics.append(maps.transpose(0, 2, 1) @ maps)
    assert 1e-9 < relative_error(*metrics) < 0.03
