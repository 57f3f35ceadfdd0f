"""One-sided Jacobi rotations. For rows that are nearly orthogonal already, they take a fraction of LAPACK's time."""

import numpy as np

from . import simd
from .compile import subroutine
from .simd import LANES, bits, entry, fma, lane_sum, load, maximum, repeat, store, where

WORK_ROWS = 6
_NORMS, _FIRST, _SECOND, _INNER, _COSINE, _SINE = range(WORK_ROWS)
_MOST_SWEEPS = 40


@subroutine
def row_product(rows: np.ndarray, p: int, q: int, width: int) -> float:
    """rows[p, :width] @ rows[q, :width]"""
    total = repeat(0.0)
    for k in range(0, width, LANES):
        total = fma(load(rows, p, k), load(rows, q, k), total)
    return lane_sum(total)


@subroutine
def _plan_rotations(work: np.ndarray, count: int, negligible: float, cosine_limit: float) -> bool:
    """From pairs' squared norms and inner products, the rotations that make them orthogonal, and their new norms.

    Returns whether all were nearly orthogonal already. Rows below `negligible` need not be so to each other.
    """
    unsettled = 0
    for k in range(0, count, LANES):
        first, second = load(work, _FIRST, k), load(work, _SECOND, k)
        product = where(maximum(first, second) > negligible, load(work, _INNER, k), 0.0)
        allowed = cosine_limit**2 * maximum(first, negligible) * maximum(second, negligible)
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
def orthogonalise(rows: np.ndarray, width: int, negligible: float, cosine_limit: float, work: np.ndarray) -> None:
    """Rotate pairs of rows until their first `width` columns are orthogonal. The other columns turn with them.

    The last sweep is one that met no cosine above the limit, and it leaves about the limit's square.
    """
    n_rows = len(rows)
    for _ in range(_MOST_SWEEPS):
        settled = True
        for p in range(n_rows):
            work[_NORMS, p] = row_product(rows, p, p, width)
        for total in range(1, 2 * n_rows - 2):  # the pairs with p + q = total share no row, so are planned together
            low = max(0, total - n_rows + 1)
            count = (total + 1) // 2 - low
            for pair in range(count):
                p, q = low + pair, total - low - pair
                work[_FIRST, pair], work[_SECOND, pair] = work[_NORMS, p], work[_NORMS, q]
                work[_INNER, pair] = row_product(rows, p, q, width)
            settled &= _plan_rotations(work, count, negligible, cosine_limit)
            for pair in range(count):
                p, q = low + pair, total - low - pair
                work[_NORMS, p], work[_NORMS, q] = work[_FIRST, pair], work[_SECOND, pair]
                cosine, sine = entry(work, _COSINE, pair), entry(work, _SINE, pair)
                for k in range(0, rows.shape[1], LANES):
                    u, v = load(rows, p, k), load(rows, q, k)
                    store(rows, p, k, fma(cosine, u, (0.0 - sine) * v))
                    store(rows, q, k, fma(sine, u, cosine * v))
        if settled:
            break
