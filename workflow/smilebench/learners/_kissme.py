"""KISSME: a metric in closed form, from two covariances."""

from dataclasses import KW_ONLY, dataclass

import numpy as np

from smilebench.learners._shared.base import FLAT, Count, Share, leading_part
from smilebench.learners._shared.centred import CentredMap, covariances

Spectrum = tuple[np.ndarray, np.ndarray]  # eigenvalues ascending, and the eigenvectors as columns


@dataclass(eq=False, repr=False)
class KISSME(CentredMap):
    """The metric W⁻¹ - T⁻¹ of the covariances within classes and in total, without its negative eigenvalues.

    Köstinger, Hirzer, Wohlhart, Roth and Bischof, CVPR 2012. They sample same-class and other-class pairs; W and T
    stand for all pairs here, and are shrunk.

    Parameters
    ----------
    shrinkage : float, default=0.5
        s in (1 - s) S + s (tr S / d) I, which replaces each covariance S.
    n_components : int, default=None
        Keep this many principal components of the mapped training rows; None keeps the whole metric.

    Attributes
    ----------
    components_ : ndarray of shape (n_components, n_features)
        The map; the metric is `components_.T @ components_`.
    mean_ : ndarray of shape (n_features,)
        The training mean, which `transform` subtracts.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from smilebench.learners import KISSME
    >>> X, y = load_iris(return_X_y=True)
    >>> KISSME(n_components=2).fit(X, y).transform(X).shape
    (150, 2)
    """

    shrinkage: Share = 0.5
    _: KW_ONLY
    n_components: Count | None = None

    _late_parameters = ("shrinkage", "n_components")

    def _prepare(self, X: np.ndarray, codes: np.ndarray) -> list[Spectrum]:
        """Shrinking leaves the eigenvectors, so a grid shares them."""
        return [np.linalg.eigh(covariance) for covariance in covariances(X, codes)]

    def _finish(self, X: np.ndarray, codes: np.ndarray, prepared: list[Spectrum]) -> None:
        within, total = prepared
        if not within[0][-1] > FLAT**4 * total[0][-1]:
            raise ValueError("KISSME needs two different rows of one class, for the covariance within classes.")
        values, vectors = np.linalg.eigh(self._inverse(within) - self._inverse(total))
        self.components_ = leading_part((vectors * np.sqrt(values.clip(0))).T[::-1].copy(), X, self.n_components)
        self.mean_ = X.mean(axis=0)

    def _inverse(self, spectrum: Spectrum) -> np.ndarray:
        values, vectors = spectrum
        shrunk = (1 - self.shrinkage) * values + self.shrinkage * values.mean()
        self._require("shrinkage", shrunk[0] > FLAT**2 * shrunk[-1], "larger, since a covariance is singular")
        roots = vectors / np.sqrt(shrunk)
        return roots @ roots.T
