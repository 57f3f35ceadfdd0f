"""The proximal step of the nuclear norm, for a matrix that changes little from one call to the next."""

import numpy as np

from smilebench.learners.kernels.compile import subroutine
from smilebench.learners.kernels.simd import (
    LANES,
    bits,
    entry,
    fma,
    lane_sum,
    load,
    maximum,
    repeat,
    sqrt,
    store,
    where,
)
from smilebench.learners.kernels.tiles import multiply_narrow

_LAST_SWEEP_COSINE = 1e-5  # Jacobi converges quadratically, so a sweep from here ends near 1e-10
_MOST_SWEEPS = 40

WORK_ROWS = 6
_NORMS, _FIRST, _SECOND, _INNER, _COSINE, _SINE = range(WORK_ROWS)


@subroutine
def _inner(G: np.ndarray, p: int, q: int) -> float:
    total = repeat(0.0)
    for k in range(0, G.shape[1], LANES):
        total = fma(load(G, p, k), load(G, q, k), total)
    return lane_sum(total)


@subroutine
def _plan_rotations(work: np.ndarray, count: int, negligible: float) -> bool:
    """From pairs' squared norms and inner products, the rotations that make them orthogonal, and their new norms.

    Returns whether all were nearly orthogonal already. Rows below `negligible` need not be so to each other.
    """
    unsettled = 0
    for k in range(0, count, LANES):
        first, second = load(work, _FIRST, k), load(work, _SECOND, k)
        inner = where(maximum(first, second) > negligible, load(work, _INNER, k), 0.0)
        allowed = _LAST_SWEEP_COSINE**2 * maximum(first, negligible) * maximum(second, negligible)
        unsettled |= bits(inner * inner > allowed) & ((1 << min(LANES, count - k)) - 1)
        half_gap = (second - first) * 0.5
        radius = sqrt(fma(half_gap, half_gap, fma(inner, inner, 1e-300)))
        tangent = inner / where(half_gap < 0.0, half_gap - radius, half_gap + radius)
        cosine = 1.0 / sqrt(fma(tangent, tangent, 1.0))
        store(work, _COSINE, k, cosine)
        store(work, _SINE, k, tangent * cosine)
        store(work, _FIRST, k, first - tangent * inner)
        store(work, _SECOND, k, second + tangent * inner)
    return unsettled == 0


@subroutine
def _orthogonalise(G: np.ndarray, Q: np.ndarray, negligible: float, work: np.ndarray) -> None:
    """Rotate pairs of rows of G until all are orthogonal (one-sided Jacobi), and Q's rows along with them."""
    d, width = G.shape
    for _ in range(_MOST_SWEEPS):
        settled = True
        for p in range(d):
            work[_NORMS, p] = _inner(G, p, p)
        for total in range(1, 2 * d - 2):  # the pairs with p + q = total share no row, so they are planned together
            low = max(0, total - d + 1)
            count = (total + 1) // 2 - low
            for pair in range(count):
                p, q = low + pair, total - low - pair
                work[_FIRST, pair], work[_SECOND, pair] = work[_NORMS, p], work[_NORMS, q]
                work[_INNER, pair] = _inner(G, p, q)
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
def shrink(A: np.ndarray, threshold: float, Q: np.ndarray, G: np.ndarray, work: np.ndarray) -> None:
    """Lower A's singular values by `threshold`, to no less than 0. G and `work` are working space.

    All arrays are (d, padded d), but `work` has at least WORK_ROWS rows. Q's rows are the previous call's left singular
    vectors. From them Jacobi needs two or three sweeps, a fraction of what LAPACK takes, and its error is scaled
    by the small threshold.
    """
    d, width = A.shape
    multiply_narrow(Q, A, G, width, False)
    negligible = max(threshold**2 / d, 1e-100)  # even together, rows this short have no value above the threshold
    _orthogonalise(G, Q, negligible, work)
    for p in range(d):
        value = np.sqrt(_inner(G, p, p))
        share = threshold / value if value > threshold else 1.0
        for a in range(d):
            work[a, p] = -share * Q[p, a]
    multiply_narrow(work[:d], G, A, width, True)
