"""DMLMJ's search for neighbours in the first 1, 2, ... columns. Each adds to the distances of the one before."""

import numpy as np

from .compile import Matrix, OutIndices, OutMatrix, kernel
from .neighbors import offer, smallest_by
from .simd import WIDE, bits, entry, fma, load_wide, store
from .tiles import aligned, clear, column_blocks, padded


def search_by_prefix(queries: np.ndarray, references: np.ndarray, k: int) -> np.ndarray:
    """Indices (queries * columns, k) of the nearest references: for one query, each number of columns in turn."""
    columns = column_blocks(references, padded(len(references), WIDE))[0]
    values = np.ascontiguousarray(queries.reshape(-1, 1))
    return smallest_by(_search, len(references), k, values, columns, aligned((1, columns.shape[1])))[1]


@kernel
def _search(
    values: Matrix, columns: Matrix, sums: OutMatrix, count: int, smallest: OutMatrix, nearest: OutIndices
) -> None:
    kth = smallest.shape[1] - 1
    for place in range(len(values)):
        feature = place % len(columns)
        if feature == 0:
            clear(sums)
        for first in range(0, count, WIDE):
            difference = load_wide(columns, feature, first) - entry(values, place, 0)
            distances = fma(difference, difference, load_wide(sums, 0, first))
            store(sums, 0, first, distances)
            if bits(distances < entry(smallest, place, kth)):
                offer(distances, first, count, smallest, nearest, place)
