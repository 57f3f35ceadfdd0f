"""metric-learn's RCA, guarded against a covariance that has no inverse."""

import math
import warnings
from typing import Self

import numpy as np

from smilebench.learners._metric_learn import metric_learn
from smilebench.learners._shared.directions import completed_map, varying_directions

_DROPPED = "RCA dropped the directions in which no rows of a chunk differ."


class RCA(metric_learn.RCA_Supervised):
    """metric-learn's RCA, with enough chunks, in the directions in which their rows vary."""

    def fit(self, X: np.ndarray, y: np.ndarray) -> Self:
        X, y = self._prepare_inputs(X, y, ensure_min_samples=2)
        _, codes, sizes = np.unique(y, return_inverse=True, return_counts=True)
        n_chunks = self._enough_chunks(len(varying_directions(X, codes)), sizes)
        constraints = metric_learn.Constraints(codes)
        chunks = constraints.chunks(n_chunks=n_chunks, chunk_size=self.chunk_size, random_state=self.random_state)
        basis = varying_directions(X, chunks)  # a rare category can vary within a class, yet in no chunk
        stock = metric_learn.RCA(self.n_components).fit(X @ basis.T, chunks)
        self.components_ = completed_map(stock.components_, basis, X, codes, _DROPPED)[: self.n_components]
        return self

    def _enough_chunks(self, rank: int, sizes: np.ndarray) -> int:
        n_chunks, rank_per_chunk = self.n_chunks, self.chunk_size - 1
        if n_chunks * rank_per_chunk < rank:
            n_chunks = math.ceil(1.25 * rank / rank_per_chunk)  # a bare full rank is badly conditioned
        n_chunks = min(n_chunks, int((sizes // self.chunk_size).sum()))
        if n_chunks * rank_per_chunk < rank:
            raise ValueError(
                f"RCA needs more chunks than features, but {sizes.sum()} rows give {n_chunks} for {rank} "
                "independent ones."
            )
        if n_chunks > self.n_chunks:
            warnings.warn(f"RCA draws {n_chunks} chunks, not {self.n_chunks}, to suit the data's width.", stacklevel=3)
        elif n_chunks < self.n_chunks:  # without the numbers, which would make a footnote for each split
            warnings.warn("RCA draws fewer chunks than n_chunks: as many as the rows give.", stacklevel=3)
        return n_chunks
