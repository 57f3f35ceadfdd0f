"""Neighbourhood components analysis, on a loss that never holds an n x n array."""

from dataclasses import KW_ONLY, dataclass

import numpy as np
from scipy.special import softmax
from sklearn.utils import gen_batches

from smilebench.learners._shared.base import Count, LinearMap, NonNegative, Positive, PositiveShare, Seed, initial_map
from smilebench.learners._shared.centred import class_whitening
from smilebench.learners._shared.lbfgs import minimize
from smilebench.learners._shared.span import Span
from smilebench.learners.kernels.nca import Objective
from smilebench.learners.kernels.tiles import precision_for

_WIDE = 150  # columns, from which BLAS is faster than the kernel
_MANY_ROWS = 500  # above which wide rows are held in float32
_ROWS_AT_ONCE = 256


@dataclass(eq=False, repr=False)
class NCA(LinearMap):
    """Maximise the expected number of rows that a stochastic nearest neighbour classes right.

    Goldberger, Roweis, Hinton and Salakhutdinov, NeurIPS 2004. The objective, the start, the optimiser
    (L-BFGS) and the defaults are metric-learn's. `init_scale` and `init_shrinkage` are our extensions.

    Parameters
    ----------
    n_components : int, default=None
        Rows of `components_`; None keeps every dimension.
    init_scale : float, default=1.0
        Multiplies the starting map. The larger it is, the fewer neighbours a row has at first; on rows of unit
        length the default makes all rows nearly equal neighbours.
    init_shrinkage : float, default=1.0
        Below 1, the map starts from and is learned on rows that are whitened by (1 - s) W + s (tr W / d) I, where W
        is the covariance within classes. They keep their total variance, and 1 leaves them as they are.
    max_iter : int, default=100
        The most L-BFGS iterations. Nothing else regularises, so reaching it is normal.
    tol : float, default=None
        SciPy's tolerance for L-BFGS; None is its default.
    random_state : int, RandomState instance or None, default=None
        Seeds the PCA start of a reducing map.

    Attributes
    ----------
    components_ : ndarray of shape (n_components, n_features)
        The map.
    n_iter_ : int
        The L-BFGS iterations made.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from smilebench.learners import NCA
    >>> X, y = load_iris(return_X_y=True)
    >>> NCA(n_components=2).fit(X, y).transform(X).shape
    (150, 2)
    """

    n_components: Count | None = None
    _: KW_ONLY
    init_scale: Positive = 1.0
    init_shrinkage: PositiveShare = 1.0
    max_iter: Count = 100
    tol: NonNegative | None = None
    random_state: Seed = None

    def _finish(self, X: np.ndarray, codes: np.ndarray, prepared: None) -> None:
        if self.init_shrinkage == 1:
            self.components_, self.n_iter_ = self._descend(X, codes)
        else:
            whitening = class_whitening(X, codes, self.init_shrinkage)
            L, self.n_iter_ = self._descend(X @ whitening.T, codes)
            self.components_ = L @ whitening

    def _descend(self, X: np.ndarray, codes: np.ndarray) -> tuple[np.ndarray, int]:
        start = self.init_scale * initial_map(X, codes, self._output_size(self.n_components), self.random_state)
        span = Span(X, start)
        objective = (WideObjective if span.start.shape[1] >= _WIDE else Objective)(span.reduce(X), codes)
        tolerances = () if self.tol is None else (self.tol, self.tol)
        result = minimize(objective, span.start.ravel(), self.max_iter, *tolerances)
        return span.restore_map(result.point.reshape(span.start.shape)), result.n_iter


class WideObjective:
    """`objective_plainly` as a function of the flattened map, by matrix products on blocks of rows."""

    def __init__(self, X: np.ndarray, codes: np.ndarray) -> None:
        order = np.argsort(codes, kind="stable")  # so that a block's own classes lie in a few columns
        centred, self._codes = X[order] - X.mean(axis=0), codes[order]
        self._X = centred.astype(precision_for(centred, is_large=len(X) > _MANY_ROWS))

    def __call__(self, flat_map: np.ndarray) -> tuple[float, np.ndarray]:
        X, codes, L = self._X, self._codes, flat_map.reshape(-1, self._X.shape[1])
        Z = X @ L.T.astype(X.dtype)
        others = np.column_stack([2 * Z, -np.einsum("ij,ij->i", Z, Z)])
        right, received, sums = 0.0, np.zeros(len(X), X.dtype), np.empty_like(X)
        for block in gen_batches(len(X), _ROWS_AT_ONCE):
            tile = np.insert(Z[block], len(L), 1, axis=1) @ others.T  # -D_ij, up to a constant per i
            np.fill_diagonal(tile[:, block], -np.inf)
            tile -= tile.max(axis=1, keepdims=True)
            np.exp(np.maximum(tile, -50, out=tile), out=tile)  # subnormal numbers would slow all that follows
            totals = tile.sum(axis=1, keepdims=True)
            near = slice(*np.searchsorted(codes, [codes[block.start], codes[block.stop - 1] + 1]))
            own = tile[:, near] * (codes[block, None] == codes[near]) / totals
            tile *= -own.sum(axis=1, keepdims=True) / totals
            tile[:, near] += own  # now w_ij = p_ij ([same class] - p_i)
            right, received, sums[block] = right + own.sum(dtype=float), received + tile.sum(axis=0), tile @ X
        cross = X.T @ (sums - received[:, None] / 2 * X)
        return -right, -2 * (L @ (cross + cross.T)).ravel()


def objective_plainly(L: np.ndarray, X: np.ndarray, codes: np.ndarray) -> tuple[float, np.ndarray]:
    """-Σ_i p_i and its gradient in L. `Objective` and `WideObjective` are its fast twins.

    p_i sums p_ij = softmax_j(-|L x_i - L x_j|²) over the other rows of i's class.
    """
    loss, scatter = 0.0, np.zeros((X.shape[1], X.shape[1]))
    for row in range(len(X)):
        others = np.arange(len(X)) != row
        differences, same_class = X[row] - X[others], codes[others] == codes[row]
        chances = softmax(-np.sum((differences @ L.T) ** 2, axis=1))
        right = chances[same_class].sum()
        weights = chances * (same_class - right)
        loss -= right
        scatter += (weights * differences.T) @ differences
    return loss, 2 * L @ scatter
