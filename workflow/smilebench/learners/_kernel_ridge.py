"""Kernel ridge regression with the RBF kernel, for many ridges and in bounded memory."""

import numpy as np
from scipy.linalg import cho_factor, cho_solve, pinvh, svd
from scipy.spatial.distance import cdist, pdist, squareform

from smilebench.learners.kernels.rvml import KernelMatrix

# On |(K + ridge I) B - V| / |V|, in the Frobenius norm. Rounding adds about ε |K| / ridge, as in any solver.
TOLERANCE = 1e-10
_DENSE_ROWS = 800  # up to here a Cholesky factor for each ridge of a grid is cheaper than the Krylov basis
_BLOCK_WIDTH = 16
_EPSILON = np.finfo(float).eps


class DenseSolver:
    def __init__(self, X: np.ndarray, targets: np.ndarray, gamma: float) -> None:
        self._K, self._targets = squareform(np.exp(-gamma * pdist(X, "sqeuclidean"))), targets
        np.fill_diagonal(self._K, 1)

    def solve(self, ridge: float) -> np.ndarray:
        """(K + ridge I)⁻¹ targets"""
        system = self._K.copy().T  # in the order in which LAPACK can overwrite it
        np.fill_diagonal(system, 1 + ridge)
        try:
            factor = cho_factor(system, lower=True, overwrite_a=True, check_finite=False)
        except np.linalg.LinAlgError:  # a ridge below the rounding error of K
            return pinvh(self._K) @ self._targets
        return cho_solve(factor, self._targets, check_finite=False)


class KrylovSolver:
    """Block Lanczos. K and K + ridge I have the same Krylov space, so one basis serves every ridge.

    The basis grows on demand. A solve uses the fewest blocks that meet TOLERANCE, whatever was solved before.
    """

    def __init__(self, X: np.ndarray, targets: np.ndarray, gamma: float) -> None:
        self._K, self._size = KernelMatrix(X, gamma), float(np.linalg.norm(targets))
        first = _directions(targets, 5 * _EPSILON * self._size)
        # A product's cost is much in reading K, so spare columns are cheap, and they save products.
        spare = X[np.linspace(0, len(X) - 1, max(_BLOCK_WIDTH - first.shape[1], 0)).astype(int)]
        first = np.linalg.qr(np.hstack([first, np.exp(-gamma * cdist(X, spare, "sqeuclidean"))]))[0]
        self._start = first.T @ targets
        self._basis = np.empty((len(X), 0), order="F")
        self._bounds = [0]  # block j, Q_j, is the columns from bounds[j] to bounds[j + 1]
        self._diagonal: list[np.ndarray] = []  # Q_jᵀ K Q_j
        self._below: list[np.ndarray] = []  # Q_{j+1}ᵀ K Q_j
        self._append(first)

    def solve(self, ridge: float) -> np.ndarray:
        """(K + ridge I)⁻¹ targets, by eliminating down the block tridiagonal system and substituting back."""
        right, fill = self._start, 0.0
        solved: list[np.ndarray] = []
        couplings: list[np.ndarray] = []
        while np.linalg.norm(right) > TOLERANCE * self._size:  # `right` is the residual, in the next block
            if len(solved) == len(self._diagonal):
                self._extend()
            diagonal, below = self._diagonal[len(solved)], self._below[len(solved)]
            pivot = diagonal + ridge * np.eye(len(diagonal)) - fill
            both = np.linalg.solve(pivot, np.hstack([right, below.T]))
            solved.append(both[:, : right.shape[1]])
            couplings.append(both[:, right.shape[1] :])
            right, fill = -below @ solved[-1], below @ couplings[-1]
        for step in reversed(range(len(solved) - 1)):
            solved[step] = solved[step] - couplings[step] @ solved[step + 1]
        coefficients = np.vstack([self._start[:0], *solved])
        return self._basis[:, : len(coefficients)] @ coefficients

    def _extend(self) -> None:
        basis = self._basis[:, : self._bounds[-1]]
        last, last_two = basis[:, self._bounds[-2] :], basis[:, self._bounds[-3:][0] :]
        image = self._K @ last
        self._diagonal.append(last.T @ image)
        remainder = _orthogonal_part(image, last_two)
        block = _directions(remainder, _EPSILON * len(basis))  # n bounds the norm of K

        # K's spectrum falls fast, so some of these directions were tiny, and scaling them up has magnified their
        # rounding errors along the basis. Those are removed now; a direction that loses most of its length was noise.
        block = _orthogonal_part(block, basis)
        squared_lengths, rotation = np.linalg.eigh(block.T @ block)
        real = squared_lengths > 0.25
        block = block @ (rotation[:, real] / np.sqrt(squared_lengths[real]))
        self._below.append(block.T @ remainder)
        self._append(block)

    def _append(self, block: np.ndarray) -> None:
        start, end = self._bounds[-1], self._bounds[-1] + block.shape[1]
        if end > self._basis.shape[1]:
            grown = np.empty((len(block), 2 * end), order="F")
            grown[:, :start] = self._basis[:, :start]
            self._basis = grown
        self._basis[:, start:end] = block
        self._bounds.append(end)


def _orthogonal_part(columns: np.ndarray, basis: np.ndarray) -> np.ndarray:
    return (columns.T - columns.T @ basis @ basis.T).T  # transposed, which BLAS does twice as fast


def _directions(columns: np.ndarray, noise: float) -> np.ndarray:
    """An orthonormal basis of the columns, less the directions in which they are no longer than `noise`."""
    left, lengths, _ = svd(columns, full_matrices=False, check_finite=False)
    return left[:, lengths > noise]


def ridge_solver(X: np.ndarray, targets: np.ndarray, gamma: float) -> DenseSolver | KrylovSolver:
    return (DenseSolver if len(X) <= _DENSE_ROWS else KrylovSolver)(X, targets, gamma)
