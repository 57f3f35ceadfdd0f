"""Brute-force search for the nearest rows."""

from typing import Any

import numpy as np

from .compile import Blocks, Matrix, OutIndices, OutMatrix, Vector, kernel, subroutine
from .simd import (
    LANES,
    WIDE,
    bits,
    entry,
    fma,
    lane,
    lane_sum,
    load,
    load_wide,
    lowest_bit,
    store,
    where,
    wide_zeros,
    zeros,
)
from .tiles import aligned, column_blocks, padded

_FEW = 16  # neighbours, which are quickest to sort in as they come
_DISTANCES_AT_ONCE = 1 << 16
_NOT_FINITE = "Distances between rows are NaN or overflow."


def search(queries: np.ndarray, references: np.ndarray, k: int) -> np.ndarray:
    """Indices (queries, k) of the nearest references."""
    queries, blocks = np.ascontiguousarray(queries, dtype=np.float64), column_blocks(references, WIDE)
    if not _FEW < k <= len(references):
        return smallest_by(_search, len(references), k, queries, blocks)[1]
    nearest, step = np.empty((len(queries), k), np.int64), padded(_DISTANCES_AT_ONCE // len(references) + 1, 4)
    table, chosen = aligned((step, len(blocks) * WIDE)), aligned((2, padded(k + 1)))
    for first in range(0, len(queries), step):
        batch = queries[first : first + step]
        _fill_distances(batch, blocks, table)
        limits = np.partition(table[: len(batch), : len(references)], k - 1)[:, k - 1].copy()
        if not np.isfinite(limits).all():
            raise ValueError(_NOT_FINITE)
        _rank_within(table, len(references), limits, chosen, nearest[first:])
    return nearest


def smallest_by(search: kernel, count: int, k: int, queries: np.ndarray, *data: np.ndarray) -> tuple:
    """Each query's k smallest distances to `count` rows, and those rows, by a kernel that hands them to `offer`."""
    if k > count:
        raise ValueError(f"{k} neighbours are wanted, but there are only {count} training rows.")
    smallest, nearest = np.full((len(queries), k), np.inf), np.full((len(queries), k), -1, dtype=np.int64)
    if k:
        search(queries, *data, count, smallest, nearest)
    if (nearest < 0).any():
        raise ValueError(_NOT_FINITE)
    return smallest, nearest


@subroutine
def _add_square(total: Any, difference: Any) -> Any:
    return fma(difference, difference, total)


@subroutine
def _four_distances(queries: np.ndarray, first: int, columns: np.ndarray) -> tuple:
    """From four queries, or the last one again, to a block.

    They come from differences, so that equal rows tie exactly and offsets cost no precision.
    """
    last = len(queries) - 1
    i1, i2, i3 = min(first + 1, last), min(first + 2, last), min(first + 3, last)
    c0 = c1 = c2 = c3 = wide_zeros(columns)
    for feature in range(len(columns)):
        values = load_wide(columns, feature, 0)
        c0 = _add_square(c0, values - entry(queries, first, feature))
        c1 = _add_square(c1, values - entry(queries, i1, feature))
        c2 = _add_square(c2, values - entry(queries, i2, feature))
        c3 = _add_square(c3, values - entry(queries, i3, feature))
    return c0, c1, c2, c3


@kernel
def _search(queries: Matrix, references: Blocks, count: int, smallest: OutMatrix, nearest: OutIndices) -> None:
    last, kth = len(queries) - 1, smallest.shape[1] - 1
    for block in range(len(references)):
        columns = references[block]
        for first in range(0, len(queries), 4):
            distances, closer = _four_distances(queries, first, columns), 0
            for place in range(4):
                closer |= bits(distances[place] < entry(smallest, min(first + place, last), kth))
            if closer:
                for query in range(first, min(first + 4, len(queries))):
                    offer(distances[query - first], block * WIDE, count, smallest, nearest, query)


@kernel
def _fill_distances(queries: Matrix, references: Blocks, table: OutMatrix) -> None:
    for block in range(len(references)):
        columns = references[block]
        for first in range(0, len(queries), 4):
            for place, distances in enumerate(_four_distances(queries, first, columns)):
                store(table, first + place, block * WIDE, distances)


@kernel
def _rank_within(table: Matrix, count: int, limits: Vector, chosen: OutMatrix, nearest: OutIndices) -> None:
    """Order each query's rows that are nearer than its limit, by counting. The earliest at the limit fill up."""
    distances, rows, k = chosen[0], chosen[1], nearest.shape[1]
    for query in range(len(limits)):
        found = 0
        for row in range(count):
            distances[found], rows[found] = table[query, row], row
            found += table[query, row] < limits[query]
        distances[found:] = np.inf
        nearest[query] = -1
        for place in range(found):
            nearer = zeros(chosen)
            for first in range(0, found, LANES):
                nearer += where(load(chosen, 0, first) < distances[place], 1.0, 0.0)
            rank = int(lane_sum(nearer))
            while nearest[query, rank] >= 0:  # an earlier row is equally near
                rank += 1
            nearest[query, rank] = rows[place]
        for row in range(count):
            if table[query, row] == limits[query]:
                nearest[query, found], found = row, found + 1
                if found == k:
                    break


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
