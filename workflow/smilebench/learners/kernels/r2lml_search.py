"""R2LML's search for neighbours, under its mix of local metrics."""

import numpy as np

from .compile import Blocks, Matrix, OutIndices, OutMatrix, kernel
from .neighbors import offer, smallest_by
from .simd import WIDE, entry, fma, load_wide, repeat_wide
from .tiles import column_blocks


def search(
    queries: np.ndarray, query_weights: np.ndarray, X: np.ndarray, weights: np.ndarray, maps: np.ndarray, k: int
) -> tuple[np.ndarray, np.ndarray]:
    """Each query's k smallest Σ_m h_m g_mi |L_m (q - x_i)|², and their i. Both weights are (maps, rows)."""
    stacked = maps.reshape(-1, maps.shape[2])
    references = column_blocks(np.hstack([X @ stacked.T, weights.T]), WIDE)
    return smallest_by(_search, len(X), k, np.ascontiguousarray(queries @ stacked.T), query_weights.copy(), references)


@kernel
def _search(
    queries: Matrix, query_weights: Matrix, references: Blocks, count: int, smallest: OutMatrix, nearest: OutIndices
) -> None:
    """A query is its images under all maps, side by side. A reference is the same, followed by its weights."""
    d = queries.shape[1] // len(query_weights)
    for block in range(len(references)):
        columns = references[block]
        for i in range(len(queries)):
            total = repeat_wide(0.0)
            for metric in range(len(query_weights)):
                squared = repeat_wide(0.0)
                for feature in range(metric * d, (metric + 1) * d):
                    difference = load_wide(columns, feature, 0) - entry(queries, i, feature)
                    squared = fma(difference, difference, squared)
                weight = entry(query_weights, metric, i) * load_wide(columns, queries.shape[1] + metric, 0)
                total = fma(weight, squared, total)
            offer(total, block * WIDE, count, smallest, nearest, i)
