"""Distance metric learning by maximising the Jeffrey divergence."""

from dataclasses import KW_ONLY, dataclass

import numpy as np
from scipy.linalg import eigh

from smilebench.learners._shared.base import Count, LinearMap, Seed, shuffled_classes
from smilebench.learners._shared.neighbors import nearest_others, nearest_rows, vote
from smilebench.learners.kernels.dmlmj import search_by_prefix

_HOLDOUT_SHARE = 0.3
_SMALL_DETERMINANT = 1e-10
_SHRINKAGE = 0.001
_ROWS_AT_ONCE = 256


@dataclass(eq=False, repr=False)
class DMLMJ(LinearMap):
    """Project so that differences to near same-class and to near other-class rows differ most in spread.

    Nguyen, Morell and De Baets, Pattern Recognition 64 (2017); the linear form, with the authors' defaults.

    Parameters
    ----------
    n_components : int, default=None
        Rows of `components_`; None chooses by the k-NN accuracy on a stratified 30% hold-out.
    n_same : int, default=5
        Neighbours per row in its own class.
    n_other : int, default=5
        Neighbours per row in the other classes.
    n_neighbors : int, default=5
        The k of the hold-out's k-NN.
    random_state : int, RandomState instance or None, default=None
        Seeds the hold-out.

    Attributes
    ----------
    components_ : ndarray of shape (n_components, n_features)
        The map, with the most telling direction first.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from smilebench.learners import DMLMJ
    >>> X, y = load_iris(return_X_y=True)
    >>> DMLMJ(n_components=2).fit(X, y).transform(X).shape
    (150, 2)
    """

    n_components: Count | None = None
    _: KW_ONLY
    n_same: Count = 5
    n_other: Count = 5
    n_neighbors: Count = 5
    random_state: Seed = None

    def _finish(self, X: np.ndarray, codes: np.ndarray, prepared: None) -> None:
        size = self._output_size(self.n_components)
        if self.n_components is None:
            correct = self._holdout_correct(X, codes, self._draw_holdout(codes))
            size -= int(correct[::-1].argmax())  # the largest among equals
        self.components_ = self._directions(X, codes)[:size]

    def _draw_holdout(self, codes: np.ndarray) -> np.ndarray:
        """A mask that leaves every class a row; scikit-learn's stratified split refuses a class of one."""
        held = np.zeros(len(codes), dtype=bool)
        for members in shuffled_classes(codes, self.random_state):
            held[members[: round(_HOLDOUT_SHARE * len(members))]] = True
        return held

    def _holdout_correct(self, X: np.ndarray, codes: np.ndarray, held: np.ndarray) -> np.ndarray:
        """Held-out rows classed right with the first 1, 2, ..., d directions."""
        Z = X @ self._directions(X[~held], codes[~held]).T
        k = min(self.n_neighbors, int((~held).sum()))
        correct = np.zeros(X.shape[1], dtype=int)
        queries, labels, references, reference_codes = Z[held], codes[held], Z[~held], codes[~held]
        for first in range(0, len(queries), _ROWS_AT_ONCE):
            batch = slice(first, first + _ROWS_AT_ONCE)
            said = vote(reference_codes[search_by_prefix(queries[batch], references, k)]).reshape(-1, X.shape[1])
            correct += (said == labels[batch, None]).sum(axis=0)
        return correct

    def _directions(self, X: np.ndarray, codes: np.ndarray) -> np.ndarray:
        same, other = [], []
        for code in range(len(self.classes_)):
            rows, rest = X[codes == code], X[codes != code]
            same.append(rows[:, None] - rows[nearest_others(rows, min(self.n_same, len(rows) - 1))])
            other.append(rows[:, None] - rest[nearest_rows(rows, rest, min(self.n_other, len(rest)))])
        ratios, vectors = eigh(_covariance(other), _covariance(same))  # scaled so that vᵀ P v = 1
        ratios = np.maximum(ratios, np.finfo(float).tiny)
        return vectors.T[np.argsort(-(ratios + 1 / ratios), kind="stable")]


def _covariance(groups: list[np.ndarray]) -> np.ndarray:
    differences = np.vstack([group.reshape(-1, group.shape[2]) for group in groups])
    covariance = differences.T @ differences / max(len(differences), 1)
    # The authors' test depends on scale, and fires on healthy unit-length data. Their results need it so.
    # At a large scale it misses a singular matrix, hence the second test.
    small = np.linalg.slogdet(covariance).logabsdet < np.log(_SMALL_DETERMINANT)
    if small or np.linalg.matrix_rank(covariance, hermitian=True) < len(covariance):
        return (1 - _SHRINKAGE) * covariance + _SHRINKAGE * np.eye(len(covariance))
    return covariance
