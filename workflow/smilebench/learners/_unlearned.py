"""The control for learned maps, which never looks at the labels."""

from dataclasses import dataclass
from numbers import Integral
from typing import Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.decomposition import PCA


@dataclass(eq=False, repr=False)
class Unlearned(TransformerMixin, BaseEstimator):
    """The rows as they are or, at a smaller size, their principal components.

    Parameters
    ----------
    n_components : int, default=None
        The most columns of the result. There are no more components than training rows. None changes nothing.

    Attributes
    ----------
    pca_ : PCA or None
        None without `n_components`.
    """

    n_components: int | None = None

    def fit(self, X: np.ndarray, y: np.ndarray | None = None) -> Self:
        self.pca_ = None if self.n_components is None else _fitted_pca(X, self.n_components)
        return self

    def transform(self, X: np.ndarray) -> np.ndarray:
        return X if self.pca_ is None else self.pca_.transform(X)


def _fitted_pca(X: np.ndarray, size: int) -> PCA:
    n_rows, n_features = X.shape
    if not isinstance(size, Integral) or not 1 <= size <= n_features:
        raise ValueError(f"n_components must be from 1 to n_features = {n_features}, got {size!r}.")
    solver = "covariance_eigh" if n_rows > n_features else "full"  # the default is approximate on wide data
    return PCA(min(size, n_rows), svd_solver=solver).fit(X)
