"""ITML with the faulty map of metric-learn 0.3.0, to study the paper's ITML column. Not for use as a learner."""

import numpy as np

from smilebench.learners._itml import ITML


class LegacyITML(ITML):
    """Maps by inv(cholesky(M)) where cholesky(M).T is right, and so shrinks what ITML learned to stretch."""

    def _map_of(self, metric: np.ndarray) -> np.ndarray:
        return np.linalg.inv(super()._map_of(metric).T)
