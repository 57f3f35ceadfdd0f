"""Matrix products on tiles that stay in cache.

BLAS repacks its operands, which costs more than the arithmetic when one side has only a few rows.
Both products hold four vector accumulators; past a ragged edge they repeat the last row.
"""

import math

import numpy as np

from smilebench.learners.kernels._compile import subroutine
from smilebench.learners.kernels._simd import LANES, entry, fma, lane_sum, load, repeat, store


@subroutine
def multiply(A: np.ndarray, B: np.ndarray, out: np.ndarray, width: int, accumulate: bool) -> None:
    """out[:len(A), :width] = A[:, :len(B)] @ B[:, :width], or += with `accumulate`, in whole vectors."""
    rows, depth = len(A), min(A.shape[1], len(B))
    for i0 in range(0, rows, 4):
        i1, i2, i3 = min(i0 + 1, rows - 1), min(i0 + 2, rows - 1), min(i0 + 3, rows - 1)
        for j in range(0, width, LANES):
            c0 = c1 = c2 = c3 = repeat(0.0)
            if accumulate:
                c0, c1, c2, c3 = load(out, i0, j), load(out, i1, j), load(out, i2, j), load(out, i3, j)
            for k in range(depth):
                b = load(B, k, j)
                c0 = fma(entry(A, i0, k), b, c0)
                c1 = fma(entry(A, i1, k), b, c1)
                c2 = fma(entry(A, i2, k), b, c2)
                c3 = fma(entry(A, i3, k), b, c3)
            store(out, i0, j, c0)
            store(out, i1, j, c1)
            store(out, i2, j, c2)
            store(out, i3, j, c3)


@subroutine
def add_row_products(A: np.ndarray, B: np.ndarray, out: np.ndarray, width: int, first: int) -> None:
    """out[:len(A), first:] += A[:, :width] @ B[first:, :width].T, over whole vectors."""
    for i0 in range(0, len(A), 2):
        i1 = min(i0 + 1, len(A) - 1)
        for j0 in range(first, len(B), 2):
            j1 = min(j0 + 1, len(B) - 1)
            c00 = c01 = c10 = c11 = repeat(0.0)
            for k in range(0, width, LANES):
                a0, a1, b0, b1 = load(A, i0, k), load(A, i1, k), load(B, j0, k), load(B, j1, k)
                c00, c01, c10, c11 = fma(a0, b0, c00), fma(a0, b1, c01), fma(a1, b0, c10), fma(a1, b1, c11)
            out[i0, j0], out[i0, j1], out[i1, j0], out[i1, j1] = (
                out[i0, j0] + lane_sum(c00),
                out[i0, j1] + lane_sum(c01),
                out[i1, j0] + lane_sum(c10),
                out[i1, j1] + lane_sum(c11),
            )


def aligned(shape: tuple[int, ...]) -> np.ndarray:
    """Zeros that start on a cache line, so that no vector straddles two."""
    size = math.prod(shape)
    memory = np.zeros(size + LANES)
    start = -memory.__array_interface__["data"][0] // 8 % LANES
    return memory[start : start + size].reshape(shape)


def column_blocks(rows: np.ndarray, width: int) -> np.ndarray:
    """(n, d) rows as (blocks, d, width) columns, padded with zeros: a vector then spans LANES rows."""
    count = -(-len(rows) // width)
    whole = np.zeros((count * width, rows.shape[1]))
    whole[: len(rows)] = rows
    blocks = aligned((count, rows.shape[1], width))
    blocks[:] = whole.reshape(count, width, rows.shape[1]).transpose(0, 2, 1)
    return blocks


def rows_of(blocks: np.ndarray, count: int) -> np.ndarray:
    """The inverse of `column_blocks`."""
    return blocks.transpose(0, 2, 1).reshape(-1, blocks.shape[1])[:count]
