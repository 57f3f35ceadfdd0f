"""The step that lets LFDA and RCA, which invert a scatter matrix, take constant and dependent columns."""

import warnings

import numpy as np

FLAT = 1e-6  # of the widest spread: a scatter matrix squares it, and must stay clear of rounding error


def varying_directions(X: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """An orthonormal basis (rank, n_features) of the directions in which rows of one group differ.

    It is the identity if they differ in all. Rows of group -1 are ignored.
    """
    members = [X[groups == group] for group in np.unique(groups[groups >= 0])]
    differences = np.vstack([np.zeros(X.shape[1]), *(rows - rows[0] for rows in members)])
    _, spreads, directions = np.linalg.svd(differences, full_matrices=False)
    rank = int(np.count_nonzero(spreads > FLAT * spreads[0]))
    if not rank:
        raise ValueError("No two rows of one class differ, so there is no scatter within classes to learn from.")
    return np.eye(rank) if rank == X.shape[1] else directions[:rank]


def warn_of_dropped(basis: np.ndarray, method: str, rows: str) -> None:
    if len(basis) < basis.shape[1]:  # without the numbers, which differ between splits and would multiply the footnote
        warnings.warn(f"{method} dropped the directions in which no {rows} differ.", stacklevel=3)
