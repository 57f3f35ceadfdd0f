"""Reduced-rank local distance metric learning."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import ClassifierMixin
from sklearn.utils import check_random_state

from smilebench.learners._shared.base import Learner
from smilebench.learners._shared.neighbors import nearest_rows, vote
from smilebench.learners.kernels.r2lml import descend, search

_WEIGHT_PASSES = 500
_WEIGHT_TOLERANCE = 1e-3


class R2LML(ClassifierMixin, Learner):
    """k-NN under a mix of local metrics, with a weight on each metric for every training row.

    Huang, Li, Georgiopoulos and Anagnostopoulos, ECML/PKDD 2013. The defaults are those of the authors' demo.
    There is no single linear map, and so no `transform`.

    Parameters
    ----------
    n_metrics : the number of local maps.
    regularization : the weight of their nuclear norms.
    learning_rate, n_steps : the size and number of the proximal steps per map and round.
    n_rounds : alternations between the maps and the weights.
    n_neighbors : the k of the vote.
    max_rows, sample_size : above `max_rows` rows, learn from a stratified sample of `sample_size` and give
        every row the weights of its nearest sampled row. The gradient grows as n², so the fixed step diverges.
    random_state : seeds the start and the sample.

    Attributes
    ----------
    maps_ : (n_metrics, n_features, n_features).
    weights_ : (n_metrics, n_samples); each column sums to 1.
    X_fit_, codes_ : the training rows, and their indices into `classes_`.
    """

    def __init__(
        self,
        n_metrics: int = 5,
        *,
        regularization: float = 1.0,
        learning_rate: float = 1e-5,
        n_steps: int = 800,
        n_rounds: int = 4,
        n_neighbors: int = 5,
        max_rows: int = 1000,
        sample_size: int = 500,
        random_state: Any = None,
    ) -> None:
        self.n_metrics = n_metrics
        self.regularization = regularization
        self.learning_rate = learning_rate
        self.n_steps = n_steps
        self.n_rounds = n_rounds
        self.n_neighbors = n_neighbors
        self.max_rows = max_rows
        self.sample_size = sample_size
        self.random_state = random_state

    def kneighbors(self, X: ArrayLike, n_neighbors: int | None = None, return_distance: bool = True) -> Any:
        """Each row's least dissimilar training rows: (dissimilarities, indices), or the indices alone.

        A row takes the weights h of its Euclidean-nearest training row; its dissimilarity to training row i
        is Σ_k h_k g_ki |L_k (x - x_i)|².
        """
        rows, k = self._check_rows(X), n_neighbors or self.n_neighbors
        if k < 1:
            raise ValueError(f"R2LML: n_neighbors must be an integer of 1 or more, got {k!r}.")
        if k > len(self.X_fit_):
            raise ValueError(f"{k} neighbours are wanted, but there are only {len(self.X_fit_)} training rows.")
        own_weights = self.weights_[:, nearest_rows(rows, self.X_fit_, 1)[:, 0]]
        smallest, nearest = search(rows, own_weights, self.X_fit_, self.weights_, self.maps_, k)
        if (nearest < 0).any():
            raise ValueError("Distances between rows are NaN or overflow.")
        return (smallest, nearest) if return_distance else nearest

    def predict(self, X: ArrayLike) -> np.ndarray:
        """The majority class of each row's `n_neighbors` neighbours."""
        nearest = self.kneighbors(X, return_distance=False)
        return self.classes_[vote(self.codes_[nearest])]

    def _check_parameters(self) -> None:
        self._require_counts("n_metrics", "n_steps", "n_rounds", "n_neighbors", "max_rows", "sample_size")
        self._require_number("regularization")
        self._require_number("learning_rate", positive=True)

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
        classes = (random.permutation(np.flatnonzero(codes == code)) for code in range(len(self.classes_)))
        return np.concatenate([rows[: max(1, round(self.sample_size * len(rows) / len(codes)))] for rows in classes])

    def _update_maps(self, X: np.ndarray, codes: np.ndarray, maps: np.ndarray, weights: np.ndarray) -> np.ndarray:
        order = np.argsort(codes, kind="stable")
        X, weights = X[order] - X.mean(axis=0), weights[:, order]
        starts = np.concatenate([[0], np.cumsum(np.bincount(codes))])
        rate, updated = float(self.learning_rate), []
        for L, g in zip(maps, weights, strict=True):
            attraction = np.zeros_like(L)  # Σ g_i g_j δ δᵀ over same-class pairs, without forming them
            for members, share in zip(np.split(X, starts[1:-1]), np.split(g, starts[1:-1]), strict=True):
                centre = share @ members
                attraction += 2 * (share.sum() * (members.T * share) @ members - np.outer(centre, centre))
            updated.append(descend(X, starts, attraction, L, rate, rate * self.regularization, int(self.n_steps)))
        if not np.isfinite(updated).all():
            raise ValueError(f"R2LML diverged at learning_rate={self.learning_rate}; lower it, or scale X.")
        return np.array(updated)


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
