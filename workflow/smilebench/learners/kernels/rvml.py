"""RVML's work on all pairs of rows: ridge regression with the RBF kernel, products with it, and the mean distance.

The compiled parts take a square tile at a time, so that memory stays bounded.
"""

import numpy as np
from scipy.linalg import cho_factor, cho_solve, pinvh, svd
from scipy.spatial.distance import cdist, pdist, squareform

from .compile import OutBlocks, OutMatrix, kernel
from .simd import LANES, WIDE, exp, lane_sum, load, load_wide, maximum, repeat, sqrt, store
from .tiles import aligned, column_blocks, multiply_narrow, multiply_wide, padded

_SIDE = 160
_MOST_TILES = 420  # 86 MB, which holds the kernel matrix of 4,480 rows
# On |(K + ridge I) B - V| / |V|, in the Frobenius norm. Rounding adds about ε |K| / ridge, as in any solver.
TOLERANCE = 1e-10
_DENSE_ROWS = 800  # up to here a Cholesky factor for each ridge of a grid is cheaper than the Krylov basis
_BLOCK_WIDTH = 8
_EPSILON = np.finfo(float).eps


class DenseSolver:
    """Kernel ridge regression by a Cholesky factor of the whole kernel matrix, for few rows."""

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
    """Kernel ridge regression by block Lanczos, for many rows.

    K and K + ridge I have the same Krylov space, so one basis serves every ridge.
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
    """The solver that is faster for so many rows."""
    return (DenseSolver if len(X) <= _DENSE_ROWS else KrylovSolver)(X, targets, gamma)


def _factors(X: np.ndarray, queries: np.ndarray, scale: float) -> tuple[np.ndarray, np.ndarray]:
    """Blocks of rows for X and of columns for the queries. Their products are scale |x - q|², and 0 for padding."""
    centre = X.mean(axis=0)
    X, queries = X - centre, queries - centre
    rows = scale * np.column_stack([-2 * X, np.einsum("ij,ij->i", X, X), np.ones(len(X))])
    columns = np.column_stack([queries, np.ones(len(queries)), np.einsum("ij,ij->i", queries, queries)])
    return _row_blocks(rows, rows.shape[1]), column_blocks(columns, _SIDE)


def _row_blocks(rows: np.ndarray, width: int) -> np.ndarray:
    """(blocks, _SIDE, width), padded with zeros."""
    blocks = aligned((-(-len(rows) // _SIDE), _SIDE, width))
    blocks.reshape(-1, width)[: len(rows), : rows.shape[1]] = rows
    return blocks


def kernel_product(queries: np.ndarray, X: np.ndarray, weights: np.ndarray, gamma: float) -> np.ndarray:
    """K(queries, X) @ weights, with K = exp(-gamma |q - x|²)."""
    rows, columns = _factors(X, queries, -gamma)
    width = padded(weights.shape[1])
    out = aligned((len(columns), _SIDE, width))
    _product(rows, columns, _row_blocks(weights, width), aligned((1, _SIDE, _SIDE)), 0, False, out)
    return out.reshape(-1, width)[: len(queries), : weights.shape[1]].copy()


class KernelMatrix:
    """K(X, X), to multiply by many times. It keeps the tiles of its upper triangle that fit in _MOST_TILES."""

    def __init__(self, X: np.ndarray, gamma: float) -> None:
        self._rows, self._columns = _factors(X, X, -gamma)
        in_triangle = len(self._rows) * (len(self._rows) + 1) // 2
        self._tiles = aligned((min(in_triangle, _MOST_TILES) + 1, _SIDE, _SIDE))
        self._known = 0

    def __matmul__(self, weights: np.ndarray) -> np.ndarray:
        width = padded(weights.shape[1])
        out = aligned((len(self._rows), _SIDE, width))
        _product(self._rows, self._columns, _row_blocks(weights, width), self._tiles, self._known, True, out)
        self._known = len(self._tiles) - 1
        return out.reshape(-1, width)[: len(weights), : weights.shape[1]]


@kernel
def _product(
    rows: OutBlocks, columns: OutBlocks, weights: OutBlocks, tiles: OutBlocks, known: int, upper: bool, out: OutBlocks
) -> None:
    """out += exp(rows @ columns)ᵀ weights. The first `known` tiles are filled already; the last serves all the rest.

    With `upper`, only that triangle is visited, and a tile above the diagonal adds its transpose's share too.
    Reading a tile from memory takes as long as its two products, so each of them fetches half of the next.
    """
    visited, width = 0, weights.shape[2]
    for a in range(len(rows)):
        for b in range(a if upper else 0, len(columns)):
            tile, upcoming = tiles[min(visited, len(tiles) - 1)], tiles[min(visited + 1, len(tiles) - 1)]
            if visited >= known:
                multiply_wide(rows[a], columns[b], tile, _SIDE, False)
                for j in range(_SIDE):
                    for i in range(0, _SIDE, WIDE):
                        store(tile, j, i, exp(load_wide(tile, j, i)))
            multiply_narrow(tile.T, weights[a], out[b], width, True, 0, upcoming[: _SIDE // 2])
            if upper and b > a:
                multiply_narrow(tile, weights[b], out[a], width, True, 0, upcoming[_SIDE // 2 :])
            visited += 1


def mean_distance(X: np.ndarray) -> float:
    """τ: the mean of all n² Euclidean distances, the zero diagonal included."""
    return _distance_sum(*_factors(X, X, 1.0), aligned((_SIDE, _SIDE))) / len(X) ** 2


@kernel
def _distance_sum(rows: OutBlocks, columns: OutBlocks, tile: OutMatrix) -> float:
    total = 0.0
    for a in range(len(rows)):
        for b in range(a, len(columns)):
            multiply_wide(rows[a], columns[b], tile, _SIDE, False)
            roots = repeat(0.0)
            for j in range(_SIDE):
                if a == b:
                    tile[j, j] = 0.0  # a root would magnify the rounding error
                for i in range(0, _SIDE, LANES):
                    roots += sqrt(maximum(load(tile, j, i), 0.0))
            total += lane_sum(roots) * (1 if a == b else 2)
    return total
