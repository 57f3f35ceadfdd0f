"""Nearest neighbours with fixed tie rules: the lower row wins equal distances, the lower class equal votes.

scikit-learn promises no order among equal distances, and the authors' outputs depend on one.
"""

import numpy as np

from smilebench.learners.kernels._compile import Blocks, Matrix, OutIndices, kernel
from smilebench.learners.kernels._simd import LANES, bits, entry, fma, load, repeat, store
from smilebench.learners.kernels._tiles import column_blocks

_GROUP = 2 * LANES  # two accumulators hide the latency of one


@kernel
def _search(queries: Matrix, references: Blocks, count: int, nearest: OutIndices) -> None:
    """Distances come from differences, so that equal rows tie exactly and offsets cost no precision."""
    last = nearest.shape[1] - 1
    smallest, group = np.empty(last + 1), np.empty((1, _GROUP))
    for i in range(len(queries)):
        for rank in range(last + 1):
            smallest[rank] = np.inf
        for block in range(len(references)):
            columns = references[block]
            low = high = repeat(0.0)
            for feature in range(queries.shape[1]):
                value = entry(queries, i, feature)
                to_low, to_high = load(columns, feature, 0) - value, load(columns, feature, LANES) - value
                low, high = fma(to_low, to_low, low), fma(to_high, to_high, high)
            if not bits(low < smallest[last]) | bits(high < smallest[last]):
                continue
            store(group, 0, 0, low)
            store(group, 0, LANES, high)
            for lane in range(min(_GROUP, count - block * _GROUP)):
                distance, rank = group[0, lane], last
                if distance < smallest[last]:
                    while rank > 0 and distance < smallest[rank - 1]:
                        smallest[rank], nearest[i, rank] = smallest[rank - 1], nearest[i, rank - 1]
                        rank -= 1
                    smallest[rank], nearest[i, rank] = distance, block * _GROUP + lane


def nearest_rows(queries: np.ndarray, references: np.ndarray, k: int) -> np.ndarray:
    """Indices (queries, k) of the nearest references, nearest first."""
    if k > len(references):
        raise ValueError(f"{k} neighbours are wanted, but there are only {len(references)} training rows.")
    if queries.shape[1] != references.shape[1]:
        raise ValueError(f"Queries have {queries.shape[1]} columns and training rows {references.shape[1]}.")
    nearest = np.full((len(queries), k), -1, dtype=np.int64)
    if k > 0:
        queries = np.ascontiguousarray(queries, dtype=np.float64)
        _search(queries, column_blocks(references, _GROUP), len(references), nearest)
    if (nearest < 0).any():
        raise ValueError("Distances between rows are NaN or overflow.")
    return nearest


def nearest_others(rows: np.ndarray, k: int) -> np.ndarray:
    """Each row's k nearest among the rest. Its duplicates count; the row itself does not."""
    nearest = nearest_rows(rows, rows, k + 1)
    itself = nearest == np.arange(len(rows))[:, None]
    itself[~itself.any(axis=1), -1] = True  # crowded out by its duplicates
    return nearest[~itself].reshape(len(rows), k)


def vote(codes: np.ndarray) -> np.ndarray:
    """The commonest class code in each row of (queries, k)."""
    tally = np.zeros((len(codes), codes.max() + 1), dtype=np.int32)
    for column in codes.T:
        tally[np.arange(len(codes)), column] += 1
    return tally.argmax(axis=1)
