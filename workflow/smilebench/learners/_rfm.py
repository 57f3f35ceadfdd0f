"""The recursive feature machine: kernel ridge regression that learns its kernel's metric from its own gradients."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import cho_factor, cho_solve
from sklearn.base import ClassifierMixin
from sklearn.utils import gen_batches

from smilebench.learners._shared.base import CountOrZero, LinearMap, Positive, decision_values, exp_above_underflow

_ROUNDING = 1e-12  # of a row's squared length: a squared distance below it is that of equal rows
_ROWS_AT_ONCE = 512  # in predicting
_COLUMNS_AT_ONCE = 1024  # of the gradients, which have classes x features


@dataclass(eq=False, repr=False)
class RFM(ClassifierMixin, LinearMap):
    """Ridge regression onto one-hot labels, with a Laplace kernel whose metric is learned.

    Radhakrishnan, Beaglehole, Pandit and Belkin, Science 383 (2024). The kernel is exp(-|L a - L b| / bandwidth).
    The metric LᵀL starts as the identity. An update replaces it by the mean outer product of the class scores'
    gradients at the training rows, and solves the regression again. Time is cubic in the rows, and memory quadratic.

    Parameters
    ----------
    n_updates : int, default=2
        Updates of the metric. With 0 it is plain kernel ridge regression.
    regularization : float, default=0.01
        The ridge λ, which is added to the kernel matrix's diagonal.
    bandwidth : float, default=10.0
        The kernel's width. The default is the authors', for standardised rows or rows of unit length.

    Attributes
    ----------
    components_ : ndarray of shape (n_features, n_features)
        The map L. After an update its rows are the metric's eigenvectors, each times the root of its eigenvalue,
        the largest first.
    dual_coef_ : ndarray of shape (n_samples, n_classes)
        The regression's weights on the training rows.
    X_fit_ : ndarray of shape (n_samples, n_features)
        The training rows.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from smilebench.learners import RFM
    >>> X, y = load_iris(return_X_y=True)
    >>> model = RFM().fit(X, y)
    >>> model.components_.shape, model.predict(X[::50]).tolist()
    ((4, 4), [0, 1, 2])
    """

    n_updates: CountOrZero = 2
    _: KW_ONLY
    regularization: Positive = 0.01
    bandwidth: Positive = 10.0

    _late_parameters = ("n_updates",)

    def fit_grid(self, X: ArrayLike, y: ArrayLike, candidates: Sequence[Mapping[str, Any]]) -> Iterator[Self]:
        """Yield a fitted copy for each mapping. Those that differ only in `n_updates` share them, in any order."""
        order = sorted(range(len(candidates)), key=lambda place: self._early_parameters(candidates[place]))
        models = dict(zip(order, super().fit_grid(X, y, [candidates[place] for place in order]), strict=True))
        return (models[place] for place in range(len(candidates)))

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        """Class scores (n_samples, n_classes), or their difference for two classes. Not probabilities."""
        return decision_values(self._class_scores(X))

    def predict(self, X: ArrayLike) -> np.ndarray:
        """The class with the highest score."""
        codes = self._class_scores(X).argmax(axis=1)
        return self.classes_[codes]

    def _class_scores(self, X: ArrayLike) -> np.ndarray:
        rows, centre = self._check_rows(X), self.X_fit_.mean(axis=0)
        fitted = (self.X_fit_ - centre) @ self.components_.T
        scores = np.empty((len(rows), len(self.classes_)))
        for batch in gen_batches(len(rows), _ROWS_AT_ONCE):
            distances = _distances((rows[batch] - centre) @ self.components_.T, fitted)
            scores[batch] = exp_above_underflow(distances / -self.bandwidth) @ self.dual_coef_
        return scores

    def _prepare(self, X: np.ndarray, codes: np.ndarray) -> "_Stages":
        return _Stages(X, np.eye(len(self.classes_))[codes], self.regularization, self.bandwidth)

    def _finish(self, X: np.ndarray, codes: np.ndarray, stages: "_Stages") -> None:
        stage = stages.after(self.n_updates)
        self.components_, self.dual_coef_, self.X_fit_ = stage.L.copy(), stage.A.copy(), X.copy()


class _Stage(NamedTuple):
    """A map, and the regression under it."""

    L: np.ndarray  # (n_features, n_features)
    A: np.ndarray  # (n_samples, n_classes)


class _Stages:
    """The fits after 0, 1, 2, ... updates, each made once and only when it is asked for."""

    def __init__(self, X: np.ndarray, Y: np.ndarray, ridge: float, bandwidth: float) -> None:
        self._made: list[_Stage] = []
        self._coming = _alternate(X - X.mean(axis=0), Y, ridge, bandwidth)  # centred, so that products do not cancel

    def after(self, n_updates: int) -> _Stage:
        while len(self._made) <= n_updates:
            self._made.append(next(self._coming))
        return self._made[n_updates]


def _alternate(X: np.ndarray, Y: np.ndarray, ridge: float, bandwidth: float) -> Iterator[_Stage]:
    """Solve the regression and update the metric by turns, without end."""
    L = np.eye(X.shape[1])
    while True:
        Z = X @ L.T
        A, slopes = _regress(Z, Y, ridge, bandwidth)
        yield _Stage(L, A)
        metric = L.T @ _mean_outer_product(Z, A, slopes) @ L / bandwidth**2
        del slopes  # n x n, and the next regression needs two more
        values, vectors = np.linalg.eigh(metric)
        L = (vectors * np.sqrt(values.clip(0))).T[::-1]


def _regress(Z: np.ndarray, Y: np.ndarray, ridge: float, bandwidth: float) -> tuple[np.ndarray, np.ndarray]:
    """A = (K + λ I)⁻¹ Y, and the slopes K_ij / d_ij, which are 0 between equal rows."""
    distances = _distances(Z, Z)
    K = distances / -bandwidth
    np.exp(K, out=K)
    slopes = np.divide(K, distances, out=distances, where=distances > 0)
    np.fill_diagonal(K, 1 + ridge)
    try:
        factor = cho_factor(K.T, lower=True, overwrite_a=True, check_finite=False)  # in LAPACK's order, so not copied
    except np.linalg.LinAlgError as error:
        raise ValueError(f"RFM's kernel matrix is singular at regularization={ridge}; raise it.") from error
    return cho_solve(factor, Y, check_finite=False), slopes


def _mean_outer_product(Z: np.ndarray, A: np.ndarray, slopes: np.ndarray) -> np.ndarray:
    """The mean over rows j of Σ_c g gᵀ, where g = Σ_i slopes_ji A_ic (z_i - z_j)."""
    n, d = Z.shape
    total, sums = np.zeros((d, d)), slopes @ A
    for classes in gen_batches(A.shape[1], max(_COLUMNS_AT_ONCE // d, 1)):
        weighted = A[:, classes, None] * Z[:, None]  # (n, classes, d)
        gradients = (slopes @ weighted.reshape(n, -1)).reshape(weighted.shape) - sums[:, classes, None] * Z[:, None]
        total += gradients.reshape(-1, d).T @ gradients.reshape(-1, d)
    return total / n


def _distances(queries: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """Euclidean distances (queries, rows) from one matrix product, and exactly 0 between equal rows."""
    query_norms, row_norms = (np.einsum("ij,ij->i", part, part) for part in (queries, rows))
    if not np.isfinite(4 * max(query_norms.max(), row_norms.max())):
        raise ValueError("RFM's distances overflow; standardise the features.")
    squares = -2 * queries @ rows.T
    squares += query_norms[:, None]
    squares += row_norms
    squares[squares < _ROUNDING * query_norms[:, None]] = 0
    return np.sqrt(squares, out=squares)
