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


def class_whitening(X: np.ndarray, codes: np.ndarray, shrinkage: float) -> np.ndarray:
    """The inverse root of the shrunk covariance within classes, scaled to keep the rows' total variance."""
    within, centred = within_classes(X, codes), X - X.mean(axis=0)
    if not within.any():
        return np.eye(X.shape[1])
    values, vectors = np.linalg.eigh(within.T @ within)
    shrunk = (1 - shrinkage) * values.clip(0) + shrinkage * values.mean()
    root = (vectors / np.sqrt(shrunk)) @ vectors.T
    return root * (np.linalg.norm(centred) / np.linalg.norm(centred @ root))
