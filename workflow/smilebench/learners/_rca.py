"""metric-learn's RCA, guarded against a covariance that has no inverse."""

import math
import warnings
from typing import Self

import numpy as np

from smilebench.learners._metric_learn import metric_learn


class RCA(metric_learn.RCA_Supervised):
    """metric-learn's RCA, with enough chunks for their covariance to have an inverse."""

    def fit(self, X: np.ndarray, y: np.ndarray) -> Self:
        X, y = self._prepare_inputs(X, y, ensure_min_samples=2)
        _, codes, sizes = np.unique(y, return_inverse=True, return_counts=True)
        n_features, rank_per_chunk = X.shape[1], self.chunk_size - 1
        n_chunks = self.n_chunks
        if n_chunks * rank_per_chunk < n_features:
            n_chunks = math.ceil(1.25 * n_features / rank_per_chunk)  # a bare full rank is badly conditioned
        n_chunks = min(n_chunks, int((sizes // self.chunk_size).sum()))
        if n_chunks * rank_per_chunk < n_features:
            raise ValueError(
                f"RCA needs more chunks than features, but {len(X)} rows give {n_chunks} for {n_features}."
            )
        if n_chunks != self.n_chunks:
            warnings.warn(f"RCA draws {n_chunks} chunks, not {self.n_chunks}, to suit the data's size.", stacklevel=2)
        constraints = metric_learn.Constraints(codes)
        chunks = constraints.chunks(n_chunks=n_chunks, chunk_size=self.chunk_size, random_state=self.random_state)
        return metric_learn.RCA.fit(self, X, chunks)
