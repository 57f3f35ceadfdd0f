"""Stochastic neighbour compression."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import minimize, minimize_scalar
from sklearn.base import ClassifierMixin
from sklearn.utils import check_random_state

from smilebench.learners._base import Learner
from smilebench.learners._neighbors import nearest_rows
from smilebench.learners._starts import codes_of
from smilebench.learners.kernels._compile import Blocks, Indices, Matrix, OutMatrix, kernel
from smilebench.learners.kernels._simd import FAR, LANES, exp, lane_max, lane_sum, load, maximum, padded, repeat, store
from smilebench.learners.kernels._tiles import aligned, column_blocks, multiply

_LOG2_SCALES = range(-4, 9)  # bounded below, because at scale 0 the gradient vanishes
_ROWS = 32  # per tile


class SNC(ClassifierMixin, Learner):
    """1-NN on a sample of the rows, moved to maximise the likelihood of a stochastic nearest neighbour.

    Kusner, Tyree, Weinberger and Agrawal, ICML 2014, with a scalar scale. The paper leaves the candidate
    scales, the rounding and the iteration cap open; they are our choices.

    Parameters
    ----------
    ratio : the share of each class kept as prototypes; at least one row.
    max_iter : the most conjugate-gradient iterations. Nothing else regularises.
    random_state : seeds the sample.

    Attributes
    ----------
    prototypes_ : (n_prototypes, n_features).
    prototype_codes_ : (n_prototypes,), indices into `classes_`.
    scale_ : the scale of the squared distances in training.
    """

    def __init__(self, ratio: float = 0.04, *, max_iter: int = 20, random_state: Any = None) -> None:
        self.ratio = ratio
        self.max_iter = max_iter
        self.random_state = random_state

    def predict(self, X: ArrayLike) -> np.ndarray:
        """The class of each row's nearest prototype."""
        nearest = nearest_rows(self._check_rows(X), self.prototypes_, 1)[:, 0]
        return self.classes_[self.prototype_codes_[nearest]]

    def _check_parameters(self) -> None:
        self._require_number("ratio", 1, positive=True)
        self._require_counts("max_iter")

    def _finish(self, X: np.ndarray, codes: np.ndarray, prepared: None) -> None:
        random = check_random_state(self.random_state)
        classes = (random.permutation(X[codes == code]) for code in range(len(self.classes_)))
        groups = [rows[: max(1, int(self.ratio * len(rows) + 0.5))] for rows in classes]
        start, self.prototype_codes_ = np.vstack(groups), codes_of(groups)
        objective = Objective(X, codes, self.prototype_codes_)
        self.scale_ = _fit_scale(objective, start)
        result = minimize(objective, start.ravel(), (self.scale_,), "CG", True, options={"maxiter": self.max_iter})
        self.prototypes_, self.n_iter_ = result.x.reshape(start.shape), result.nit


def _fit_scale(objective: "Objective", prototypes: np.ndarray) -> float:
    def loss(log2_scale: float) -> float:
        return objective(prototypes, 2.0**log2_scale, gradient=False)[0]

    losses = [loss(candidate) for candidate in _LOG2_SCALES]
    best = _LOG2_SCALES[np.argmin(losses)]
    bounds = np.clip([best - 1, best + 1], _LOG2_SCALES[0], _LOG2_SCALES[-1])
    refined = minimize_scalar(loss, bounds=bounds, method="bounded", options={"xatol": 1e-3})
    return float(2.0 ** (refined.x if refined.fun < min(losses) else best))


class Objective:
    """-Σ_i log p_i, where p_i sums softmax_j(-s |x_i - z_j|²) over the prototypes of i's class."""

    def __init__(self, X: np.ndarray, codes: np.ndarray, prototype_codes: np.ndarray) -> None:
        self._centre, self._codes = X.mean(axis=0), codes
        self._rows = np.ascontiguousarray(np.column_stack([X - self._centre, np.ones(len(X))]))
        self._columns = column_blocks(self._rows, _ROWS)
        # Each class's prototypes fill whole vectors.
        sizes = np.bincount(prototype_codes)
        self._bounds = np.concatenate([[0], np.cumsum([padded(size) for size in sizes])])
        self._places = np.concatenate(
            [start + np.arange(size) for start, size in zip(self._bounds, sizes, strict=False)]
        )
        self._logits = aligned((self._rows.shape[1], self._bounds[-1]))
        self._logits[-1] = -FAR
        self._tile = aligned((_ROWS, self._bounds[-1]))

    def __call__(self, prototypes: np.ndarray, scale: float, gradient: bool = True) -> tuple[float, np.ndarray]:
        Z = prototypes.reshape(len(self._places), -1) - self._centre
        self._logits[:-1, self._places] = 2 * scale * Z.T
        self._logits[-1, self._places] = -scale * np.einsum("ij,ij->i", Z, Z)
        sums = aligned(self._logits.shape)
        loss = _accumulate(
            self._rows, self._columns, self._codes, self._logits, self._bounds, gradient, self._tile, sums
        )
        sums = sums[:, self._places].T
        return loss, 2 * scale * (sums[:, -1:] * Z - sums[:, :-1]).ravel()


@kernel
def _accumulate(
    rows: Matrix,
    columns: Blocks,
    codes: Indices,
    logits: Matrix,
    bounds: Indices,
    gradient: bool,
    tile: OutMatrix,
    sums: OutMatrix,
) -> float:
    """Return the loss, and with `gradient` fill `sums` with Σ_i w_ij (x_i, 1).

    w is the softmax over the row's own class less that over all. Each class subtracts its own maximum, so
    one exponential per pair serves both, and p_i cannot underflow.
    """
    n_classes, width, loss = len(bounds) - 1, bounds[-1], 0.0
    tops, totals = np.empty(n_classes), np.empty(n_classes)
    for block in range(len(columns)):
        part = rows[block * _ROWS : (block + 1) * _ROWS]
        multiply(part, logits, tile, width, False)
        for i in range(len(part)):
            own, top = codes[block * _ROWS + i], -FAR
            for code in range(n_classes):
                largest, total = repeat(-FAR), repeat(0.0)
                for j in range(bounds[code], bounds[code + 1], LANES):
                    largest = maximum(load(tile, i, j), largest)
                shift = lane_max(largest)
                for j in range(bounds[code], bounds[code + 1], LANES):
                    value = exp(load(tile, i, j) - shift)
                    store(tile, i, j, value)
                    total += value
                tops[code], totals[code], top = shift, lane_sum(total), max(top, shift)
            loss += top - tops[own]
            overall = 0.0
            for code in range(n_classes):
                tops[code] = np.exp(tops[code] - top) if tops[code] < top else 1.0
                overall += tops[code] * totals[code]
            loss += np.log(overall / totals[own])
            for code in range(n_classes if gradient else 0):
                factor = (code == own) / totals[own] - tops[code] / overall
                for j in range(bounds[code], bounds[code + 1], LANES):
                    store(tile, i, j, load(tile, i, j) * factor)
        if gradient:
            multiply(columns[block], tile[: len(part)], sums, width, True)
    return loss
