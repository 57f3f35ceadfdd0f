"""Large margin nearest neighbours, on a loss that never holds an n x n array."""

import warnings
from dataclasses import KW_ONLY, dataclass
from functools import partial

import numpy as np
from sklearn.exceptions import ConvergenceWarning

from smilebench.learners._shared.base import Count, LinearMap, NonNegative, Seed, Share, initial_map
from smilebench.learners._shared.lbfgs import minimize
from smilebench.learners._shared.neighbors import nearest_others
from smilebench.learners._shared.span import Span
from smilebench.learners.kernels.lmnn import Push


@dataclass(eq=False, repr=False)
class LMNN(LinearMap):
    """Pull each row's target neighbours close, and push other classes a unit margin beyond them.

    Weinberger and Saul, JMLR 2009. The objective and the start are metric-learn's; L-BFGS minimises it.

    Parameters
    ----------
    n_neighbors : int, default=3
        Targets per row, fixed by Euclidean distance. A row of a smaller class gets all the others of its class,
        so the only row of a class has none, and is merely pushed away by the rest.
    regularization : float, default=0.5
        The weight of the pull; the push has 1 - regularization.
    max_iter : int, default=1000
        The most L-BFGS iterations.
    n_components : int, default=None
        Rows of `components_`; None keeps every dimension.
    tol : float, default=1e-6
        Stop when an iteration lowers the objective by less than this share.
    random_state : int, RandomState instance or None, default=None
        Seeds the PCA start of a reducing map.

    Attributes
    ----------
    components_ : ndarray of shape (n_components, n_features)
        The map.
    objective_ : float
        The objective at `components_`.
    n_iter_ : int
        The L-BFGS iterations made.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from smilebench.learners import LMNN
    >>> X, y = load_iris(return_X_y=True)
    >>> LMNN(n_components=2).fit(X, y).transform(X).shape
    (150, 2)
    """

    n_neighbors: Count = 3
    _: KW_ONLY
    regularization: Share = 0.5
    max_iter: Count = 1000
    n_components: Count | None = None
    tol: NonNegative = 1e-6
    random_state: Seed = None

    _late_parameters = ("regularization", "max_iter", "tol")

    def _prepare(self, X: np.ndarray, codes: np.ndarray) -> tuple["Objective", Span]:
        span = Span(X, initial_map(X, codes, self._output_size(self.n_components), self.random_state))
        return Objective(X, codes, self.n_neighbors, span), span

    def _finish(self, X: np.ndarray, codes: np.ndarray, prepared: tuple["Objective", Span]) -> None:
        objective, span = prepared
        objective.start_at(span.start)
        with_weight = partial(objective, regularization=self.regularization)
        result = minimize(with_weight, span.start.ravel(), self.max_iter, self.tol)
        if result.n_iter >= self.max_iter:
            warnings.warn(f"LMNN had not converged at max_iter={self.max_iter}.", ConvergenceWarning, stacklevel=3)
        self.components_ = span.restore_map(result.point.reshape(span.start.shape))
        self.objective_, self.n_iter_ = result.value, result.n_iter


class Objective:
    """reg Σ_ij D_ij + (1 - reg) Σ_ijl max(0, 1 + D_ij - D_il), over targets j and other-class rows l."""

    def __init__(self, X: np.ndarray, codes: np.ndarray, n_neighbors: int, span: Span | None = None) -> None:
        order = np.argsort(codes, kind="stable")
        X, codes = X[order], codes[order]
        targets = choose_targets(X, codes, n_neighbors)
        X = span.reduce(X) if span else X  # only now, since its rounding would decide between equally near targets
        self._target_scatter = np.zeros((X.shape[1], X.shape[1]))
        for column in targets.T:
            differences = X - X[column]
            self._target_scatter += differences.T @ differences
        self._push = Push(X - X.mean(axis=0), codes, targets)  # centred, so that products do not cancel
        self._start, self._push_at_start = np.empty((0, 0)), (0.0, np.empty((0, 0)))

    def start_at(self, start: np.ndarray) -> None:
        """Begin a fit. The push is dearest at the start, and there the same for every regularization."""
        self._push.pairs.forget()
        if not np.array_equal(start, self._start):
            self._start, self._push_at_start = start, self._push(start)

    def __call__(self, flat_map: np.ndarray, regularization: float) -> tuple[float, np.ndarray]:
        L = flat_map.reshape(-1, len(self._target_scatter))
        pull_gradient = 2 * L @ self._target_scatter
        pull = np.vdot(L, pull_gradient) / 2
        push, push_gradient = self._push_at_start if np.array_equal(L, self._start) else self._push(L)
        loss = regularization * pull + (1 - regularization) * push
        gradient = regularization * pull_gradient + (1 - regularization) * push_gradient
        return loss, gradient.ravel()


def choose_targets(X: np.ndarray, codes: np.ndarray, n_neighbors: int) -> np.ndarray:
    """Each row's nearest rows of its class, (n_samples, at most n_neighbors). Its own index stands for none."""
    width = min(n_neighbors, max(np.bincount(codes).max() - 1, 1))
    targets = np.repeat(np.arange(len(X)), width).reshape(len(X), width)
    for code in np.unique(codes):
        members = np.flatnonzero(codes == code)
        count = min(width, len(members) - 1)
        targets[members, :count] = members[nearest_others(X[members], count)]
    return targets


def push_plainly(L: np.ndarray, X: np.ndarray, codes: np.ndarray, targets: np.ndarray) -> tuple[float, np.ndarray]:
    """Σ_ijl max(0, 1 + D_ij - D_il) and its gradient in L. `Push` is its fast twin."""
    loss, scatter = 0.0, np.zeros((X.shape[1], X.shape[1]))
    for row in range(len(X)):
        to_others = X[row] - X[codes != codes[row]]
        distances = np.sum((to_others @ L.T) ** 2, axis=1)
        for target in targets[row, targets[row] != row]:
            to_target = X[row] - X[target]
            hinges = 1 + np.sum((L @ to_target) ** 2) - distances
            to_impostors = to_others[hinges > 0]
            loss += hinges[hinges > 0].sum()
            scatter += len(to_impostors) * np.outer(to_target, to_target) - to_impostors.T @ to_impostors
    return loss, 2 * L @ scatter
