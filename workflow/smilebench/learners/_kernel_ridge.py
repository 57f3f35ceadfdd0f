"""Kernel ridge regression with the RBF kernel, for many ridges and without the n x n matrix."""

import numpy as np
from scipy.linalg import eigh, solve, svd
from scipy.spatial.distance import cdist

from smilebench.learners.kernels._compile import Blocks, Matrix, OutBlocks, OutMatrix, kernel, subroutine
from smilebench.learners.kernels._simd import LANES, exp, load, padded, store
from smilebench.learners.kernels._tiles import aligned, column_blocks, multiply, rows_of

TOLERANCE = 1e-10  # on |(K + ridge I) B - V| / |V|, in the Frobenius norm
_DENSE_ROWS = 300  # up to here one eigendecomposition is cheaper than the Krylov basis
_CHUNK = 64
_BLOCK_WIDTH = 2 * LANES


@subroutine
def _add_tile(part: np.ndarray, weights: np.ndarray, panel: np.ndarray, tile: np.ndarray, out: np.ndarray) -> None:
    multiply(part, panel, tile, LANES, False)
    for j in range(len(part)):
        store(tile, j, 0, exp(load(tile, j, 0)))
    multiply(weights, tile[: len(part)], out, LANES, True)


@kernel
def _product(rows: Matrix, weights: Blocks, panels: Blocks, tile: OutMatrix, out: OutBlocks) -> None:
    """out[panel] = weightsᵀ exp(rows @ panel), one cached tile of the kernel matrix at a time."""
    for chunk in range(len(weights)):
        for panel in range(len(panels)):
            _add_tile(rows[chunk * _CHUNK : (chunk + 1) * _CHUNK], weights[chunk], panels[panel], tile, out[panel])


@kernel
def _symmetric_product(
    rows: Matrix,
    weights: Blocks,
    weight_rows: Matrix,
    panels: Blocks,
    tile: OutMatrix,
    out: OutBlocks,
    mirrored: OutMatrix,
) -> None:
    """`_product` where the panels are the rows. A tile above the diagonal also adds its transpose's share."""
    for chunk in range(len(weights)):
        first = chunk * _CHUNK
        part = rows[first : first + _CHUNK]
        for panel in range(first // LANES, len(panels)):
            _add_tile(part, weights[chunk], panels[panel], tile, out[panel])
            if panel * LANES >= first + _CHUNK:
                multiply(tile, weight_rows[panel * LANES :], mirrored[first:], mirrored.shape[1], True)


def _exponent_factors(queries: np.ndarray, X: np.ndarray, gamma: float) -> tuple[np.ndarray, np.ndarray]:
    """Rows for X and panels for the queries, whose products are -gamma |q - x|²."""
    centre = X.mean(axis=0)
    queries, X = (np.sqrt(gamma) * (points - centre) for points in (queries, X))
    rows = np.column_stack([2 * X, -np.einsum("ij,ij->i", X, X), np.ones(len(X))])
    columns = np.column_stack([queries, np.ones(len(queries)), -np.einsum("ij,ij->i", queries, queries)])
    return np.ascontiguousarray(rows), column_blocks(columns, LANES)


def kernel_product(queries: np.ndarray, X: np.ndarray, weights: np.ndarray, gamma: float) -> np.ndarray:
    """K(queries, X) @ weights, with K = exp(-gamma |q - x|²)."""
    rows, panels = _exponent_factors(queries, X, gamma)
    out = aligned((len(panels), weights.shape[1], LANES))
    _product(rows, column_blocks(weights, _CHUNK), panels, aligned((_CHUNK, LANES)), out)
    return rows_of(out, len(queries))


class DenseSolver:
    def __init__(self, X: np.ndarray, targets: np.ndarray, gamma: float) -> None:
        self._values, self._vectors = eigh(np.exp(-gamma * cdist(X, X, "sqeuclidean")), driver="evd")
        self._rotated = self._vectors.T @ targets

    def solve(self, ridge: float) -> np.ndarray:
        return self._vectors @ (self._rotated / (self._values + ridge)[:, None])


class KrylovSolver:
    """Block Lanczos. K and K + ridge I have the same Krylov space, so one basis serves every ridge.

    The basis grows on demand. A solve uses the fewest blocks that meet TOLERANCE, whatever was solved before.
    """

    def __init__(self, X: np.ndarray, targets: np.ndarray, gamma: float) -> None:
        self._n, self._size = len(X), float(np.linalg.norm(targets))
        self._rows, self._panels = _exponent_factors(X, X, gamma)
        first = _orthonormal(targets, self._size)[0]
        # A product's cost is mostly the kernel's entries, so spare columns are cheap, and they save products.
        spare = X[np.linspace(0, len(X) - 1, max(_BLOCK_WIDTH - first.shape[1], 0)).astype(int)]
        first = np.linalg.qr(np.hstack([first, np.exp(-gamma * cdist(X, spare, "sqeuclidean"))]))[0]
        self._blocks, self._start = [first], first.T @ targets
        self._diagonal: list[np.ndarray] = []  # Q_jᵀ K Q_j
        self._below: list[np.ndarray] = []  # Q_{j+1}ᵀ K Q_j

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
            both = solve(pivot, np.hstack([right, below.T]), check_finite=False)
            solved.append(both[:, : right.shape[1]])
            couplings.append(both[:, right.shape[1] :])
            right, fill = -below @ solved[-1], below @ couplings[-1]
        result, coefficients = np.zeros((self._n, right.shape[1])), np.zeros_like(right)
        for step in reversed(range(len(solved))):
            coefficients = solved[step] - couplings[step] @ coefficients
            result += self._blocks[step] @ coefficients
        return result

    def _times_kernel(self, columns: np.ndarray) -> np.ndarray:
        n, width = columns.shape
        out, mirrored = aligned((len(self._panels), width, LANES)), aligned((n, padded(width)))
        rows, tile = aligned(mirrored.shape), aligned((_CHUNK, LANES))
        rows[:, :width] = columns
        _symmetric_product(self._rows, column_blocks(columns, _CHUNK), rows, self._panels, tile, out, mirrored)
        return rows_of(out, n) + mirrored[:, :width]

    def _extend(self) -> None:
        image = self._times_kernel(self._blocks[-1])
        self._diagonal.append(self._blocks[-1].T @ image)
        # Lanczos's two terms, then all blocks: the fast decay of the spectrum magnifies rounding errors.
        for earlier in self._blocks[-2:] + self._blocks:
            image -= earlier @ (earlier.T @ image)
        block, below = _orthonormal(image, self._n)  # n bounds the norm of K
        self._blocks.append(block)
        self._below.append(below)


def _orthonormal(columns: np.ndarray, scale: float) -> tuple[np.ndarray, np.ndarray]:
    """Q and R with Q R = columns, less the directions that are rounding noise at this scale."""
    left, values, right = svd(columns, full_matrices=False, check_finite=False)
    real = values > 1e-15 * scale
    return left[:, real], values[real, None] * right[real]


def ridge_solver(X: np.ndarray, targets: np.ndarray, gamma: float) -> DenseSolver | KrylovSolver:
    return (DenseSolver if len(X) <= _DENSE_ROWS else KrylovSolver)(X, targets, gamma)
