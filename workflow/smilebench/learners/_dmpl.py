"""Discriminative metric and prototype learning: a reconstruction."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import ClassifierMixin

from smilebench.learners._base import LinearMap
from smilebench.learners._neighbors import nearest_rows
from smilebench.learners._starts import class_centres, codes_of
from smilebench.learners.kernels._compile import Blocks, Matrix, OutMatrix, Vector, kernel
from smilebench.learners.kernels._simd import FAR, LANES, lane_sum, load, repeat, store, where
from smilebench.learners.kernels._tiles import add_row_products, aligned, column_blocks, multiply

_BLOCK = 120
_FIRST_STEP = 0.1
_PATIENCE = 10  # passes over which the objective must fall by the share _PROGRESS
_PROGRESS = 1e-5
_SMALLEST_TRACE = 1e-8  # at small μ the optimum can be M = 0, where all prototypes tie


class DMPL(ClassifierMixin, LinearMap):
    """LMNN's loss with learned prototypes in place of the neighbours; predicts by the nearest prototype.

    A reconstruction of what is presumably Köstinger, Wohlhart, Roth and Bischof, ICCV 2013, made without that
    paper's text or code. The optimiser and every default are our choices.

    Parameters
    ----------
    mu : the weight of the hinge; the pull has 1 - mu.
    n_prototypes : per class, or as many as the class has distinct rows.
    max_iter : the most passes, each a step on the metric and one on the prototypes.
    random_state : seeds k-means.

    Attributes
    ----------
    components_ : (n_features, n_features), often of low rank.
    prototypes_ : (n_prototypes in all, n_features), in the input space.
    prototype_codes_ : their indices into `classes_`.
    objective_curve_ : the objective at the start and after each pass.
    """

    _late_parameters = ("mu", "max_iter")

    def __init__(
        self, mu: float = 0.5, *, n_prototypes: int = 2, max_iter: int = 200, random_state: Any = None
    ) -> None:
        self.mu = mu
        self.n_prototypes = n_prototypes
        self.max_iter = max_iter
        self.random_state = random_state

    def predict(self, X: ArrayLike) -> np.ndarray:
        """The class of each row's nearest prototype under the learned metric."""
        nearest = nearest_rows(self._check_rows(X) @ self.components_.T, self.prototypes_ @ self.components_.T, 1)
        return self.classes_[self.prototype_codes_[nearest[:, 0]]]

    def _check_parameters(self) -> None:
        self._require_number("mu", 1)
        self._require_counts("n_prototypes", "max_iter")

    def _prepare(self, X: np.ndarray, codes: np.ndarray) -> list[np.ndarray]:
        return class_centres(X, codes, self.n_prototypes, self.random_state)

    def _finish(self, X: np.ndarray, codes: np.ndarray, centres: list[np.ndarray]) -> None:
        self.prototype_codes_ = codes_of(centres)
        objective = Objective(X, codes, self.prototype_codes_, float(self.mu))
        at = objective(np.eye(X.shape[1]), np.vstack(centres))
        curve, metric_step, prototype_step = [at.value], _FIRST_STEP, _FIRST_STEP
        for _ in range(self.max_iter):
            root = _root(at.M - metric_step * objective.metric_gradient(at))
            trial = objective(root.T @ root, at.Z)
            accepted = trial.value < at.value and trial.M.trace() > _SMALLEST_TRACE
            at, metric_step = (trial, metric_step * 1.1) if accepted else (at, metric_step / 2)

            trial = objective(at.M, at.Z - prototype_step * objective.prototype_gradient(at))
            at, prototype_step = (trial, prototype_step * 1.1) if trial.value < at.value else (at, prototype_step / 2)

            curve.append(at.value)
            if len(curve) > _PATIENCE and curve[-1 - _PATIENCE] - at.value <= _PROGRESS * at.value:
                break
        self.components_, self.prototypes_ = _root(at.M), at.Z
        self.objective_curve_, self.n_iter_ = np.array(curve), len(curve) - 1


def _root(M: np.ndarray) -> np.ndarray:
    """L such that LᵀL is M with its negative eigenvalues set to 0."""
    values, vectors = np.linalg.eigh(M)
    return (vectors * np.sqrt(np.maximum(values, 0))).T


class _Point(NamedTuple):
    M: np.ndarray
    Z: np.ndarray
    value: float
    weights: np.ndarray  # Σ_i w_ij, (m, 1)
    weighted_rows: np.ndarray  # Σ_i w_ij x_i, (m, d)


class Objective:
    """The mean over rows of (1 - μ) D_it + μ Σ_l max(0, 1 + D_it - D_il), t being the nearest own prototype.

    xᵀ M x cancels in the hinges and enters the pull through one fixed scatter, so a call costs n m d.
    """

    def __init__(self, X: np.ndarray, codes: np.ndarray, prototype_codes: np.ndarray, mu: float) -> None:
        self._n, self._mu = len(X), mu
        self._scatter = (1 - mu) * X.T @ X / len(X)
        self._blocks = column_blocks(np.column_stack([X, np.ones(len(X))]), _BLOCK)
        self._codes = column_blocks(codes[:, None] + 1.0, _BLOCK)[:, 0]  # so that padding is of no class
        self._prototype_codes = prototype_codes + 1.0
        self._tile = aligned((len(prototype_codes), _BLOCK))

    def __call__(self, M: np.ndarray, Z: np.ndarray) -> _Point:
        sums = np.zeros((len(Z), Z.shape[1] + 1))
        total = _accumulate(
            self._blocks, self._codes, self._n, Z, Z @ M, self._prototype_codes, self._mu, self._tile, sums
        )
        sums /= self._n
        return _Point(M, Z, np.vdot(M, self._scatter) + total / self._n, sums[:, -1:], sums[:, :-1])

    def metric_gradient(self, at: _Point) -> np.ndarray:
        half = at.Z.T @ (at.weights * at.Z / 2 - at.weighted_rows)
        return self._scatter + half + half.T

    def prototype_gradient(self, at: _Point) -> np.ndarray:
        return 2 * (at.weights * at.Z - at.weighted_rows) @ at.M


@kernel
def _accumulate(
    blocks: Blocks,
    codes: Matrix,
    n: int,
    Z: Matrix,
    ZM: Matrix,
    prototype_codes: Vector,
    mu: float,
    tile: OutMatrix,
    sums: OutMatrix,
) -> float:
    """Return the summed loss, less the xᵀ M x terms, and fill `sums` with n Σ_i w_ij (x_i, 1)."""
    m, d = Z.shape
    linear, loss = np.zeros((m, d + 1)), repeat(0.0)  # linear @ (x, 1) is D - xᵀ M x
    for j in range(m):
        for k in range(d):
            linear[j, k] = -2 * ZM[j, k]
            linear[j, d] += ZM[j, k] * Z[j, k]
    for block in range(len(blocks)):
        width = min(_BLOCK, n - block * _BLOCK)
        multiply(linear, blocks[block], tile, width, False)
        for i in range(0, width, LANES):
            own, nearest, target = load(codes, block, i), repeat(FAR), repeat(-1.0)
            for j in range(m):
                distance = where(own == prototype_codes[j], load(tile, j, i), FAR)
                target, nearest = (where(distance < nearest, j, target), where(distance < nearest, distance, nearest))
            nearest = where(own > 0.0, nearest, -FAR)  # padding activates no hinge
            pull = where(own > 0.0, 1 - mu, 0.0)
            loss += pull * nearest
            for j in range(m):
                hinge = where(own == prototype_codes[j], 0.0, 1.0 + nearest - load(tile, j, i))
                push = where(hinge > 0.0, mu, 0.0)
                loss, pull = loss + push * hinge, pull + push
                store(tile, j, i, 0.0 - push)
            for j in range(m):
                store(tile, j, i, where(target == j, pull, load(tile, j, i)))
        add_row_products(tile, blocks[block], sums, width, 0)
    return lane_sum(loss)
