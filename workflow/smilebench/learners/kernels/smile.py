"""SMILE's training loop: the fast twin of `step` and `objective` in `_shared/smile_equations.py`.

The mapped rows L x are never formed. With M = LᵀL,

    |L x - r|² = xᵀ M x - 2 (Lᵀ r)·x + |r|²

and both gradients follow from three sums over the rows: Σ w_ij, Σ w_ij x_i and S = Σ w_ij x_i x_iᵀ.
M and S are symmetric, which halves the two products that cost n d². Rows come in blocks that stay in cache.
"""

from typing import NamedTuple

import numpy as np

from .compile import OutBlocks, OutMatrix, OutVector, kernel_in_either_precision, subroutine
from .simd import FAR, WIDE, entry, exp, fma, lane_sum, load_wide, maximum, store, where, wide_of, wide_zeros
from .tiles import (
    add_row_products,
    aligned,
    clear,
    column_blocks,
    combine,
    inner,
    multiply_wide,
    padded,
    per_double,
    precision_for,
    transpose,
)

_LARGE = 1_000_000  # multiply-adds to a step
_BLOCK = 160  # rows; not a power of two, so that a block's features fall in different cache sets


class Course(NamedTuple):
    """The course of a descent."""

    kept: int  # the iteration kept, from 1
    errors: np.ndarray  # after each step
    objectives: np.ndarray  # after each step
    maps: np.ndarray  # at iterations 0, every, 2 every, ... and last at the one kept
    prototypes: np.ndarray  # at the same iterations


def descend(
    X: np.ndarray,
    signs: np.ndarray,
    L: np.ndarray,
    R: np.ndarray,
    *,
    regularization: float,
    rate: float,
    steps: int,
    every: int,
    alternate: bool,
    early_stopping: bool,
) -> Course:
    """Gradient descent on Eq. 10 from L and R. `signs` is what `class_signs` gives."""
    n_classes, per_class, p = R.shape
    m, slots = n_classes * per_class, steps // every + 2
    precision = precision_for(X, is_large=X.size * (X.shape[1] + 4 * m) > _LARGE)
    block, wide = _BLOCK * per_double(precision), WIDE * per_double(precision)
    maps, prototypes = np.zeros((slots, *L.shape), precision), np.zeros((slots, m, p), precision)
    maps[0], prototypes[0] = L, R.reshape(m, p)
    errors, objectives = np.empty(steps), np.empty(steps)
    blocks = column_blocks(X, block, precision)
    data = blocks, column_blocks(signs, block, precision), len(X)
    settings = float(regularization), float(rate), bool(alternate), bool(early_stopping), int(every)
    by_feature = aligned((7, max(X.shape[1] + 3, m), padded(X.shape[1], wide)), precision)
    space = by_feature, np.zeros((p + 2, m), precision), aligned((len(blocks) + m + 5, block), precision)
    kept = _descend(*data, *settings, maps, prototypes, errors, objectives, *space)
    return Course(kept, errors, objectives, maps.astype(float), prototypes.astype(float).reshape(slots, *R.shape))


@subroutine
def _mapped_norms(folded: np.ndarray, X: np.ndarray, norms: np.ndarray, width: int) -> None:
    """xᵀ M x for a block. `folded` is M's upper triangle, doubled off the diagonal, with zero rows below."""
    last = len(X) - 1
    for i in range(0, width, wide_of(X)):
        total = wide_zeros(X)
        for a in range(0, last + 1, 4):
            c0 = c1 = c2 = c3 = wide_zeros(X)
            for b in range(a, last + 1):
                x = load_wide(X, b, i)
                c0, c1 = fma(entry(folded, a, b), x, c0), fma(entry(folded, a + 1, b), x, c1)
                c2, c3 = fma(entry(folded, a + 2, b), x, c2), fma(entry(folded, a + 3, b), x, c3)
            total = fma(c0, load_wide(X, a, i), fma(c1, load_wide(X, min(a + 1, last), i), total))
            total = fma(c2, load_wide(X, min(a + 2, last), i), fma(c3, load_wide(X, min(a + 3, last), i), total))
        store(norms, 0, i, total)


@subroutine
def _exponentiate(W: np.ndarray, norms: np.ndarray, lengths: np.ndarray, width: int) -> None:
    """Turn a block's (Lᵀ r)·x into k_ij, in place. Where k_ij underflows, its exponent stays, which is negative.

    In a loop of their own, the exponentials need not wait for each other.
    """
    for j in range(len(W)):
        for i in range(0, width, wide_of(W)):
            exponent = fma(load_wide(W, j, i), 2.0, 0.0 - lengths[j]) - load_wide(norms, 0, i)
            k = exp(where(exponent > 0.0, 0.0, exponent))  # it is above 0 by rounding alone
            store(W, j, i, where(k == 0.0, exponent, k))


@subroutine
def _weigh(W: np.ndarray, signs: np.ndarray, width: int) -> tuple[float, float]:
    """Turn what `_exponentiate` gave into n w_ij / 2, in place. Returns the summed loss and the rows classed right."""
    per_class = len(W) // len(signs)
    loss = right = wide_zeros(W)
    for i in range(0, width, wide_of(W)):
        margin = wide_zeros(W)
        own = rival = margin - FAR
        for code in range(len(signs)):
            score, nearest = wide_zeros(W), wide_zeros(W) - FAR
            for j in range(code * per_class, (code + 1) * per_class):
                score, nearest = score + maximum(0.0, load_wide(W, j, i)), maximum(load_wide(W, j, i), nearest)
            sign = load_wide(signs, code, i)
            margin = fma(sign, score, margin)  # y h(x), Eq. 8
            standing = where(score > 0.0, score, nearest)  # where the scores underflow, the nearest prototype decides
            own = where(sign > 0.0, standing, own)
            rival = where(sign < 0.0, maximum(rival, standing), rival)
        slope = maximum(0.0 - maximum(fma(margin, -0.5, 1.0), 0.0), -1.0)  # l'(a), Eq. 9
        losses = fma(slope, slope, maximum(0.0 - margin, 0.0))  # l(a), Eq. 9
        loss += where(load_wide(signs, 0, i) == 0.0, 0.0, losses)  # padding has no signs
        right += where(own > rival, 1.0, 0.0)
        for code in range(len(signs)):
            factor = load_wide(signs, code, i) * slope
            for j in range(code * per_class, (code + 1) * per_class):
                store(W, j, i, maximum(0.0, load_wide(W, j, i)) * factor)
    return lane_sum(loss), lane_sum(right)


@subroutine
def _add_scatter(W: np.ndarray, X: np.ndarray, S: np.ndarray, scratch: np.ndarray, width: int) -> None:
    """Add a block's Σ w_ij x_i x_iᵀ to the upper triangle of S, four features at a time."""
    for i in range(0, width, wide_of(X)):
        total = wide_zeros(X)
        for j in range(len(W)):
            total += load_wide(W, j, i)
        store(scratch, 4, i, total)
    for a in range(0, len(X), 4):
        count = min(4, len(X) - a)
        for row in range(count):
            for i in range(0, width, wide_of(X)):
                store(scratch, row, i, load_wide(X, a + row, i) * load_wide(scratch, 4, i))
        add_row_products(scratch[:count], X, S[a:], width, a)


@subroutine
def _add_row_sums(W: np.ndarray, sums: np.ndarray, width: int) -> None:
    for j in range(len(W)):
        total = wide_zeros(W)
        for i in range(0, width, wide_of(W)):
            total += load_wide(W, j, i)
        sums[j] += lane_sum(total)


@subroutine
def _copy(out: np.ndarray, values: np.ndarray, columns: int) -> None:
    for a in range(len(out)):
        for b in range(columns):
            out[a, b] = values[a, b]


@kernel_in_either_precision
def _descend(
    blocks: OutBlocks,
    signs: OutBlocks,
    n: int,
    regularization: float,
    rate: float,
    alternate: bool,
    early_stopping: bool,
    every: int,
    maps: OutBlocks,
    prototypes: OutBlocks,
    errors: OutVector,
    objectives: OutVector,
    by_feature: OutBlocks,
    by_prototype: OutMatrix,
    by_row: OutMatrix,
) -> int:
    """Take len(errors) steps, and return the iteration kept.

    Slot 0 of `maps` and `prototypes` holds the start. Slot s receives iteration s * every, and the last slot
    the iteration kept. The last three arrays are zeroed working space, named for their last axis.
    """
    _, p, d = maps.shape
    m, count, length = prototypes.shape[1], len(blocks), blocks.shape[2]
    L, LT, R, folded = by_feature[0, :p], by_feature[1, :d], by_feature[2, :m], by_feature[3]
    S, WX, product = by_feature[4, :d], by_feature[5, :m], by_feature[6]
    RT, sums, lengths = by_prototype[:p], by_prototype[p], by_prototype[p + 1]
    norms, W, scratch = by_row[:count], by_row[count : count + m], by_row[count + m :]
    _copy(L, maps[0], d)
    _copy(R, prototypes[0], p)
    keep, step = 1 - rate * regularization, rate * 2 / n
    kept = 0
    for iteration in range(len(errors) + 1):
        transpose(L, LT)
        for a in range(0, d, wide_of(L)):  # the upper triangle is enough
            multiply_wide(LT[a : a + wide_of(L)], L, folded[a:], d, False, a)
        for a in range(d):
            for b in range(a):
                folded[a, b] = 0.0
            for b in range(a + 1, d):
                folded[a, b] *= 2

        for half in range(2 if alternate else 1):
            moves_prototypes, moves_map = half == 0, half == 1 or not alternate
            multiply_wide(R, L, product, d, False)
            for j in range(m):
                sums[j], lengths[j] = 0.0, inner(R[j : j + 1], R[j:])
            clear(WX)
            clear(S)
            loss = right = 0.0
            for block in range(count):
                X, width = blocks[block], min(length, n - block * length)
                if half == 0:
                    _mapped_norms(folded, X, norms[block:], width)
                multiply_wide(product[:m], X, W, width, False)
                _exponentiate(W, norms[block:], lengths, width)
                block_loss, block_right = _weigh(W, signs[block], width)
                loss, right = loss + block_loss, right + block_right
                add_row_products(W, X, WX, width, 0)
                if moves_prototypes:
                    _add_row_sums(W, sums, width)
                if moves_map:
                    _add_scatter(W, X, S, scratch, width)

            if half == 0 and iteration > 0:
                errors[iteration - 1] = (n - right) / n
                penalty = inner(L, L) + inner(R, R)
                objectives[iteration - 1] = loss / n + regularization / 2 * penalty  # Eq. 10
                if iteration % every == 0:
                    _copy(maps[iteration // every], L, d)
                    _copy(prototypes[iteration // every], R, p)
                if kept == 0 or not early_stopping or errors[iteration - 1] < errors[kept - 1]:
                    kept = iteration
                    _copy(maps[-1], L, d)
                    _copy(prototypes[-1], R, p)
            if iteration == len(errors):
                return kept

            if moves_map:  # by Σ w (r - L x) xᵀ = Rᵀ WX - L S; LT keeps the old map for the prototypes
                for a in range(d):
                    for b in range(a):
                        S[a, b] = S[b, a]
                multiply_wide(L, S, product, d, False)
                combine(L, keep, product, step)
                transpose(R, RT)
                multiply_wide(RT, WX, product, d, False)
                combine(L, 1.0, product, -step)
            if moves_prototypes:  # by Σ w (L x - r)
                multiply_wide(WX, LT, product, p, False)
                for j in range(m):
                    combine(R[j : j + 1], keep + step * sums[j], product[j:], -step)
    return kept
