"""metric-learn's LFDA, guarded against a scatter matrix that has no inverse."""

from typing import Self

import numpy as np
from sklearn.metrics import pairwise_distances

from smilebench.learners._lfda import DROPPED
from smilebench.learners._metric_learn import metric_learn
from smilebench.learners._shared.directions import completed_map, varying_directions


class StockLFDA(metric_learn.LFDA):
    """metric-learn's LFDA, in the directions in which the near rows of a class differ."""

    def fit(self, X: np.ndarray, y: np.ndarray) -> Self:
        X, y = self._prepare_inputs(X, y, ensure_min_samples=2)
        codes = np.unique(y, return_inverse=True)[1]
        basis = varying_directions(X, codes)
        while True:  # dropping a direction changes the distances, and so which rows count
            rows = X @ basis.T
            narrower = varying_directions(rows, np.where(self._have_a_scale(rows, codes), codes, -1))
            if len(narrower) == len(basis):
                break
            basis = narrower @ basis
        stock = metric_learn.LFDA(self.n_components, self.k, self.embedding_type).fit(rows, y)
        self.components_ = completed_map(stock.components_, basis, X, codes, DROPPED)[: self.n_components]
        return self

    def _have_a_scale(self, X: np.ndarray, codes: np.ndarray) -> np.ndarray:
        """metric-learn gives a row of each class the local scale 0, and so no weight. It may be a category's only."""
        k, have = min(7 if self.k is None else int(self.k), X.shape[1] - 1), np.empty(len(X), dtype=bool)
        for code in np.unique(codes):
            distances = pairwise_distances(X[codes == code], metric="l2", squared=True)
            k = min(k, len(distances) - 1)
            have[codes == code] = np.partition(distances, k, axis=0)[:, k] > 0
        return have
