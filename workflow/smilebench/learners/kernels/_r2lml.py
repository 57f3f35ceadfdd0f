"""R2LML's step 1: accelerated proximal gradient on one local metric.

The hinge's gradient needs B, the scatter of the other-class pairs closer than 1. Few pairs cross that line
in a step, so one bit per pair remembers its side, and B is corrected by the pairs that changed.
"""

import numpy as np

from smilebench.learners.kernels._compile import Indices, Matrix, OutBits, OutMatrix, kernel, subroutine
from smilebench.learners.kernels._simd import LANES, bits, entry, fma, lane_sum, load, repeat, store
from smilebench.learners.kernels._tiles import multiply

_GRADIENT_TOLERANCE = 1e-5
_LAST_SWEEP_COSINE = 1e-5  # Jacobi converges quadratically, so a sweep from here ends near 1e-10
_MOST_SWEEPS = 40


@subroutine
def _flip(X: np.ndarray, i: int, first: int, changed: int, now: int, B: np.ndarray, work: np.ndarray) -> None:
    """Add to B, or take from it, the pairs (i, first + lane) for the lanes set in `changed`."""
    for lane in range(LANES):
        if changed >> lane & 1:
            sign = 1.0 if now >> lane & 1 else -1.0
            for b in range(0, X.shape[1], LANES):
                store(work, 0, b, load(X, i, b) - load(X, first + lane, b))
            for b in range(0, X.shape[1], LANES):
                part = load(work, 0, b) * sign
                for a in range(len(B)):
                    store(B, a, b, fma(entry(work, 0, a), part, load(B, a, b)))


@subroutine
def _update_scatter(
    X: np.ndarray, Z: np.ndarray, starts: np.ndarray, inside: np.ndarray, B: np.ndarray, work: np.ndarray
) -> None:
    """Z holds the mapped rows as columns, then half their squared norms. Each row meets the earlier classes."""
    d = len(B)
    for code in range(1, len(starts) - 1):
        earlier, last = starts[code], starts[code + 1] - 1
        for i0 in range(earlier, last + 1, 4):
            i1, i2, i3 = min(i0 + 1, last), min(i0 + 2, last), min(i0 + 3, last)
            for j in range(0, earlier, LANES):
                c0 = c1 = c2 = c3 = 0.5 - load(Z, d, j)
                for k in range(d):
                    z = load(Z, k, j)
                    c0, c1 = fma(entry(Z, k, i0), z, c0), fma(entry(Z, k, i1), z, c1)
                    c2, c3 = fma(entry(Z, k, i2), z, c2), fma(entry(Z, k, i3), z, c3)
                # |z_i - z_j|² < 1 is z_i·z_j + 1/2 - |z_j|²/2 > |z_i|²/2
                now = bits(c0 > entry(Z, d, i0)) | bits(c1 > entry(Z, d, i1)) << 8
                now |= bits(c2 > entry(Z, d, i2)) << 16 | bits(c3 > entry(Z, d, i3)) << 24
                changed = now ^ inside[i0, j // LANES]
                if changed:
                    inside[i0, j // LANES] = now
                    changed &= ((1 << min(LANES, earlier - j)) - 1) * 0x01010101
                    for row in range(min(4, last + 1 - i0)):
                        if changed >> 8 * row & 255:
                            _flip(X, i0 + row, j, changed >> 8 * row, now >> 8 * row, B, work)


@subroutine
def _orthogonalise(G: np.ndarray, Q: np.ndarray) -> None:
    """Rotate pairs of rows of G until all are orthogonal (one-sided Jacobi), and Q's rows along with them."""
    d, width = G.shape
    for _ in range(_MOST_SWEEPS):
        settled = True
        for total in range(1, 2 * d - 2):  # pairs with one sum share no row, so their latencies overlap
            for p in range(max(0, total - d + 1), (total + 1) // 2):
                q = total - p
                pp = qq = pq = repeat(0.0)
                for k in range(0, width, LANES):
                    u, v = load(G, p, k), load(G, q, k)
                    pp, qq, pq = fma(u, u, pp), fma(v, v, qq), fma(u, v, pq)
                first, second, inner = lane_sum(pp), lane_sum(qq), lane_sum(pq)
                if inner * inner <= _LAST_SWEEP_COSINE**4 * first * second + 1e-200:
                    continue
                settled &= inner * inner <= _LAST_SWEEP_COSINE**2 * first * second
                half_gap = (second - first) / 2
                adjacent = half_gap + np.copysign(np.sqrt(half_gap * half_gap + inner * inner), half_gap)
                scale = 1 / np.sqrt(adjacent * adjacent + inner * inner)
                cosine, sine = repeat(adjacent * scale), repeat(inner * scale)
                for k in range(0, width, LANES):
                    for rows in (G, Q):
                        u, v = load(rows, p, k), load(rows, q, k)
                        store(rows, p, k, cosine * u - sine * v)
                        store(rows, q, k, fma(sine, u, cosine * v))
        if settled:
            break


@subroutine
def shrink(A: np.ndarray, threshold: float, Q: np.ndarray, G: np.ndarray, QT: np.ndarray) -> None:
    """Lower A's singular values by `threshold`, to no less than 0. All arrays are (d, padded d).

    Q's rows are the previous step's left singular vectors. From them Jacobi needs two or three sweeps, a
    fraction of what LAPACK takes, and its error is scaled by the small threshold.
    """
    d, width = A.shape
    multiply(Q, A, G, width, False)
    _orthogonalise(G, Q)
    for p in range(d):
        squared = repeat(0.0)
        for k in range(0, width, LANES):
            squared = fma(load(G, p, k), load(G, p, k), squared)
        value = np.sqrt(lane_sum(squared))
        share = threshold / value if value > threshold else 1.0
        for a in range(d):
            QT[a, p] = -share * Q[p, a]
    multiply(QT, G, A, width, True)


@kernel
def descend(
    X: Matrix,
    columns: Matrix,
    starts: Indices,
    attraction: Matrix,
    start: Matrix,
    rate: float,
    threshold: float,
    steps: int,
    Z: OutMatrix,
    B: OutMatrix,
    inside: OutBits,
) -> np.ndarray:
    """The map after `steps` steps from `start`, both (d, padded d); not finite if they diverge.

    X (n, padded d) and `columns` (d, padded n) hold the rows sorted by class, and class c begins at starts[c].
    Z (d + 1, padded n), B (d, padded d) and `inside` (n, padded n / LANES) are zeroed working space.
    """
    d, width = columns.shape
    ahead, previous, work = start.copy(), start.copy(), np.empty((1, X.shape[1]))
    squares = np.zeros((4, d, X.shape[1]))
    net, gradient, Q, QT = squares[0], squares[1], squares[2], squares[3]
    for a in range(d):
        Q[a, a] = 1.0
    for step in range(steps):
        multiply(ahead, columns, Z, width, False)
        for j in range(0, width, LANES):
            total = repeat(0.0)
            for k in range(d):
                total = fma(load(Z, k, j), load(Z, k, j), total)
            store(Z, d, j, total * 0.5)
        _update_scatter(X, Z, starts, inside, B, work)
        for a in range(d):
            for b in range(d):
                net[a, b] = 2 * (attraction[a, b] - 2 * B[a, b])  # B has each pair once, the objective twice
        multiply(ahead, net, gradient, d, False)
        largest, size = -np.inf, 0.0
        for a in range(d):
            for b in range(d):
                largest = max(largest, gradient[a, b])
                ahead[a, b] -= rate * gradient[a, b]
                size += ahead[a, b] * ahead[a, b]
        if not size < 1e60:
            ahead.fill(np.nan)
            break
        shrink(ahead, threshold, Q, gradient, QT)
        for a in range(d):
            for b in range(d):
                shrunk = ahead[a, b]
                ahead[a, b], previous[a, b] = shrunk + step / (step + 3) * (shrunk - previous[a, b]), shrunk
        if abs(largest) <= _GRADIENT_TOLERANCE:  # the authors' test: the signed maximum, not the largest size
            break
    return ahead
