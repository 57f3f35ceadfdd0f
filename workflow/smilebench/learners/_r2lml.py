"""Reduced-rank local distance metric learning."""

from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import ClassifierMixin
from sklearn.utils import check_random_state

from smilebench.learners._shared.base import Count, Learner, NonNegative, Positive, Seed, shuffled_classes
from smilebench.learners._shared.neighbors import nearest_rows, tally
from smilebench.learners.kernels.r2lml import descend
from smilebench.learners.kernels.r2lml_search import search

_WEIGHT_PASSES = 500
_WEIGHT_TOLERANCE = 1e-3
_OVERFLOW = "R2LML's maps overflowed; standardise the features, or lower learning_rate."


@dataclass(eq=False, repr=False)
class R2LML(ClassifierMixin, Learner):
    """k-NN under a mix of local metrics, with a weight on each metric for every training row.

    Huang, Li, Georgiopoulos and Anagnostopoulos, ECML/PKDD 2013. The defaults are those of the authors' demo.
    There is no single linear map, and so no `transform`. Above 20 features the proximal step takes its singular
    vectors from up to n_features / 4 steps earlier, which is our extension.

    Parameters
    ----------
    n_metrics : int, default=5
        The number of local maps.
    regularization : float, default=1.0
        The weight of their nuclear norms.
    learning_rate : float, default=1e-5
        The size of a proximal step. Where that would diverge, a step that cannot is taken, which is our extension.
    n_steps : int, default=800
        The most proximal steps per map and round.
    n_rounds : int, default=4
        Alternations between the maps and the weights.
    n_neighbors : int, default=5
        The k of the vote.
    max_rows : int, default=1000
        Above this many rows, learn from a sample. The time of a step grows as n².
    sample_size : int, default=500
        The size of that stratified sample. Every row gets the weights of its nearest sampled row.
    random_state : int, RandomState instance or None, default=None
        Seeds the start and the sample.

    Attributes
    ----------
    maps_ : ndarray of shape (n_metrics, n_features, n_features)
        The local maps.
    weights_ : ndarray of shape (n_metrics, n_samples)
        Each training row's weights on the maps, which sum to 1.
    X_fit_ : ndarray of shape (n_samples, n_features)
        The training rows.
    codes_ : ndarray of shape (n_samples,)
        Each training row's index in `classes_`.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from smilebench.learners import R2LML
    >>> X, y = load_iris(return_X_y=True)
    >>> model = R2LML(n_metrics=2, random_state=0).fit(X, y)
    >>> model.maps_.shape, model.predict(X[::50]).tolist()
    ((2, 4, 4), [0, 1, 2])
    """

    n_metrics: Count = 5
    _: KW_ONLY
    regularization: NonNegative = 1.0
    learning_rate: Positive = 1e-5
    n_steps: Count = 800
    n_rounds: Count = 4
    n_neighbors: Count = 5
    max_rows: Count = 1000
    sample_size: Count = 500
    random_state: Seed = None

    def kneighbors(self, X: ArrayLike, n_neighbors: int | None = None, return_distance: bool = True) -> Any:
        """Each row's least dissimilar training rows: (dissimilarities, indices), or the indices alone.

        A row takes the weights h of its Euclidean-nearest training row; its dissimilarity to training row i
        is Σ_k h_k g_ki |L_k (x - x_i)|².
        """
        rows, k = self._check_rows(X), n_neighbors or self.n_neighbors
        if k < 1:
            raise ValueError(f"R2LML: n_neighbors must be an integer of 1 or more, got {k!r}.")
        own_weights = self.weights_[:, nearest_rows(rows, self.X_fit_, 1)[:, 0]]
        smallest, nearest = search(rows, own_weights, self.X_fit_, self.weights_, self.maps_, k)
        return (smallest, nearest) if return_distance else nearest

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        """Each class's share of the `n_neighbors` votes, (n_samples, n_classes)."""
        nearest = self.kneighbors(X, return_distance=False)
        return tally(self.codes_[nearest], len(self.classes_)) / self.n_neighbors

    def predict(self, X: ArrayLike) -> np.ndarray:
        """The majority class of each row's `n_neighbors` neighbours. The earlier class wins a tie."""
        codes = self.predict_proba(X).argmax(axis=1)
        return self.classes_[codes]

    def _finish(self, X: np.ndarray, codes: np.ndarray, prepared: None) -> None:
        random = check_random_state(self.random_state)
        sampled = len(X) > self.max_rows
        used = self._sample(codes, random) if sampled else np.arange(len(X))
        maps = random.uniform(size=(self.n_metrics, X.shape[1], X.shape[1]))
        free = random.uniform(size=(self.n_metrics - 1, len(used))) / max(self.n_metrics - 1, 1)
        maps, weights = self._alternate(X[used], codes[used], maps, np.vstack([free, 1 - free.sum(axis=0)]))
        self.maps_, self.X_fit_, self.codes_ = maps, X.copy(), codes
        self.weights_ = weights[:, nearest_rows(X, X[used], 1)[:, 0]] if sampled else weights

    def _alternate(
        self, X: np.ndarray, codes: np.ndarray, maps: np.ndarray, weights: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        for _ in range(self.n_rounds):
            maps = self._update_maps(X, codes, maps, weights)
            weights = update_weights(X, codes, maps, weights)
        return maps, weights

    def _sample(self, codes: np.ndarray, random: np.random.RandomState) -> np.ndarray:
        classes = shuffled_classes(codes, random)
        return np.concatenate([rows[: max(1, round(self.sample_size * len(rows) / len(codes)))] for rows in classes])

    def _update_maps(self, X: np.ndarray, codes: np.ndarray, maps: np.ndarray, weights: np.ndarray) -> np.ndarray:
        order = np.argsort(codes, kind="stable")
        X, weights = X[order] - X.mean(axis=0), weights[:, order]
        starts = np.concatenate([[0], np.cumsum(np.bincount(codes))])
        updated = []
        for L, g in zip(maps, weights, strict=True):
            attraction = np.zeros_like(L)  # Σ g_i g_j δ δᵀ over same-class pairs, without forming them
            for members, share in zip(np.split(X, starts[1:-1]), np.split(g, starts[1:-1]), strict=True):
                centre = share @ members
                attraction += 2 * (share.sum() * (members.T * share) @ members - np.outer(centre, centre))
            rate = self._stable_rate(attraction)
            updated.append(descend(X, starts, attraction, L, rate, rate * self.regularization, int(self.n_steps)))
        if not np.isfinite(updated).all():
            raise ValueError(_OVERFLOW)
        return np.array(updated)

    def _stable_rate(self, attraction: np.ndarray) -> float:
        """`learning_rate`, or 1 / curvature if at that rate each step would overshoot further than the last.

        The objective sums over pairs, so its curvature grows as n². The hinge is concave, and adds none.
        """
        if not np.isfinite(attraction).all():
            raise ValueError(_OVERFLOW)
        curvature = 2 * np.linalg.eigvalsh(attraction)[-1]
        last_momentum = (self.n_steps - 1) / (self.n_steps + 2)
        limit = 1 + 1 / (1 + 2 * last_momentum)  # 2 without momentum, and 4/3 with all of it
        return float(self.learning_rate if self.learning_rate * curvature <= limit else 1 / curvature)


def update_weights(X: np.ndarray, codes: np.ndarray, maps: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Step 2. A class's squared distances under map k are left @ rightᵀ, with d + 2 columns each."""
    factors = []
    for members in (np.flatnonzero(codes == code) for code in range(codes.max() + 1)):
        mapped = (X[members] - X[members].mean(axis=0)) @ maps.transpose(0, 2, 1)
        norms = (mapped**2).sum(axis=2, keepdims=True)
        left = np.concatenate([norms, np.ones_like(norms), mapped], axis=2)
        right = np.concatenate([np.ones_like(norms), norms, -2 * mapped], axis=2)
        factors.append((members, left, right.transpose(0, 2, 1)))
    largest = max(np.linalg.eigvals(right @ left).real.max() for _, left, right in factors)
    if largest <= 0:
        return weights
    previous = np.inf
    for _ in range(_WEIGHT_PASSES):
        pulled = np.empty_like(weights)
        for members, left, right in factors:
            pulled[:, members] = (left @ (right @ weights[:, members, None]))[..., 0]
        value = np.vdot(weights, pulled)
        if abs(value - previous) <= _WEIGHT_TOLERANCE:
            break
        # The authors' halving keeps the weights near uniform; without it they run to 0 and 1.
        weights, previous = project_on_simplex((weights - pulled / largest) / 2), value
    return weights


def project_on_simplex(columns: np.ndarray) -> np.ndarray:
    """The nearest point to each column that is non-negative and sums to 1."""
    excess = np.cumsum(-np.sort(-columns, axis=0), axis=0) - 1
    return np.maximum(columns - (excess / np.arange(1, len(columns) + 1)[:, None]).max(axis=0), 0)
