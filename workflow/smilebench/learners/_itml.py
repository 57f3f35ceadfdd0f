"""Information-theoretic metric learning, with metric-learn's pairs, bounds and result."""

import warnings
from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass
from typing import Annotated, Literal

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist, pdist
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import check_random_state

from smilebench.learners._shared.base import Count, LinearMap, NonNegative, PositiveOrInfinite, Seed, leading_part
from smilebench.learners.kernels.itml import Constraints, project

_DRAWS = 10  # rounds of drawing, to make up for pairs that came twice
_PERCENTILES = np.array([5, 95])
_SMALLEST_BOUND = 1e-9
_ORDERS = 16  # random ones, which the sweeps take in turn
_BLOCK = 2**20  # distances held at once
_BIN_SHIFT = 42  # leaves a float's exponent and ten more bits, so that a bin is at most 0.1% wide

_PRIORS = ("identity", "covariance")
Prior = Annotated[ArrayLike, lambda value: not isinstance(value, str) or value in _PRIORS, "'identity' or 'covariance'"]


@dataclass(eq=False, repr=False)
class ITML(LinearMap):
    """Stay near a prior metric, in LogDet divergence, while random pairs keep bounds on their distances.

    Davis, Kulis, Jain, Sra and Dhillon, ICML 2007. For the same `random_state` the pairs, the bounds and the
    metric are those of metric-learn's `ITML_Supervised`, except that pairs of identical rows are left out.

    Parameters
    ----------
    gamma : float, default=1.0
        The cost of breaking a bound. `np.inf` makes the bounds hard.
    max_iter : int, default=1000
        The most sweeps over the pairs.
    tol : float, default=1e-3
        Stop when a sweep changes the dual variables by less than this share.
    n_constraints : int, default=None
        Pairs to draw within classes, and again across classes. None is 20 c² for c classes.
    prior : {"identity", "covariance"} or array of shape (n_features, n_features), default="identity"
        The metric to start from and stay near, which must be positive definite.
        "covariance" is the inverse covariance of the paired rows.
    selection : {"cyclic", "random"}, default="cyclic"
        The order of the pairs in a sweep. "cyclic" is metric-learn's. "random" is our extension: it heads for the
        same optimum, and with many pairs needs far fewer sweeps.
    n_components : int, default=None
        Keep this many principal components of the mapped training rows; None keeps the whole metric.
    random_state : int, RandomState instance or None, default=None
        Seeds the pairs, on which the result depends strongly, and their order.

    Attributes
    ----------
    components_ : ndarray of shape (n_components, n_features)
        The map; the metric is `components_.T @ components_`.
    bounds_ : ndarray of shape (2,)
        The upper bound on squared distances within a class, and the lower bound across classes. As in
        metric-learn, they are the 5th and 95th percentiles of the unsquared distances between the paired rows.
    n_iter_ : int
        The sweeps made. metric-learn reports one fewer.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from smilebench.learners import ITML
    >>> X, y = load_iris(return_X_y=True)
    >>> ITML(random_state=0).fit(X, y).transform(X).shape
    (150, 4)
    """

    gamma: PositiveOrInfinite = 1.0
    _: KW_ONLY
    max_iter: Count = 1000
    tol: NonNegative = 1e-3
    n_constraints: Count | None = None
    prior: Prior = "identity"
    selection: Literal["cyclic", "random"] = "cyclic"
    n_components: Count | None = None
    random_state: Seed = None

    _late_parameters = ("gamma", "max_iter", "tol", "n_components")

    def _prepare(self, X: np.ndarray, codes: np.ndarray) -> tuple[Constraints, np.ndarray]:
        count = self.n_constraints or 20 * len(self.classes_) ** 2
        random = check_random_state(self.random_state)
        within = draw_pairs(codes, count, random, same_class=True)
        across = draw_pairs(codes, count, random, same_class=False)
        pairs = np.vstack([within, across])
        signs = np.repeat([1.0, -1.0], [len(within), len(across)])
        differences = X[pairs[:, 0]] - X[pairs[:, 1]]
        apart = differences.any(axis=1)  # a projection divides by the pair's distance
        if not apart.any():
            raise ValueError("ITML needs rows that differ, but every pair that it drew is of identical rows.")
        rows = _distinct(X[np.unique(pairs[apart])])
        bounds = distance_percentiles(rows, _PERCENTILES)
        bounds[bounds == 0] = _SMALLEST_BOUND
        pair_bounds = np.where(signs > 0, bounds[0], bounds[1])
        prior, orders = self._prior_metric(rows), self._orders(apart.sum(), random)
        return Constraints(differences[apart], signs[apart], pair_bounds[apart], prior, orders), bounds

    def _orders(self, n_pairs: int, random: np.random.RandomState) -> np.ndarray:
        if self.selection == "cyclic":
            return np.arange(n_pairs)[None]
        return np.array([random.permutation(n_pairs) for _ in range(_ORDERS)])

    def _prior_metric(self, rows: np.ndarray) -> np.ndarray:
        size = rows.shape[1]
        if not isinstance(self.prior, str):
            prior = np.asarray(self.prior, dtype=np.float64)
            fits = prior.shape == (size, size) and _is_positive_definite(prior)
            self._require("prior", fits, f"a symmetric, positive definite matrix of shape ({size}, {size})")
            return prior
        if self.prior == "identity":
            return np.eye(size)
        covariance = np.atleast_2d(np.cov(rows, rowvar=False))
        if not _is_positive_definite(covariance):
            raise ValueError("ITML: prior='covariance' needs columns that are neither constant nor dependent.")
        return np.linalg.inv(covariance)

    def _finish(self, X: np.ndarray, codes: np.ndarray, prepared: tuple[Constraints, np.ndarray]) -> None:
        constraints, bounds = prepared
        metric, sweeps, converged = project(constraints, float(self.gamma), int(self.max_iter), float(self.tol))
        if not np.isfinite(metric).all():
            raise ValueError("ITML's metric overflowed; standardise the features.")
        if not converged:
            warnings.warn(f"ITML had not converged at max_iter={self.max_iter}.", ConvergenceWarning, stacklevel=3)
        self.components_ = leading_part(self._map_of(metric), X, self.n_components)
        self.bounds_ = bounds.copy()
        self.n_iter_ = sweeps

    def _map_of(self, metric: np.ndarray) -> np.ndarray:
        """L with LᵀL = metric."""
        try:
            return np.linalg.cholesky(metric).T
        except np.linalg.LinAlgError:  # tight bounds can shrink a direction to rounding error
            values, vectors = np.linalg.eigh(metric)
            return (vectors * np.sqrt(np.maximum(values, 0))).T


def project_plainly(constraints: Constraints, gamma: float, max_iter: int, tol: float) -> tuple[np.ndarray, int, bool]:
    """The paper's Algorithm 1: project on one pair's bound after another. `project` is its fast twin.

    Returns the metric, the number of sweeps, and whether they converged.
    """
    differences, signs, bounds, prior, orders = constraints
    metric, inverse_bounds, duals = prior.copy(), 1 / bounds, np.zeros(len(signs))
    damping = 1 / (1 + 1 / gamma)
    for sweep in range(max_iter):
        previous = duals.copy()
        for pair in orders[sweep % len(orders)]:
            difference, sign = differences[pair], signs[pair]
            image = metric @ difference
            distance = difference @ image
            step = min(duals[pair], sign * damping * (1 / distance - inverse_bounds[pair]))
            duals[pair] -= step
            inverse_bounds[pair] += sign * step / gamma
            metric += sign * step / (1 - sign * step * distance) * np.outer(image, image)
        norms = np.linalg.norm(duals) + np.linalg.norm(previous)
        if norms == 0 or np.abs(duals - previous).sum() < tol * norms:
            return metric, sweep + 1, True
    return metric, max_iter, False


def draw_pairs(codes: np.ndarray, count: int, random: np.random.RandomState, *, same_class: bool) -> np.ndarray:
    """Up to `count` different pairs (pairs, 2): a random row, and a random partner within or outside its class."""
    pairs: set[tuple[int, int]] = set()  # the result depends on the pairs' order, and metric-learn's is a set's
    sizes = np.bincount(codes)
    partner_counts = sizes - 1 if same_class else len(codes) - sizes
    for _ in range(_DRAWS):
        if len(pairs) == count:
            break
        rows = random.randint(len(codes), size=count - len(pairs))
        rows = rows[partner_counts[codes[rows]] > 0]
        row_codes = codes[rows]
        places = random.randint(partner_counts[row_codes])
        partners = np.empty_like(rows)
        for code in set(row_codes.tolist()):
            drawn = row_codes == code
            pool, place = np.flatnonzero((codes == code) == same_class), places[drawn]
            if same_class:
                place += pool[place] >= rows[drawn]  # step over the row itself
            partners[drawn] = pool[place]
        pairs.update(zip(rows.tolist(), partners.tolist(), strict=True))
    return np.array(list(pairs), dtype=np.int64).reshape(-1, 2)


def distance_percentiles(rows: np.ndarray, percentiles: np.ndarray) -> np.ndarray:
    """The percentiles of the whole table of distances between the rows, diagonal included, without holding it."""
    n = len(rows)
    positions = percentiles / 100 * (n * n - 1)
    places = np.array([np.floor(positions), np.ceil(positions)], dtype=np.int64)
    ranks = (places - n) // 2  # sorted, the table is its diagonal's n zeros and then every pair twice
    squares = np.where(ranks < 0, 0.0, _ranked_squares(rows, np.maximum(ranks, 0)))
    below, above = np.sqrt(squares)
    return below + (above - below) * (positions - places[0])


def _ranked_squares(rows: np.ndarray, ranks: np.ndarray) -> np.ndarray:
    """The squared distances of the pairs of rows, at the given places of their ascending order."""
    if len(rows) ** 2 <= 2 * _BLOCK:
        return np.sort(pdist(rows, "sqeuclidean"))[ranks]
    # A first pass counts the distances by bin, and a second keeps those in the bins where the ranks fall.
    counts = np.zeros(2 ** (63 - _BIN_SHIFT), dtype=np.int64)
    for squares in _blocks_of_squares(rows):
        found = np.bincount(_bins(squares))
        counts[: len(found)] += found
    bins = np.searchsorted(np.cumsum(counts), ranks, side="right")
    wanted = np.zeros(len(counts), dtype=bool)
    wanted[bins] = True
    # As values and their repeats, since with discrete features one value can be a large share of all.
    kept = [np.unique(squares[wanted[_bins(squares)]], return_counts=True) for squares in _blocks_of_squares(rows)]
    values, repeats = map(np.concatenate, zip(*kept, strict=True))
    order = values.argsort()
    dropped_below = np.cumsum(counts * ~wanted)[bins]
    return values[order][np.searchsorted(np.cumsum(repeats[order]), ranks - dropped_below, side="right")]


def _blocks_of_squares(rows: np.ndarray) -> Iterator[np.ndarray]:
    step = max(_BLOCK // len(rows), 1)
    for start in range(0, len(rows), step):
        block = rows[start : start + step]
        yield pdist(block, "sqeuclidean")
        yield cdist(block, rows[:start], "sqeuclidean").ravel()


def _bins(squares: np.ndarray) -> np.ndarray:
    return squares.view(np.int64) >> _BIN_SHIFT  # floats of one sign sort as their bits do


def _distinct(rows: np.ndarray) -> np.ndarray:
    """Many times quicker than `np.unique(rows, axis=0)`."""
    by_bytes = {row.tobytes(): row for row in rows + 0.0}  # adding 0 turns -0.0 into 0.0
    return np.array(list(by_bytes.values()))


def _is_positive_definite(matrix: np.ndarray) -> bool:
    if not (np.isfinite(matrix).all() and np.allclose(matrix, matrix.T)):
        return False
    values = np.linalg.eigvalsh(matrix)
    return values[0] > len(matrix) * np.finfo(np.float64).eps * values[-1]
