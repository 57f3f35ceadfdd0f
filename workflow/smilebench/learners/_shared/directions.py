"""How LFDA and RCA, which invert a scatter within classes, take rows for which it has no inverse."""

import warnings

import numpy as np

from smilebench.learners._shared.base import FLAT
from smilebench.learners._shared.centred import within_classes

_SEPARATING = 1e-3  # of the rows' spread: well above what FLAT leaves over


def varying_directions(X: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """An orthonormal basis (rank, n_features) of the directions in which rows of one group differ.

    It is the identity if they differ in all. Rows of group -1 are ignored. In this basis LFDA and RCA, which invert
    a scatter matrix, can take constant and dependent columns.
    """
    members = [X[groups == group] for group in np.unique(groups[groups >= 0])]
    differences = np.vstack([np.zeros(X.shape[1]), *(rows - rows[0] for rows in members)])
    _, spreads, directions = np.linalg.svd(differences, full_matrices=False)
    rank = int(np.count_nonzero(spreads > FLAT * spreads[0]))
    if not rank:
        raise ValueError("No two rows of one class differ, so there is no scatter within classes to learn from.")
    return np.eye(rank) if rank == X.shape[1] else directions[:rank]


def completed_map(L: np.ndarray, basis: np.ndarray, X: np.ndarray, codes: np.ndarray, dropped: str) -> np.ndarray:
    """The map for rows X, from the map L that was learned in a `basis` (rank, n_features) of their directions.

    Directions that tell the classes apart without varying in any would get an infinite weight. They come first, each
    with the spread of all the rest together. `dropped` is the warning if other directions are left out.
    """
    components = L @ basis
    if len(basis) == X.shape[1]:
        return components
    centred = X - X.mean(axis=0)
    separating = _separating_directions(centred, codes)
    if len(basis) + len(separating) < X.shape[1]:
        warnings.warn(dropped, stacklevel=3)  # without the numbers, which would make a footnote for each split
    weights = np.linalg.norm(centred @ components.T) / np.linalg.norm(centred @ separating.T, axis=0)
    return np.vstack([weights[:, None] * separating, components])


def _separating_directions(centred: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """An orthonormal basis of the directions in which the classes differ, but no two rows of one class do."""
    within = varying_directions(centred, codes)
    means = (centred - within_classes(centred, codes))[np.unique(codes, return_index=True)[1]]
    _, spreads, directions = np.linalg.svd(means - means @ within.T @ within, full_matrices=False)
    return directions[spreads > _SEPARATING * np.sqrt(centred.var(axis=0).sum())]
