"""ITML with the faulty map of metric-learn 0.3.0, to study the paper's ITML column. Not for use as a learner."""

import numpy as np

from smilebench.learners._itml import ITML


class LegacyITML(ITML):
    """Maps by inv(cholesky(M)) where cholesky(M).T is right, and so shrinks what ITML learned to stretch."""

    def _finish(self, X: np.ndarray, codes: np.ndarray, prepared: tuple) -> None:
        super()._finish(X, codes, prepared)
        self.components_ = np.linalg.inv(self.components_.T)
