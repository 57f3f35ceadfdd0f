"""RVML's work on all pairs of rows, a square tile at a time: products with the RBF kernel, and the mean distance."""

import numpy as np

from smilebench.learners.kernels.compile import OutBlocks, OutMatrix, kernel, subroutine
from smilebench.learners.kernels.simd import LANES, WIDE, exp, lane_sum, load, load_wide, maximum, repeat, sqrt, store
from smilebench.learners.kernels.tiles import add_row_products, aligned, column_blocks, multiply_wide, rows_of

_SIDE = 160
_MOST_TILES = 420  # 86 MB, which holds the kernel matrix of 4,480 rows


def _factors(X: np.ndarray, queries: np.ndarray, scale: float) -> tuple[np.ndarray, np.ndarray]:
    """Blocks of rows for X and of columns for the queries. Their products are scale |x - q|², and 0 for padding."""
    centre = X.mean(axis=0)
    X, queries = X - centre, queries - centre
    rows = scale * np.column_stack([-2 * X, np.einsum("ij,ij->i", X, X), np.ones(len(X))])
    columns = np.column_stack([queries, np.ones(len(queries)), np.einsum("ij,ij->i", queries, queries)])
    row_blocks = np.zeros((-(-len(X) // _SIDE), _SIDE, rows.shape[1]))
    row_blocks.reshape(-1, rows.shape[1])[: len(X)] = rows
    return row_blocks, column_blocks(columns, _SIDE)


@subroutine
def _fill_tile(rows: np.ndarray, columns: np.ndarray, tile: np.ndarray) -> None:
    multiply_wide(rows, columns, tile, _SIDE, False)
    for j in range(_SIDE):
        for i in range(0, _SIDE, WIDE):
            store(tile, j, i, exp(load_wide(tile, j, i)))


def kernel_product(queries: np.ndarray, X: np.ndarray, weights: np.ndarray, gamma: float) -> np.ndarray:
    """K(queries, X) @ weights, with K = exp(-gamma |q - x|²)."""
    rows, columns = _factors(X, queries, -gamma)
    out = aligned((len(columns), weights.shape[1], _SIDE))
    _product(rows, columns, column_blocks(weights, _SIDE), aligned((1, _SIDE, _SIDE)), 0, False, out)
    return rows_of(out, len(queries))


class KernelMatrix:
    """K(X, X), to multiply by many times. It keeps the tiles of its upper triangle that fit in _MOST_TILES."""

    def __init__(self, X: np.ndarray, gamma: float) -> None:
        self._rows, self._columns = _factors(X, X, -gamma)
        in_triangle = len(self._rows) * (len(self._rows) + 1) // 2
        self._tiles = aligned((min(in_triangle, _MOST_TILES) + 1, _SIDE, _SIDE))
        self._known = 0

    def __matmul__(self, weights: np.ndarray) -> np.ndarray:
        blocks = column_blocks(weights, _SIDE)
        out = aligned(blocks.shape)
        _product(self._rows, self._columns, blocks, self._tiles, self._known, True, out)
        self._known = len(self._tiles) - 1
        return rows_of(out, len(weights))


@kernel
def _product(
    rows: OutBlocks,
    columns: OutBlocks,
    weights: OutBlocks,
    tiles: OutBlocks,
    known: int,
    symmetric: bool,
    out: OutBlocks,
) -> None:
    """out += weightsᵀ exp(rows @ columns). The first `known` tiles are filled already; the last serves all the rest.

    If `symmetric`, only the upper triangle is visited, and a tile above the diagonal adds its transpose's share too.
    """
    visited = 0
    for a in range(len(rows)):
        for b in range(a if symmetric else 0, len(columns)):
            tile = tiles[min(visited, len(tiles) - 1)]
            if visited >= known:
                _fill_tile(rows[a], columns[b], tile)
            if symmetric and b > a:
                add_row_products(weights[b], tile, out[a], _SIDE, 0)
            multiply_wide(weights[a], tile, out[b], _SIDE, True)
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
