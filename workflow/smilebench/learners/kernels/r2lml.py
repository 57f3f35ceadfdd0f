"""R2LML's step 1, accelerated proximal gradient on one local metric, and its search for neighbours.

The hinge's gradient needs B, the scatter of the other-class pairs closer than 1. Few pairs cross that line
in a step, so one bit per pair remembers its side, and B is corrected by the pairs that changed.
"""

import numpy as np

from smilebench.learners.kernels.compile import (
    Blocks,
    Indices,
    Matrix,
    OutBits,
    OutBlocks,
    OutIndices,
    OutMatrix,
    kernel,
    subroutine,
)
from smilebench.learners.kernels.selection import offer
from smilebench.learners.kernels.shrink import WORK_ROWS, shrink
from smilebench.learners.kernels.simd import (
    LANES,
    WIDE,
    bits,
    entry,
    fma,
    load,
    load_wide,
    lowest_bit,
    pad_last_axis,
    padded,
    repeat_wide,
    store,
)
from smilebench.learners.kernels.tiles import aligned, column_blocks, multiply_narrow, multiply_wide, row_length

_GRADIENT_TOLERANCE = 1e-5


def descend(
    X: np.ndarray, starts: np.ndarray, attraction: np.ndarray, L: np.ndarray, rate: float, threshold: float, steps: int
) -> np.ndarray:
    """The map after `steps` steps from L; not finite if they diverge.

    X is sorted by class, and class c begins at starts[c]. `attraction` is the weighted scatter of same-class pairs.
    """
    (n, d), width = X.shape, row_length(len(X))
    squares = aligned((8, max(d, WORK_ROWS), padded(d)))
    squares[0, :d, :d], squares[1, :d, :d], squares[2, :d, :d], squares[3, :d, :d] = L, L, np.eye(d), attraction
    inside = np.zeros((width // WIDE, n), dtype=np.uint32)
    columns = column_blocks(X, width)[0]
    _descend(pad_last_axis(X), columns, starts, rate, threshold, steps, squares, aligned((d + 1, width)), inside)
    return squares[0, :d, :d]


@subroutine
def _flip(X: np.ndarray, i: int, first: int, changed: int, now: int, B: np.ndarray, work: np.ndarray) -> None:
    """Add to B, or take from it, the pairs (i, first + lane) for the lanes set in `changed`."""
    while changed:
        lane = lowest_bit(changed)
        changed &= changed - 1
        sign = 1.0 if now >> lane & 1 else -1.0
        for b in range(0, X.shape[1], LANES):
            store(work, 0, b, load(X, i, b) - load(X, first + lane, b))
        for b in range(0, X.shape[1], LANES):
            part = load(work, 0, b) * sign
            for a in range(min(b + LANES, len(B))):  # the upper triangle is enough
                store(B, a, b, fma(entry(work, 0, a), part, load(B, a, b)))


@subroutine
def _update_scatter(
    X: np.ndarray, Z: np.ndarray, starts: np.ndarray, inside: np.ndarray, B: np.ndarray, work: np.ndarray
) -> None:
    """Z holds the mapped rows as columns, then half their squared norms. Each row meets the earlier classes."""
    d = len(B)
    for code in range(1, len(starts) - 1):
        earlier, last = starts[code], starts[code + 1] - 1
        for j in range(0, earlier, WIDE):
            wanted, sides = (1 << min(WIDE, earlier - j)) - 1, inside[j // WIDE]
            for i0 in range(earlier, last + 1, 4):
                i1, i2, i3 = min(i0 + 1, last), min(i0 + 2, last), min(i0 + 3, last)
                c0 = c1 = c2 = c3 = 0.5 - load_wide(Z, d, j)
                for k in range(d):
                    z = load_wide(Z, k, j)
                    c0, c1 = fma(entry(Z, k, i0), z, c0), fma(entry(Z, k, i1), z, c1)
                    c2, c3 = fma(entry(Z, k, i2), z, c2), fma(entry(Z, k, i3), z, c3)
                # |z_i - z_j|² < 1 is z_i·z_j + 1/2 - |z_j|²/2 > |z_i|²/2
                close = (
                    bits(c0 > entry(Z, d, i0)),
                    bits(c1 > entry(Z, d, i1)),
                    bits(c2 > entry(Z, d, i2)),
                    bits(c3 > entry(Z, d, i3)),
                )
                for i in range(i0, i3 + 1):
                    now = close[i - i0] & wanted
                    if now != sides[i]:
                        _flip(X, i, j, now ^ sides[i], now, B, work)
                        sides[i] = now


@kernel
def _descend(
    X: Matrix,
    columns: OutMatrix,
    starts: Indices,
    rate: float,
    threshold: float,
    steps: int,
    squares: OutBlocks,
    Z: OutMatrix,
    inside: OutBits,
) -> None:
    """`squares` holds the map twice, the identity and the attraction; the result replaces the first map.

    The rest of it, Z and `inside` are zeroed working space.
    """
    d, width = len(columns), len(inside) * WIDE
    ahead, previous, Q, attraction = squares[0, :d], squares[1, :d], squares[2, :d], squares[3, :d]
    B, net, gradient, work = squares[4, :d], squares[5, :d], squares[6, :d], squares[7]
    for step in range(steps):
        multiply_wide(ahead, columns, Z, width, False)
        for j in range(0, width, WIDE):
            total = repeat_wide(0.0)
            for k in range(d):
                total = fma(load_wide(Z, k, j), load_wide(Z, k, j), total)
            store(Z, d, j, total * 0.5)
        _update_scatter(X, Z, starts, inside, B, work)
        for a in range(d):
            for b in range(a, d):
                net[a, b] = net[b, a] = 2 * (attraction[a, b] - 2 * B[a, b])  # the objective has each pair twice
        multiply_narrow(ahead, net, gradient, d, False)
        largest, size = -np.inf, 0.0
        for a in range(d):
            for b in range(d):
                largest = max(largest, gradient[a, b])
                ahead[a, b] -= rate * gradient[a, b]
                size += ahead[a, b] * ahead[a, b]
        if not size < 1e60:
            ahead[0, 0] = np.nan
            break
        shrink(ahead, threshold, Q, gradient, work)
        momentum = step / (step + 3)
        for a in range(d):
            for b in range(0, d, LANES):
                shrunk = load(ahead, a, b)
                store(ahead, a, b, fma(momentum, shrunk - load(previous, a, b), shrunk))
                store(previous, a, b, shrunk)
        if abs(largest) <= _GRADIENT_TOLERANCE:  # the authors' test: the signed maximum, not the largest size
            break


def search(
    queries: np.ndarray, query_weights: np.ndarray, X: np.ndarray, weights: np.ndarray, maps: np.ndarray, k: int
) -> tuple[np.ndarray, np.ndarray]:
    """Each query's k smallest Σ_m h_m g_mi |L_m (q - x_i)|², and their i. Both weights are (maps, rows)."""
    stacked = maps.reshape(-1, maps.shape[2])
    smallest, nearest = np.full((len(queries), k), np.inf), np.full((len(queries), k), -1, dtype=np.int64)
    references = column_blocks(np.hstack([X @ stacked.T, weights.T]), WIDE)
    _search(np.ascontiguousarray(queries @ stacked.T), query_weights.copy(), references, len(X), smallest, nearest)
    return smallest, nearest


@kernel
def _search(
    queries: Matrix, query_weights: Matrix, references: Blocks, count: int, smallest: OutMatrix, nearest: OutIndices
) -> None:
    """A query is its images under all maps, side by side. A reference is the same, followed by its weights."""
    d = queries.shape[1] // len(query_weights)
    for block in range(len(references)):
        columns = references[block]
        for i in range(len(queries)):
            total = repeat_wide(0.0)
            for metric in range(len(query_weights)):
                squared = repeat_wide(0.0)
                for feature in range(metric * d, (metric + 1) * d):
                    difference = load_wide(columns, feature, 0) - entry(queries, i, feature)
                    squared = fma(difference, difference, squared)
                weight = entry(query_weights, metric, i) * load_wide(columns, queries.shape[1] + metric, 0)
                total = fma(weight, squared, total)
            offer(total, block * WIDE, count, smallest, nearest, i)
