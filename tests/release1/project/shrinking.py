"""A user's estimator with both hooks of tuning."""

import numpy as np
from scatter import within_class
from sklearn.base import BaseEstimator, TransformerMixin, clone


class Shrinking(TransformerMixin, BaseEstimator):
    """Whiten by the within-class covariance, shrunk towards `scale` times the identity."""

    def __init__(self, shrinkage=0.5, scale=None):
        self.shrinkage = shrinkage
        self.scale = scale

    def fit(self, X, y):
        return self._finish(X, within_class(X, y))

    def fit_grid(self, X, y, candidates):
        covariance = within_class(X, y)
        for candidate in candidates:
            yield clone(self).set_params(**candidate)._finish(X, covariance)

    def grid_constants(self, X, y):
        return {"scale": float(X.var())}

    def transform(self, X):
        return X @ self.components_.T

    def _finish(self, X, covariance):
        target = (self.scale or X.var()) * np.eye(X.shape[1])
        shrunk = (1 - self.shrinkage) * covariance + self.shrinkage * target
        self.components_ = np.linalg.inv(np.linalg.cholesky(shrunk))
        return self
