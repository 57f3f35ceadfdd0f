"""Quantities measured on a fitted SMILE model. Nothing here trains."""

import numpy as np
from scipy.special import logsumexp, softmax

from smilebench.learners import SMILE

_ATTACK_STEPS = 40


def smoothness_estimate(path: np.ndarray, rate: float) -> float:
    """A lower estimate of L_s from consecutive iterates of plain gradient descent, whose steps are the gradients."""
    steps = np.diff(path, axis=0)
    moved, turned = np.linalg.norm(steps[:-1], axis=1), np.linalg.norm(np.diff(steps, axis=0), axis=1)
    real = moved > 1e-9  # once converged, the differences are rounding noise
    return float((turned[real] / moved[real]).max(initial=0) / rate)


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
