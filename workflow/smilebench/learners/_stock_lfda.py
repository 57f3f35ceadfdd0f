"""metric-learn's LFDA, guarded against a scatter matrix that has no inverse."""

from typing import Self

import numpy as np

from smilebench.learners._full_rank import varying_directions, warn_of_dropped
from smilebench.learners._metric_learn import metric_learn


class StockLFDA(metric_learn.LFDA):
    """metric-learn's LFDA, in the directions in which the rows of a class vary."""

    def fit(self, X: np.ndarray, y: np.ndarray) -> Self:
        X, y = self._prepare_inputs(X, y, ensure_min_samples=2)
        basis = varying_directions(X, np.unique(y, return_inverse=True)[1])
        warn_of_dropped(basis, "LFDA", "class")
        stock = metric_learn.LFDA(self.n_components, self.k, self.embedding_type).fit(X @ basis.T, y)
        self.components_ = stock.components_ @ basis
        return self
