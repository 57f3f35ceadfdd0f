"""Linear discriminant analysis, from the pooled covariance."""

from dataclasses import KW_ONLY, dataclass

import numpy as np
from scipy.linalg import eigh
from sklearn.covariance import shrunk_covariance

from smilebench.learners._shared.base import FLAT, Count, LinearMap, Share
from smilebench.learners._shared.centred import covariances


@dataclass(eq=False, repr=False)
class LDA(LinearMap):
    """Fisher's discriminants: the directions in which the total covariance most exceeds that within classes.

    It is the map of scikit-learn's `LinearDiscriminantAnalysis(solver="eigen")`, up to signs. That forms a covariance
    for each class; this pools the rows first, so its time does not grow with the number of classes.

    Parameters
    ----------
    shrinkage : float, default=0.5
        s in (1 - s) S + s (tr S / d) I, which replaces each covariance S.
    n_components : int, default=None
        The most rows of `components_`. There are always fewer than classes; None keeps as many as that allows.

    Attributes
    ----------
    components_ : ndarray of shape (n_components, n_features)
        The map, with the most telling direction first. It turns the shrunk covariance within classes to the identity.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from smilebench.learners import LDA
    >>> X, y = load_iris(return_X_y=True)
    >>> LDA().fit(X, y).transform(X).shape
    (150, 2)
    """

    shrinkage: Share = 0.5
    _: KW_ONLY
    n_components: Count | None = None

    _late_parameters = ("shrinkage", "n_components")

    def _prepare(self, X: np.ndarray, codes: np.ndarray) -> list[np.ndarray]:
        within, total = covariances(X, codes)
        if not np.trace(within) > FLAT**4 * np.trace(total):
            raise ValueError("LDA needs two different rows of one class, for the covariance within classes.")
        return [within, total]

    def _finish(self, X: np.ndarray, codes: np.ndarray, prepared: list[np.ndarray]) -> None:
        size = min(self._output_size(self.n_components), len(self.classes_) - 1)
        within, total = (shrunk_covariance(covariance, self.shrinkage) for covariance in prepared)
        try:
            _, directions = eigh(total - within, within)
        except np.linalg.LinAlgError as error:
            raise ValueError(
                f"LDA: shrinkage must be larger, since a covariance is singular, got {self.shrinkage!r}."
            ) from error
        self.components_ = directions.T[::-1][:size].copy()
