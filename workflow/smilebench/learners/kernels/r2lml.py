"""R2LML's step 1, accelerated proximal gradient on one local metric, and its search for neighbours.

The hinge's gradient needs B, the scatter of the other-class pairs closer than 1. Few pairs cross that line
in a step, so one bit per pair remembers its side, and B is corrected by the pairs that changed.
"""

import numpy as np

from . import simd
from .compile import Blocks, Indices, Matrix, OutBits, OutBlocks, OutIndices, OutMatrix, kernel, subroutine
from .neighbors import offer, smallest_by
from .simd import LANES, WIDE, bits, entry, fma, load, load_wide, maximum, repeat_wide, store, where
from .tiles import aligned, column_blocks, inner, multiply_narrow, multiply_wide, pad_last_axis, padded, row_length

_GRADIENT_TOLERANCE = 1e-5
_LAST_SWEEP_COSINE = 1e-5  # Jacobi converges quadratically, so a sweep from here ends near 1e-10
_MOST_SWEEPS = 40

_WORK_ROWS = 6
_NORMS, _FIRST, _SECOND, _INNER, _COSINE, _SINE = range(_WORK_ROWS)


def descend(
    X: np.ndarray, starts: np.ndarray, attraction: np.ndarray, L: np.ndarray, rate: float, threshold: float, steps: int
) -> np.ndarray:
    """The map after `steps` steps from L; not finite if they diverge.

    X is sorted by class, and class c begins at starts[c]. `attraction` is the weighted scatter of same-class pairs.
    """
    (n, d), width = X.shape, row_length(len(X))
    squares = aligned((8, max(d, _WORK_ROWS), padded(d)))
    squares[0, :d, :d], squares[1, :d, :d], squares[2, :d, :d], squares[3, :d, :d] = L, L, np.eye(d), attraction
    inside = np.zeros((width // WIDE, n), dtype=np.uint32)
    columns = column_blocks(X, width)[0]
    _descend(pad_last_axis(X), columns, starts, rate, threshold, steps, squares, aligned((d + 1, width)), inside)
    return squares[0, :d, :d]


@subroutine
def _flip(X: np.ndarray, i: int, first: int, changed: int, now: int, B: np.ndarray, work: np.ndarray) -> None:
    """Add to B, or take from it, the pairs (i, first + lane) for the lanes set in `changed`."""
    while changed:
        lane = simd.lowest_bit(changed)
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
                m0, m1 = bits(c0 > entry(Z, d, i0)), bits(c1 > entry(Z, d, i1))
                m2, m3 = bits(c2 > entry(Z, d, i2)), bits(c3 > entry(Z, d, i3))
                for i in range(i0, i3 + 1):
                    now = (m0, m1, m2, m3)[i - i0] & wanted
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
        _shrink(ahead, threshold, Q, gradient, work)
        momentum = step / (step + 3)
        for a in range(d):
            for b in range(0, d, LANES):
                shrunk = load(ahead, a, b)
                store(ahead, a, b, fma(momentum, shrunk - load(previous, a, b), shrunk))
                store(previous, a, b, shrunk)
        if abs(largest) <= _GRADIENT_TOLERANCE:  # the authors' test: the signed maximum, not the largest size
            break


@subroutine
def _plan_rotations(work: np.ndarray, count: int, negligible: float) -> bool:
    """From pairs' squared norms and inner products, the rotations that make them orthogonal, and their new norms.

    Returns whether all were nearly orthogonal already. Rows below `negligible` need not be so to each other.
    """
    unsettled = 0
    for k in range(0, count, LANES):
        first, second = load(work, _FIRST, k), load(work, _SECOND, k)
        product = where(maximum(first, second) > negligible, load(work, _INNER, k), 0.0)
        allowed = _LAST_SWEEP_COSINE**2 * maximum(first, negligible) * maximum(second, negligible)
        unsettled |= bits(product * product > allowed) & ((1 << min(LANES, count - k)) - 1)
        half_gap = (second - first) * 0.5
        radius = simd.sqrt(fma(half_gap, half_gap, fma(product, product, 1e-300)))
        tangent = product / where(half_gap < 0.0, half_gap - radius, half_gap + radius)
        cosine = 1.0 / simd.sqrt(fma(tangent, tangent, 1.0))
        store(work, _COSINE, k, cosine)
        store(work, _SINE, k, tangent * cosine)
        store(work, _FIRST, k, first - tangent * product)
        store(work, _SECOND, k, second + tangent * product)
    return unsettled == 0


@subroutine
def _orthogonalise(G: np.ndarray, Q: np.ndarray, negligible: float, work: np.ndarray) -> None:
    """Rotate pairs of rows of G until all are orthogonal (one-sided Jacobi), and Q's rows along with them."""
    d, width = G.shape
    for _ in range(_MOST_SWEEPS):
        settled = True
        for p in range(d):
            work[_NORMS, p] = inner(G[p : p + 1], G[p:])
        for total in range(1, 2 * d - 2):  # the pairs with p + q = total share no row, so they are planned together
            low = max(0, total - d + 1)
            count = (total + 1) // 2 - low
            for pair in range(count):
                p, q = low + pair, total - low - pair
                work[_FIRST, pair], work[_SECOND, pair] = work[_NORMS, p], work[_NORMS, q]
                work[_INNER, pair] = inner(G[p : p + 1], G[q:])
            settled &= _plan_rotations(work, count, negligible)
            for pair in range(count):
                p, q = low + pair, total - low - pair
                work[_NORMS, p], work[_NORMS, q] = work[_FIRST, pair], work[_SECOND, pair]
                cosine, sine = entry(work, _COSINE, pair), entry(work, _SINE, pair)
                for k in range(0, width, LANES):
                    u, v, s, t = load(G, p, k), load(G, q, k), load(Q, p, k), load(Q, q, k)
                    store(G, p, k, fma(cosine, u, (0.0 - sine) * v))
                    store(G, q, k, fma(sine, u, cosine * v))
                    store(Q, p, k, fma(cosine, s, (0.0 - sine) * t))
                    store(Q, q, k, fma(sine, s, cosine * t))
        if settled:
            break


@subroutine
def _shrink(A: np.ndarray, threshold: float, Q: np.ndarray, G: np.ndarray, work: np.ndarray) -> None:
    """The nuclear norm's proximal step: lower A's singular values by `threshold`, to no less than 0.

    G and `work` are working space. All arrays are (d, padded d), but `work` has at least _WORK_ROWS rows. Q's rows are
    the previous call's left singular vectors. From them Jacobi needs two or three sweeps, a fraction of what LAPACK
    takes, and its error is scaled by the small threshold.
    """
    d, width = A.shape
    multiply_narrow(Q, A, G, width, False)
    negligible = max(threshold**2 / d, 1e-100)  # even together, rows this short have no value above the threshold
    _orthogonalise(G, Q, negligible, work)
    for p in range(d):
        value = np.sqrt(inner(G[p : p + 1], G[p:]))
        share = threshold / value if value > threshold else 1.0
        for a in range(d):
            work[a, p] = -share * Q[p, a]
    multiply_narrow(work[:d], G, A, width, True)


def search(
    queries: np.ndarray, query_weights: np.ndarray, X: np.ndarray, weights: np.ndarray, maps: np.ndarray, k: int
) -> tuple[np.ndarray, np.ndarray]:
    """Each query's k smallest Σ_m h_m g_mi |L_m (q - x_i)|², and their i. Both weights are (maps, rows)."""
    stacked = maps.reshape(-1, maps.shape[2])
    references = column_blocks(np.hstack([X @ stacked.T, weights.T]), WIDE)
    return smallest_by(_search, len(X), k, np.ascontiguousarray(queries @ stacked.T), query_weights.copy(), references)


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
