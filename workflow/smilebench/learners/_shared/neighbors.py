"""Nearest neighbours with fixed tie rules: the lower row wins equal distances, the lower class equal votes.

scikit-learn promises no order among equal distances, and the authors' outputs depend on one.
"""

import numpy as np

from smilebench.learners.kernels.neighbors import search


def nearest_rows(queries: np.ndarray, references: np.ndarray, k: int) -> np.ndarray:
    """Indices (queries, k) of the nearest references, nearest first."""
    if queries.shape[1] != references.shape[1]:
        raise ValueError(f"Queries have {queries.shape[1]} columns and training rows {references.shape[1]}.")
    return search(queries, references, k)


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
