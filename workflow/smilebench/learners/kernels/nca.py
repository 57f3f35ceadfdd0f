"""The fast twin of `_nca.objective_plainly`.

A panel holds LANES rows i side by side, so that each softmax runs down one lane of a tile. As L grows, nearly
all p_ij fall below rounding error, so the tile keeps only the rows j that matter to some lane.
"""

from typing import Any

import numpy as np

from .compile import Blocks, Matrix, OutBlocks, OutIndices, OutMatrix, kernel, subroutine
from .simd import FAR, LANES, bits, entry, exp, fma, lane_sum, load, maximum, repeat, store, where
from .tiles import aligned, column_blocks, pad_last_axis, padded, rows_of

_GROUP = 6  # sums that run side by side: six accumulators still fit the registers of AVX2
_CHUNK = 64  # rows of the tile that stay in cache during the gradient's product
_NEGLIGIBLE = -50.0  # a million terms of exp(-50) times the largest are within its rounding error


class Objective:
    """`objective_plainly` as a function of the flattened map."""

    def __init__(self, X: np.ndarray, codes: np.ndarray) -> None:
        self._X = X - X.mean(axis=0)  # centred, so that products do not cancel
        self._padded = np.zeros((len(X), padded(X.shape[1], _GROUP)))
        self._padded[:, : X.shape[1]] = self._X
        self._codes = pad_last_axis(codes[None], fill=-1)  # padding is of no class, and so adds nothing
        self._tile = aligned((len(X) + 1, LANES))
        self._near = np.empty((len(X), 1), dtype=np.int64)

    def __call__(self, flat_map: np.ndarray) -> tuple[float, np.ndarray]:
        X, (n, d) = self._X, self._X.shape
        L = flat_map.reshape(-1, d)
        Z = X @ L.T
        # rows @ panel is -D_ij, up to a constant per i.
        rows = np.zeros((padded(n, _GROUP), len(L) + 1))
        rows[:n, :-1], rows[:n, -1] = 2 * Z, -np.einsum("ij,ij->i", Z, Z)
        panels = column_blocks(np.hstack([Z, np.ones((n, 1))]), LANES)
        received, sums = np.zeros((n, 1)), aligned((len(panels), self._padded.shape[1], LANES))
        right = _accumulate(rows, panels, self._padded, self._codes, self._tile, self._near, received, sums)
        cross = X.T @ rows_of(sums, n)[:, :d]
        return -right, -2 * (L @ (cross + cross.T - (received * X).T @ X)).ravel()


@kernel
def _accumulate(
    rows: Matrix,
    panels: Blocks,
    X: Matrix,
    codes: Matrix,
    tile: OutMatrix,
    near: OutIndices,
    received: OutMatrix,
    sums: OutBlocks,
) -> float:
    """Return Σ p_i, and fill in the sums from which the gradient follows.

    With w_ij = p_ij ([same class] - p_i), `sums` gets Σ_j w_ij x_j and `received` Σ_i w_ij. Σ_j w_ij is 0.
    """
    right = repeat(0.0)
    for panel in range(len(panels)):
        first = panel * LANES
        own_codes = load(codes, 0, first)
        count, largest = _keep_near(rows, panels[panel], first, tile, near)
        for place in range(count):  # in a loop of their own, the exponentials have all the registers
            store(tile, place, 0, exp(load(tile, place, 0) - largest))
        total = own = repeat(0.0)
        for place in range(count):
            value = load(tile, place, 0)
            total += value
            own += where(own_codes == entry(codes, 0, near[place, 0]), value, 0.0)
        share, scale = own / total, 1.0 / total
        right += share
        for start in range(0, count, _CHUNK):
            stop = min(start + _CHUNK, count)
            for place in range(start, stop):
                j = near[place, 0]
                same = where(own_codes == entry(codes, 0, j), 1.0, 0.0)
                weight = load(tile, place, 0) * scale * (same - share)
                store(tile, place, 0, weight)
                received[j, 0] += lane_sum(weight)
            _add_weighted_rows(X, near, tile, start, stop, sums[panel])
    return lane_sum(right)


@subroutine
def _keep_near(rows: np.ndarray, panel: np.ndarray, first: int, tile: np.ndarray, near: np.ndarray) -> tuple[int, Any]:
    """Put rows @ panel in the tile, less the rows that are negligible in every lane, and their indices in `near`.

    Returns their count and each lane's largest entry.
    """
    count, largest, lowest = 0, repeat(-FAR), repeat(-FAR)
    for start in range(0, len(rows), _GROUP):
        s0 = s1 = s2 = s3 = s4 = s5 = repeat(0.0)
        for column in range(len(panel)):
            values = load(panel, column, 0)
            s0 = fma(entry(rows, start, column), values, s0)
            s1 = fma(entry(rows, start + 1, column), values, s1)
            s2 = fma(entry(rows, start + 2, column), values, s2)
            s3 = fma(entry(rows, start + 3, column), values, s3)
            s4 = fma(entry(rows, start + 4, column), values, s4)
            s5 = fma(entry(rows, start + 5, column), values, s5)
        highest = maximum(maximum(maximum(s0, s1), maximum(s2, s3)), maximum(s4, s5))
        if not bits(lowest < highest):
            continue
        for offset, logit in enumerate((s0, s1, s2, s3, s4, s5)):
            j = start + offset
            if first <= j < first + LANES:
                store(tile, count, 0, logit)
                tile[count, j - first] = -FAR  # no row is its own neighbour
                logit = load(tile, count, 0)
            if j < len(near) and bits(lowest < logit):
                store(tile, count, 0, logit)
                near[count, 0] = j
                count, largest = count + 1, maximum(logit, largest)
                lowest = largest + _NEGLIGIBLE
    return count, largest


@subroutine
def _add_weighted_rows(
    X: np.ndarray, near: np.ndarray, weights: np.ndarray, start: int, stop: int, sums: np.ndarray
) -> None:
    """sums += X[near[start:stop]].T @ weights[start:stop]"""
    for k in range(0, len(sums), _GROUP):
        s0, s1, s2 = load(sums, k, 0), load(sums, k + 1, 0), load(sums, k + 2, 0)
        s3, s4, s5 = load(sums, k + 3, 0), load(sums, k + 4, 0), load(sums, k + 5, 0)
        for place in range(start, stop):
            j, weight = near[place, 0], load(weights, place, 0)
            s0 = fma(entry(X, j, k), weight, s0)
            s1 = fma(entry(X, j, k + 1), weight, s1)
            s2 = fma(entry(X, j, k + 2), weight, s2)
            s3 = fma(entry(X, j, k + 3), weight, s3)
            s4 = fma(entry(X, j, k + 4), weight, s4)
            s5 = fma(entry(X, j, k + 5), weight, s5)
        for offset, total in enumerate((s0, s1, s2, s3, s4, s5)):
            store(sums, k + offset, 0, total)
