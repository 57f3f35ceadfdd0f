"""An example of a baseline as an estimator: a diagonal metric."""

from typing import Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.feature_selection import f_classif


class FisherWeights(TransformerMixin, BaseEstimator):
    """Scale each feature by a power of its F statistic, so that the features which separate the classes count more."""

    def __init__(self, power: float = 0.5) -> None:
        self.power = power

    def fit(self, X: np.ndarray, y: np.ndarray) -> Self:
        self.weights_ = np.nan_to_num(f_classif(X, y)[0], posinf=1e12) ** self.power
        return self

    def transform(self, X: np.ndarray) -> np.ndarray:
        return X * self.weights_
