"""Local Fisher discriminant analysis, as its paper defines it."""

from dataclasses import KW_ONLY, dataclass
from typing import Literal

import numpy as np
from scipy.linalg import eigh
from scipy.spatial.distance import cdist

from smilebench.learners._shared.base import FLAT, Count, LinearMap
from smilebench.learners._shared.directions import completed_map

DROPPED = "LFDA dropped the directions in which no near rows of a class differ."


@dataclass(eq=False, repr=False)
class LFDA(LinearMap):
    """Fisher's discriminant, in which only the near pairs of a class are drawn together.

    Sugiyama, JMLR 2007. metric-learn 0.7.0 departs from it in three ways. It takes the local scales from column k of
    the partly sorted distances, not row k, so they depend on the order of the rows. It adds the within-class scatter
    to the between-class one where it should subtract it, which raises each eigenvalue by 2. And it keeps k below the
    number of features.

    Parameters
    ----------
    n_components : int, default=None
        The most rows of `components_`; None keeps every direction in which classes, or near rows of one, differ.
    k : int, default=7
        A row's local scale is its distance to the k-th nearest row of its class, or to the farthest in a small class.
    embedding_type : {"weighted", "plain", "orthonormalized"}, default="weighted"
        "weighted" multiplies each generalised eigenvector by the root of its eigenvalue, as the paper does. "plain"
        leaves them, and "orthonormalized" keeps only their span, so that a map of full size is a rotation.

    Attributes
    ----------
    components_ : ndarray of shape (n_components, n_features)
        The map, with the largest eigenvalue first.
    """

    n_components: Count | None = None
    _: KW_ONLY
    k: Count = 7
    embedding_type: Literal["weighted", "plain", "orthonormalized"] = "weighted"

    def _finish(self, X: np.ndarray, codes: np.ndarray, prepared: None) -> None:
        size = self._output_size(self.n_components)
        between, within = local_scatters(X - X.mean(axis=0), codes, self.k)
        spreads, directions = eigh(within)
        basis = directions.T[spreads > FLAT**2 * spreads[-1]]
        if not len(basis):
            raise ValueError(f"LFDA has no local scatter: each row has k={self.k} copies, or a class of copies alone.")
        values, vectors = eigh(basis @ between @ basis.T, basis @ within @ basis.T)
        L = vectors.T[::-1]
        if self.embedding_type == "weighted":
            L = L * np.sqrt(np.maximum(values[::-1, None], 0))
        elif self.embedding_type == "orthonormalized":
            L = np.linalg.qr(L.T).Q.T
        self.components_ = completed_map(L, basis, X, codes, DROPPED)[:size]


def local_scatters(X: np.ndarray, codes: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    """The local scatter between classes and within them, of centred rows.

    Each is ½ Σ_ij W_ij (x_i - x_j)(x_i - x_j)ᵀ. For a pair of class c with affinity A_ij, W_ij is A_ij (1/n - 1/n_c)
    between and A_ij / n_c within. For a pair of two classes it is 1/n between and 0 within.
    """
    between, within = X.T @ X, np.zeros((X.shape[1], X.shape[1]))  # at first every pair weighs 1/n
    for code in np.unique(codes):
        rows = X[codes == code] - X[codes == code].mean(axis=0)
        affinities = _affinities(rows, min(k, len(rows) - 1))
        local = (rows.T * affinities.sum(axis=1)) @ rows - rows.T @ affinities @ rows
        between += local * (1 / len(X) - 1 / len(rows)) - len(rows) / len(X) * rows.T @ rows
        within += local / len(rows)
    return between, within


def _affinities(rows: np.ndarray, k: int) -> np.ndarray:
    """exp(-|x_i - x_j|² / (σ_i σ_j)), and 0 where a local scale σ is 0."""
    distances = cdist(rows, rows, "sqeuclidean")
    scales = np.sqrt(np.partition(distances, k, axis=1)[:, k])
    products = np.outer(scales, scales)
    return np.exp(-np.divide(distances, products, out=np.full_like(distances, np.inf), where=products > 0))
