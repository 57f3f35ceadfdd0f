"""Matrix products on tiles that stay in cache.

BLAS repacks its operands, which costs more than the arithmetic when one side has only a few rows.
The products, in either precision, keep a small patch of the result in registers.
Past a ragged edge they repeat the last row.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from . import simd
from .compile import subroutine
from .simd import LANES, WIDE, entry, fma, lane_sum, lanes_of, load, load_wide, store, wide_of, wide_zeros, zeros

_LONGEST_SINGLE = 10  # root mean square length of the rows; the preprocessing makes it 1
_FETCHED_PER_STEP = 2  # values; a step reads four of A, so a product fetches half as much as it reads


def _product_by(length: Any, read: Any, blank: Any) -> Any:
    """Build the product for vectors of one length, from their `lanes_of`, `load` and `zeros`."""

    @subroutine
    def product(
        A: np.ndarray,
        B: np.ndarray,
        out: np.ndarray,
        width: int,
        accumulate: bool,
        first: int = 0,
        upcoming: np.ndarray | None = None,
    ) -> None:
        """`multiply`, for the columns from `first` on. Meanwhile it fetches the matrix `upcoming` from memory."""
        last, depth, fetched = len(A) - 1, min(A.shape[1], len(B)), 0
        for j in range(first, width, length(B)):
            for i0 in range(0, len(A), 4):
                i1, i2, i3 = min(i0 + 1, last), min(i0 + 2, last), min(i0 + 3, last)
                c0 = c1 = c2 = c3 = blank(B)
                if accumulate:
                    c0, c1, c2, c3 = read(out, i0, j), read(out, i1, j), read(out, i2, j), read(out, i3, j)
                for k in range(depth):
                    if upcoming is not None:
                        simd.prefetch(upcoming, 0, fetched)
                        fetched = min(fetched + _FETCHED_PER_STEP, upcoming.size - 1)
                    b = read(B, k, j)
                    c0 = fma(entry(A, i0, k), b, c0)
                    c1 = fma(entry(A, i1, k), b, c1)
                    c2 = fma(entry(A, i2, k), b, c2)
                    c3 = fma(entry(A, i3, k), b, c3)
                store(out, i0, j, c0)
                store(out, i1, j, c1)
                store(out, i2, j, c2)
                store(out, i3, j, c3)

    return product


# The two halves of `multiply`, for kernels that need only one: it compiles faster. The wide half writes whole
# wide vectors.
multiply_narrow = _product_by(lanes_of, load, zeros)
multiply_wide = _product_by(wide_of, load_wide, wide_zeros)


@subroutine
def multiply(A: np.ndarray, B: np.ndarray, out: np.ndarray, width: int, accumulate: bool) -> None:
    """out[:len(A), :width] = A[:, :len(B)] @ B[:, :width], or += with `accumulate`, in whole narrow vectors."""
    in_wide_vectors = (width + lanes_of(B) - 1) // wide_of(B) * wide_of(B)
    multiply_wide(A, B, out, in_wide_vectors, accumulate)
    multiply_narrow(A, B, out, width, accumulate, in_wide_vectors)


@subroutine
def _row_products_2_by_2(A: np.ndarray, B: np.ndarray, out: np.ndarray, width: int, first: int) -> None:
    """`add_row_products` where a wide vector is no longer than a narrow one."""
    for i0 in range(0, len(A), 2):
        i1 = min(i0 + 1, len(A) - 1)
        for j0 in range(first, len(B), 2):
            j1 = min(j0 + 1, len(B) - 1)
            c00 = c01 = c10 = c11 = zeros(A)
            for k in range(0, width, lanes_of(A)):
                a0, a1, b0, b1 = load(A, i0, k), load(A, i1, k), load(B, j0, k), load(B, j1, k)
                c00, c01, c10, c11 = fma(a0, b0, c00), fma(a0, b1, c01), fma(a1, b0, c10), fma(a1, b1, c11)
            upper = out[i0, j0] + lane_sum(c00), out[i0, j1] + lane_sum(c01)
            lower = out[i1, j0] + lane_sum(c10), out[i1, j1] + lane_sum(c11)
            out[i0, j0], out[i0, j1] = upper
            out[i1, j0], out[i1, j1] = lower


@subroutine
def _row_products_4_by_4(A: np.ndarray, B: np.ndarray, out: np.ndarray, width: int, first: int) -> None:
    """`add_row_products` where a wide vector holds a narrow one from each of four rows of B."""
    last_A, last_B = len(A) - 1, len(B) - 1
    for j0 in range(first, len(B), 4):
        j1, j2, j3 = min(j0 + 1, last_B), min(j0 + 2, last_B), min(j0 + 3, last_B)
        for i0 in range(0, len(A), 4):
            i1, i2, i3 = min(i0 + 1, last_A), min(i0 + 2, last_A), min(i0 + 3, last_A)
            c0 = c1 = c2 = c3 = wide_zeros(A)
            for k in range(0, width, lanes_of(A)):
                b = simd.join(simd.join(load(B, j0, k), load(B, j1, k)), simd.join(load(B, j2, k), load(B, j3, k)))
                c0, c1 = fma(load(A, i0, k), b, c0), fma(load(A, i1, k), b, c1)
                c2, c3 = fma(load(A, i2, k), b, c2), fma(load(A, i3, k), b, c3)
            count = len(B) - j0
            simd.add_part_sums(out, i0, j0, c0, count)
            simd.add_part_sums(out, i1, j0, c1, count if i1 > i0 else 0)
            simd.add_part_sums(out, i2, j0, c2, count if i2 > i1 else 0)
            simd.add_part_sums(out, i3, j0, c3, count if i3 > i2 else 0)


# out[:len(A), first:len(B)] += A[:, :width] @ B[first:, :width].T, over whole narrow vectors.
add_row_products = _row_products_4_by_4 if WIDE == 4 * LANES else _row_products_2_by_2


@subroutine
def clear(out: np.ndarray) -> None:
    """out[:] = 0"""
    for a in range(len(out)):
        for b in range(0, out.shape[1], lanes_of(out)):
            store(out, a, b, zeros(out))


@subroutine
def combine(out: np.ndarray, keep: float, other: np.ndarray, weight: float) -> None:
    """out = keep * out + weight * other[:len(out)]"""
    for a in range(len(out)):
        for b in range(0, out.shape[1], lanes_of(out)):
            store(out, a, b, fma(load(out, a, b), keep, load(other, a, b) * weight))


@subroutine
def inner(A: np.ndarray, B: np.ndarray) -> float:
    """(A * B[:len(A)]).sum()"""
    total = zeros(A)
    for a in range(len(A)):
        for b in range(0, A.shape[1], lanes_of(A)):
            total = fma(load(A, a, b), load(B, a, b), total)
    return lane_sum(total)


@subroutine
def transpose(A: np.ndarray, out: np.ndarray) -> None:
    """out[:, :len(A)] = A[:, :len(out)].T"""
    for a in range(len(A)):
        for b in range(len(out)):
            out[b, a] = A[a, b]


def padded(count: int, lanes: int = LANES) -> int:
    """The count, rounded up to whole vectors."""
    return -(-count // lanes) * lanes


def per_double(precision: DTypeLike) -> int:
    """How many values take the room of one float64. Vectors and blocks are longer by that factor."""
    return 8 // np.dtype(precision).itemsize


def precision_for(X: np.ndarray, is_large: bool) -> type[np.floating]:
    """float32, which is twice as fast, for a large problem whose rows are short enough to lose little by it."""
    return np.float32 if is_large and np.vdot(X, X) <= _LONGEST_SINGLE**2 * len(X) else np.float64


def pad_last_axis(values: np.ndarray, fill: float = 0.0, precision: DTypeLike = np.float64) -> np.ndarray:
    """A copy whose last axis is filled up to whole vectors."""
    result = np.full((*values.shape[:-1], padded(values.shape[-1], LANES * per_double(precision))), fill, precision)
    result[..., : values.shape[-1]] = values
    return result


def aligned(shape: tuple[int, ...], precision: DTypeLike = np.float64) -> np.ndarray:
    """Zeros that start on a cache line, so that no vector straddles two."""
    size, lanes = math.prod(shape), LANES * per_double(precision)
    memory = np.zeros(size + lanes, precision)
    start = -memory.__array_interface__["data"][0] // memory.itemsize % lanes
    return memory[start : start + size].reshape(shape)


def column_blocks(rows: np.ndarray, width: int, precision: DTypeLike = np.float64) -> np.ndarray:
    """(n, d) rows as (blocks, d, width) columns, padded with zeros: a vector then spans several rows."""
    full, rest = divmod(len(rows), width)
    blocks = aligned((full + (rest > 0), rows.shape[1], width), precision)
    blocks[:full] = rows[: full * width].reshape(full, width, rows.shape[1]).transpose(0, 2, 1)
    blocks[full:, :, :rest] = rows[full * width :].T
    return blocks


def rows_of(blocks: np.ndarray, count: int) -> np.ndarray:
    """The inverse of `column_blocks`."""
    return blocks.transpose(0, 2, 1).reshape(-1, blocks.shape[1])[:count]
