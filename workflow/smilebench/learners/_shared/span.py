"""Learn in the span of the rows, where they have fewer dimensions than columns: one-hot codes, or few rows."""

import numpy as np

from smilebench.learners._shared.base import FLAT

_FEWEST_COLUMNS = 40  # below, finding the span costs about what it saves
_LARGEST_SHARE = 0.9  # of the columns


class Span:
    """Coordinates in which a descent from `start` takes the same steps with less work.

    A loss on the rows has no gradient outside their span. So a map that starts as a multiple of the identity stays
    one out there. For any other start, or too small a gain, the coordinates are the columns themselves.
    """

    def __init__(self, X: np.ndarray, start: np.ndarray) -> None:
        self._basis: np.ndarray | None = None
        self.start, self.n_outside, self._scale = start, 0, float(start[0, 0])
        n_columns = X.shape[1]
        if n_columns >= _FEWEST_COLUMNS and np.array_equal(start, self._scale * np.eye(n_columns)):
            basis = _basis_of(X)
            if 0 < len(basis) <= _LARGEST_SHARE * n_columns:
                self._basis, self.n_outside = basis, n_columns - len(basis)
                self.start = self._scale * np.eye(len(basis))

    def reduce(self, rows: np.ndarray) -> np.ndarray:
        return rows if self._basis is None else rows @ self._basis.T

    def restore(self, rows: np.ndarray) -> np.ndarray:
        return rows if self._basis is None else rows @ self._basis

    def restore_map(self, L: np.ndarray, decay: float = 1.0) -> np.ndarray:
        """The whole map. Outside the span it is the start, times `decay`."""
        if self._basis is None:
            return L
        outside = self._scale * decay
        return self._basis.T @ (L - outside * np.eye(len(L))) @ self._basis + outside * np.eye(self._basis.shape[1])


def _basis_of(X: np.ndarray) -> np.ndarray:
    """Orthonormal rows."""
    rows = X / max(np.abs(X).max(), np.finfo(float).tiny)  # so that no square overflows
    if len(X) < X.shape[1]:
        _, spreads, directions = np.linalg.svd(rows, full_matrices=False)
        return directions[spreads > FLAT * spreads[0]]
    squares, vectors = np.linalg.eigh(rows.T @ rows)
    return vectors.T[squares > FLAT**2 * squares[-1]]
