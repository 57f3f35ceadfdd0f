"""RVML's virtual points: landmarks, and a class-aware optimal transport of the rows onto them."""

import numpy as np
from scipy.spatial.distance import cdist

from smilebench.learners.kernels._compile import Blocks, Matrix, OutMatrix, kernel
from smilebench.learners.kernels._simd import LANES
from smilebench.learners.kernels._tiles import aligned, column_blocks, multiply

_SHARPNESS = 0.5  # ρ
_CLASS_WEIGHT = 10  # η
_ROUNDS = 10
_SWEEPS = 91  # the authors run 100, but take the plan at sweeps 1, 11, ..., 91 only
_MARGINAL_ERROR = 1e-4
_CHUNK = 256


@kernel
def _distance_sum(rows: Matrix, blocks: Blocks, tile: OutMatrix, totals: OutMatrix) -> float:
    """Σ over ordered pairs of √(rows @ blocks); a pair of different blocks is met once and counts twice."""
    for block in range(len(blocks)):
        for first in range(0, min((block + 1) * _CHUNK, len(rows)), LANES):
            part = rows[first : first + LANES]
            multiply(part, blocks[block], tile, _CHUNK, False)
            weight = 2.0 if first < block * _CHUNK else 1.0
            for i in range(len(part)):
                if first + i >= block * _CHUNK:
                    tile[i, first + i - block * _CHUNK] = 0.0  # a root would magnify the rounding error
                for j in range(_CHUNK):
                    totals[0, j] += weight * np.sqrt(max(tile[i, j], 0.0))
    return totals.sum()


def mean_distance(X: np.ndarray) -> float:
    """τ: the mean of all n² Euclidean distances, the zero diagonal included."""
    X = X - X.mean(axis=0)
    norms, ones = np.einsum("ij,ij->i", X, X), np.ones(len(X))
    rows = np.ascontiguousarray(np.column_stack([-2 * X, norms, ones]))
    blocks = column_blocks(np.column_stack([X, ones, norms]), _CHUNK)
    return _distance_sum(rows, blocks, aligned((LANES, _CHUNK)), aligned((1, _CHUNK))) / len(X) ** 2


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
