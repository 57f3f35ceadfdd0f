"""Brute-force search for the nearest rows."""

from typing import Any

import numpy as np

from .compile import Blocks, Matrix, OutIndices, OutMatrix, kernel, subroutine
from .simd import WIDE, bits, entry, fma, lane, load_wide, lowest_bit, repeat_wide
from .tiles import column_blocks


def search(queries: np.ndarray, references: np.ndarray, k: int) -> np.ndarray:
    """Indices (queries, k) of the nearest references."""
    queries = np.ascontiguousarray(queries, dtype=np.float64)
    return smallest_by(_search, len(references), k, queries, column_blocks(references, WIDE))[1]


def smallest_by(search: kernel, count: int, k: int, queries: np.ndarray, *data: np.ndarray) -> tuple:
    """Each query's k smallest distances to `count` rows, and those rows, by a kernel that hands them to `offer`."""
    if k > count:
        raise ValueError(f"{k} neighbours are wanted, but there are only {count} training rows.")
    smallest, nearest = np.full((len(queries), k), np.inf), np.full((len(queries), k), -1, dtype=np.int64)
    if k:
        search(queries, *data, count, smallest, nearest)
    if (nearest < 0).any():
        raise ValueError("Distances between rows are NaN or overflow.")
    return smallest, nearest


@kernel
def _search(queries: Matrix, references: Blocks, count: int, smallest: OutMatrix, nearest: OutIndices) -> None:
    """Distances come from differences, so that equal rows tie exactly and offsets cost no precision."""
    last, kth = len(queries) - 1, smallest.shape[1] - 1
    for block in range(len(references)):
        columns = references[block]
        for i0 in range(0, len(queries), 4):
            i1, i2, i3 = min(i0 + 1, last), min(i0 + 2, last), min(i0 + 3, last)
            c0 = c1 = c2 = c3 = repeat_wide(0.0)
            for feature in range(len(columns)):
                values = load_wide(columns, feature, 0)
                d0, d1 = values - entry(queries, i0, feature), values - entry(queries, i1, feature)
                d2, d3 = values - entry(queries, i2, feature), values - entry(queries, i3, feature)
                c0, c1, c2, c3 = fma(d0, d0, c0), fma(d1, d1, c1), fma(d2, d2, c2), fma(d3, d3, c3)
            closer = bits(c0 < entry(smallest, i0, kth)) | bits(c1 < entry(smallest, i1, kth))
            closer |= bits(c2 < entry(smallest, i2, kth)) | bits(c3 < entry(smallest, i3, kth))
            if closer:
                for query in range(i0, i3 + 1):
                    offer((c0, c1, c2, c3)[query - i0], block * WIDE, count, smallest, nearest, query)


@subroutine
def offer(distances: Any, first: int, count: int, smallest: np.ndarray, nearest: np.ndarray, query: int) -> None:
    """Sort a vector of distances, to the rows from `first` on, into the query's rows of `smallest` and `nearest`.

    Rows from `count` on are padding. An earlier row wins equal distances.
    """
    last = smallest.shape[1] - 1
    closer = bits(distances < smallest[query, last])
    while closer:
        position = lowest_bit(closer)
        if first + position >= count:
            return
        distance, rank = lane(distances, position), last
        while rank > 0 and distance < smallest[query, rank - 1]:
            smallest[query, rank], nearest[query, rank] = smallest[query, rank - 1], nearest[query, rank - 1]
            rank -= 1
        smallest[query, rank], nearest[query, rank] = distance, first + position
        closer &= (closer - 1) & bits(distances < smallest[query, last])
