"""Quantities measured on a fitted SMILE model. Nothing here trains."""

import numpy as np
from scipy.special import logsumexp, softmax

from smilebench.learners import SMILE

_ATTACK_STEPS = 40


def surrogate_loss(margin: np.ndarray) -> np.ndarray:
    """l(a), Eq. 9."""
    return np.where(margin <= 0, 1 - margin, np.maximum(2 - margin, 0) ** 2 / 4)


def surrogate_slope(margin: np.ndarray) -> np.ndarray:
    return np.clip(margin / 2 - 1, -1, 0)


def risks(model: SMILE, X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each row's surrogate loss, and whether it is classed wrongly."""
    scores = model.decision_function(X)
    own = model.classes_ == y[:, None]
    if scores.ndim == 1:
        return surrogate_loss(np.where(own[:, 1], scores, -scores)), (scores >= 0) != own[:, 1]
    margin = (scores * np.where(own, 1, -1 / (own.shape[1] - 1))).sum(axis=1)
    return surrogate_loss(margin), model.classes_[scores.argmax(axis=1)] != y


def parameters(model: SMILE) -> np.ndarray:
    """(records, Q): the map and the prototypes along the trajectory, flattened."""
    path = model.trajectory_
    return np.hstack([path[part].reshape(len(path["iteration"]), -1) for part in ("components", "prototypes")])


def smoothness_estimate(path: np.ndarray, rate: float) -> float:
    """A lower estimate of L_s from consecutive iterates of plain gradient descent, whose steps are the gradients."""
    steps = np.diff(path, axis=0)
    moved, turned = np.linalg.norm(steps[:-1], axis=1), np.linalg.norm(np.diff(steps, axis=0), axis=1)
    real = moved > 1e-9  # once converged, the differences are rounding noise
    return float((turned[real] / moved[real]).max(initial=0) / rate)


def classifier_lipschitz_estimate(model: SMILE, X: np.ndarray, y: np.ndarray) -> float:
    """A lower estimate of L_1: the largest norm over the rows of the margin's gradient in the parameters."""
    offsets = _offsets(model, X)
    signs = np.where(model.classes_ == y[:, None], 1, -1 / (len(model.classes_) - 1))
    by_prototype = 2 * (signs[:, :, None] * np.exp(-(offsets**2).sum(axis=3)))[..., None] * offsets
    by_map = (by_prototype.sum(axis=(1, 2)) ** 2).sum(axis=1) * (X**2).sum(axis=1)
    return float(np.sqrt((by_prototype**2).sum(axis=(1, 2, 3)) + by_map).max())


def _offsets(model: SMILE, X: np.ndarray) -> np.ndarray:
    """L x - r, as (rows, classes, prototypes, components)."""
    return (X @ model.components_.T)[:, None, None] - model.prototypes_


def adversarial_risk(model: SMILE, X: np.ndarray, radii: list[float]) -> list[float]:
    """For each of the ascending radii, the share of rows whose prediction projected gradient steps can flip.

    The steps raise the strongest rival's log-score against the predicted class's. A lower estimate.
    """
    predicted, rows = model.predict(X), np.arange(len(X))
    own = np.searchsorted(model.classes_, predicted)
    flipped, shares = np.zeros(len(X), dtype=bool), []
    for radius in radii:
        shift = np.zeros_like(X)
        for _ in range(_ATTACK_STEPS):
            offsets = _offsets(model, X + shift)
            exponents = -(offsets**2).sum(axis=3)
            scores = logsumexp(exponents, axis=2)
            scores[rows, own] = -np.inf
            pulls = (softmax(exponents, axis=2)[..., None] * offsets).sum(axis=2)
            ascent = (pulls[rows, own] - pulls[rows, scores.argmax(axis=1)]) @ model.components_
            shift += 2.5 * radius / _ATTACK_STEPS * ascent / _lengths(ascent)
            shift *= np.minimum(1, radius / _lengths(shift))
            flipped |= model.predict(X + shift) != predicted
        shares.append(float(flipped.mean()))
    return shares


def _lengths(rows: np.ndarray) -> np.ndarray:
    return np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-150)


def convergence_ratio(objective: np.ndarray, optimum: float) -> np.ndarray:
    """(F_{t+1} - F*) / (F_t - F*); NaN where F_t is within rounding of F*."""
    excess = objective - optimum
    resolved = excess[:-1] > 1e-10 * max(abs(optimum), 1e-100)
    return np.divide(excess[1:], excess[:-1], out=np.full(len(resolved), np.nan), where=resolved)
