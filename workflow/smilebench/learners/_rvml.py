"""Regressive virtual metric learning. Its virtual points come from a class-aware optimal transport onto landmarks."""

from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import solve
from scipy.spatial.distance import cdist
from sklearn.base import TransformerMixin

from smilebench.learners._shared.base import Learner, Positive
from smilebench.learners.kernels.rvml import kernel_product, mean_distance, ridge_solver

# The transport
_SHARPNESS = 0.5  # ρ
_CLASS_WEIGHT = 10  # η
_ROUNDS = 10
_SWEEPS = 91  # the authors run 100, but take the plan at sweeps 1, 11, ..., 91 only
_MARGINAL_ERROR = 1e-4


@dataclass(eq=False, repr=False)
class RVML(TransformerMixin, Learner):
    """Embed rows by a ridge regression onto "virtual points" that depend on their class.

    Perrot and Habrard, NeurIPS 2015. The defaults are those of the authors' example.

    Parameters
    ----------
    regularization : float, default=1e-3
        λ; the ridge is λ n.
    kernel : {"rbf", "linear"}, default="rbf"
        The kernel of the regression.
    targets : {"transport", "class"}, default="transport"
        "transport" moves each row to a mix of a few landmarks, and "class" to its one-hot label.
    gamma : float, default=None
        The RBF kernel is exp(-gamma |x - x'|²). None is 1 / (2 τ²), τ being the mean distance between rows.

    Attributes
    ----------
    components_ : ndarray of shape (n_outputs, n_features)
        The map. Only with the linear kernel; the other attributes come with the RBF kernel.
    dual_coef_ : ndarray of shape (n_samples, n_outputs)
        The regression's weights on the training rows.
    X_fit_ : ndarray of shape (n_samples, n_features)
        The training rows.
    gamma_ : float
        The kernel's `gamma`.
    embedding_ : ndarray of shape (n_samples, n_outputs)
        The embedded training rows.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from smilebench.learners import RVML
    >>> X, y = load_iris(return_X_y=True)
    >>> RVML(targets="class").fit(X, y).transform(X).shape
    (150, 3)
    """

    regularization: Positive = 1e-3
    _: KW_ONLY
    kernel: Literal["rbf", "linear"] = "rbf"
    targets: Literal["transport", "class"] = "transport"
    gamma: Positive | None = None

    _late_parameters = ("regularization",)

    def grid_constants(self, X: ArrayLike, y: ArrayLike) -> dict[str, Any]:
        """Parameters to fix before cross-validation: the authors take the width from all training rows."""
        return {"gamma": self._width(np.asarray(X, dtype=np.float64))} if self.kernel == "rbf" else {}

    def transform(self, X: ArrayLike) -> np.ndarray:
        """The embedded rows, (n_samples, n_outputs): n_features outputs for "transport", else n_classes."""
        rows = self._check_rows(X)
        if self.kernel == "linear":
            return rows @ self.components_.T
        if np.array_equal(rows, self.X_fit_):  # k-NN asks for these after every fit, and they are known
            return self.embedding_.copy()
        return kernel_product(rows, self.X_fit_, self.dual_coef_, self.gamma_)

    def _width(self, X: np.ndarray) -> float:
        if self.gamma is not None:
            return self.gamma
        if (X[0] == X).all():
            raise ValueError("RVML's kernel has no width, because all rows are identical.")
        return 1 / (2 * mean_distance(X) ** 2)

    def _virtual_points(self, X: np.ndarray, codes: np.ndarray) -> np.ndarray:
        if self.targets == "class":
            return np.eye(len(self.classes_))[codes]
        landmarks = X[choose_landmarks(X, len(self.classes_))]
        with np.errstate(all="ignore"):
            plan = transport_plan(X, codes, landmarks)
        if not np.isfinite(plan).all():
            raise ValueError("RVML's transport plan underflows at this scale; standardise the features.")
        return plan @ landmarks / plan.sum(axis=1, keepdims=True)

    def _prepare(self, X: np.ndarray, codes: np.ndarray) -> Any:
        """The targets; for the RBF kernel also its width, its solver, and for each row the first that equals it."""
        targets = self._virtual_points(X, codes)
        if self.kernel == "linear":
            return targets
        gamma = self._width(X)
        _, first, which = np.unique(X, axis=0, return_index=True, return_inverse=True)
        return targets, gamma, ridge_solver(X, targets, gamma), first[which.ravel()]

    def _finish(self, X: np.ndarray, codes: np.ndarray, prepared: Any) -> None:
        ridge = self.regularization * len(X)
        if self.kernel == "linear":
            self.components_ = solve(X.T @ X + ridge * np.eye(X.shape[1]), X.T @ prepared, assume_a="pos").T
        else:
            targets, self.gamma_, solver, first_copy = prepared
            self.X_fit_, self.dual_coef_ = X.copy(), solver.solve(ridge)
            # Equal rows embed equally. Where their classes differ, rounding must not choose the nearer one.
            self.embedding_ = (targets - ridge * self.dual_coef_)[first_copy]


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
