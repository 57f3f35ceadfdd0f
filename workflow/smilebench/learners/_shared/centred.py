"""What the learners for embeddings share: rows less the mean of all, or of their class."""

import numpy as np
from numpy.typing import ArrayLike

from smilebench.learners._shared.base import LinearMap


class CentredMap(LinearMap):
    """The map applies to rows less `mean_`. Euclidean distance does not notice that, but the cosine does."""

    mean_: np.ndarray

    def transform(self, X: ArrayLike) -> np.ndarray:
        """`(X - mean_) @ components_.T`, of shape (n_samples, n_components)."""
        return (self._check_rows(X) - self.mean_) @ self.components_.T


def within_classes(X: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """Each row less its class's mean."""
    sums = np.zeros((codes.max() + 1, X.shape[1]))
    np.add.at(sums, codes, X)
    return X - (sums / np.bincount(codes)[:, None])[codes]


def covariances(X: np.ndarray, codes: np.ndarray) -> list[np.ndarray]:
    """The covariance within classes, pooled over them, and the total one."""
    return [rows.T @ rows / len(X) for rows in (within_classes(X, codes), X - X.mean(axis=0))]
