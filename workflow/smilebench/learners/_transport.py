"""RVML's virtual points: landmarks, and a class-aware optimal transport of the rows onto them."""

import numpy as np
from scipy.spatial.distance import cdist

from smilebench.learners.kernels.rvml import mean_distance

_SHARPNESS = 0.5  # ρ
_CLASS_WEIGHT = 10  # η
_ROUNDS = 10
_SWEEPS = 91  # the authors run 100, but take the plan at sweeps 1, 11, ..., 91 only
_MARGINAL_ERROR = 1e-4


def choose_landmarks(X: np.ndarray, n_classes: int, first: int | None = None) -> list[int]:
    """Add the row farthest on average from the landmarks, until each row is within τ of one."""
    if first is None:  # among rows of unit length, rounding alone would pick the longest
        norms = np.linalg.norm(X, axis=1)
        first = int(np.argmax(norms >= norms.max() * (1 - 1e-9)))
    radius = mean_distance(X)
    chosen, nearest, total = [first], np.full(len(X), np.inf), np.zeros(len(X))
    while True:
        distances = cdist(X, X[chosen[-1:]])[:, 0]
        nearest, total = np.minimum(nearest, distances), total + distances
        total[chosen[-1]] = -np.inf
        if len(chosen) >= n_classes and nearest.max() <= radius:
            return chosen
        chosen.append(int(total.argmax()))


def transport_plan(X: np.ndarray, codes: np.ndarray, landmarks: np.ndarray) -> np.ndarray:
    """(rows, landmarks), by Sinkhorn's sweeps. The loose stopping rule is part of the method."""
    closeness, n, m = np.exp(-_SHARPNESS * cdist(landmarks, X)), len(X), len(landmarks)
    membership = np.eye(codes.max() + 1)[codes]
    penalty = np.zeros((m, membership.shape[1]))
    for _ in range(_ROUNDS):
        H = closeness * np.exp(-_SHARPNESS * _CLASS_WEIGHT * penalty)[:, codes]
        received = H.mean(axis=1)
        for sweep in range(_SWEEPS):
            b = 1 / (m * received)
            a = 1 / (n * (b @ H))
            received = H @ a
            if sweep % 10 == 0 and ((b * received - 1 / m) ** 2).sum() <= _MARGINAL_ERROR:
                break
        plan = b[:, None] * H * a
        penalty = 0.5 / np.sqrt(0.001 + plan @ membership)
    return plan.T
