"""SMILE's training loop. Equation numbers are those of Dong et al. (2020).

The mapped rows L x are never formed. With M = LᵀL,

    |L x - r|² = xᵀ M x - 2 (Lᵀ r)·x + |r|²

and both gradients follow from three sums over the rows: Σ w_ij, Σ w_ij x_i and S = Σ w_ij x_i x_iᵀ.
M and S are symmetric, which halves the two products that cost n d². Rows come in blocks that stay in cache.
"""

import numpy as np

from smilebench.learners.kernels._compile import Blocks, OutBlocks, OutMatrix, OutVector, kernel, subroutine
from smilebench.learners.kernels._simd import LANES, entry, exp, fma, lane_sum, load, maximum, repeat, store, where
from smilebench.learners.kernels._tiles import add_row_products, multiply

BLOCK = 120  # rows; not a power of two, so that a block's features fall in different cache sets


@subroutine
def _mapped_norms(folded: np.ndarray, X: np.ndarray, norms: np.ndarray, width: int) -> None:
    """xᵀ M x for a block. `folded` is M's upper triangle, doubled off the diagonal, with zero rows below."""
    last = len(X) - 1
    for i in range(0, width, LANES):
        total = repeat(0.0)
        for a in range(0, last + 1, 4):
            c0 = c1 = c2 = c3 = repeat(0.0)
            for b in range(a, last + 1):
                x = load(X, b, i)
                c0, c1 = fma(entry(folded, a, b), x, c0), fma(entry(folded, a + 1, b), x, c1)
                c2, c3 = fma(entry(folded, a + 2, b), x, c2), fma(entry(folded, a + 3, b), x, c3)
            c0 = fma(c0, load(X, a, i), c1 * load(X, min(a + 1, last), i))
            c2 = fma(c2, load(X, min(a + 2, last), i), c3 * load(X, min(a + 3, last), i))
            total += c0 + c2
        store(norms, 0, i, total)


@subroutine
def _weigh(K: np.ndarray, signs: np.ndarray, per_class: int, width: int) -> tuple[float, float]:
    """Turn a block's k_ij into n w_ij / 2, in place. Returns its summed loss and its rows classed right."""
    loss = right = repeat(0.0)
    for i in range(0, width, LANES):
        margin = own = rival = repeat(0.0)
        for first in range(0, len(K), per_class):
            score = load(K, first, i)
            for j in range(first + 1, first + per_class):
                score += load(K, j, i)
            sign = load(signs, first, i)
            margin = fma(sign, score, margin)  # y h(x), Eq. 8
            own = where(sign > 0.0, score, own)
            rival = maximum(rival, where(sign < 0.0, score, 0.0))
        slope = maximum(0.0 - maximum(fma(margin, -0.5, 1.0), 0.0), -1.0)  # l'(a), Eq. 9
        is_row = load(signs, 0, i) * load(signs, 0, i) > 0.0  # padding has no signs
        loss += where(is_row, fma(slope, slope, maximum(0.0 - margin, 0.0)), 0.0)  # l(a), Eq. 9
        right += where(own > rival, 1.0, 0.0)
        for j in range(len(K)):
            store(K, j, i, load(K, j, i) * load(signs, j, i) * slope)
    return lane_sum(loss), lane_sum(right)


@subroutine
def _add_scatter(W: np.ndarray, X: np.ndarray, S: np.ndarray, scratch: np.ndarray, width: int) -> None:
    """Add a block's Σ w_ij x_i x_iᵀ to the upper triangle of S."""
    for i in range(0, width, LANES):
        total = load(W, 0, i)
        for j in range(1, len(W)):
            total += load(W, j, i)
        store(scratch, 2, i, total)
    for a in range(0, len(X), 2):
        pair = min(2, len(X) - a)
        for row in range(pair):
            for i in range(0, width, LANES):
                store(scratch, row, i, load(X, a + row, i) * load(scratch, 2, i))
        add_row_products(scratch[:pair], X, S[a:], width, a)


@subroutine
def _sweep(
    data: tuple, work: tuple, pulled: np.ndarray, R: np.ndarray, new_map: bool, scatter: bool
) -> tuple[float, float]:
    """One pass over the rows, with `pulled` = 2 R L. Fills the sums; returns what `_weigh` does."""
    blocks, signs, n, per_class = data
    folded, norms, W, scratch, sums, WX, S = work
    loss = right = 0.0
    for block in range(len(blocks)):
        X, width = blocks[block], min(BLOCK, n - block * BLOCK)
        if new_map:
            _mapped_norms(folded, X, norms[block:], width)
        multiply(pulled, X, W, width, False)
        for j in range(len(R)):
            length = 0.0
            for value in R[j]:
                length += value * value
            for i in range(0, width, LANES):
                store(W, j, i, exp(load(W, j, i) - load(norms, block, i) - length))  # k_ij, Eq. 8
        block_loss, block_right = _weigh(W, signs[block], per_class, width)
        loss, right = loss + block_loss, right + block_right
        for j in range(len(R)):
            total = repeat(0.0)
            for i in range(0, width, LANES):
                total += load(W, j, i)
            sums[j] += lane_sum(total)
        add_row_products(W, X, WX, width, 0)
        if scatter:
            _add_scatter(W, X, S, scratch, width)
    return loss, right


@subroutine
def _combine(out: np.ndarray, keep: float, other: np.ndarray, weight: float) -> None:
    """out = keep * out + weight * other"""
    for a in range(out.shape[0]):
        for b in range(out.shape[1]):
            out[a, b] = keep * out[a, b] + weight * other[a, b]


@subroutine
def _copy(out: np.ndarray, source: np.ndarray) -> float:
    """out = source; returns the squared norm."""
    squared = 0.0
    for a in range(out.shape[0]):
        for b in range(out.shape[1]):
            out[a, b] = source[a, b]
            squared += source[a, b] * source[a, b]
    return squared


@kernel
def descend(
    blocks: Blocks,
    signs: Blocks,
    n: int,
    per_class: int,
    rate: float,
    regularization: float,
    alternate: bool,
    early_stopping: bool,
    every: int,
    maps: OutBlocks,
    prototypes: OutBlocks,
    errors: OutVector,
    objectives: OutVector,
    buffer: OutMatrix,
) -> int:
    """Gradient descent on Eq. 10, for len(errors) steps. Returns the iteration kept.

    `blocks` (blocks, d, BLOCK) holds the rows; `signs` (blocks, m, BLOCK) is 1 where prototype j is of row
    i's class and -1 / (classes - 1) elsewhere. Slot 0 of `maps` (slots, p, d) and `prototypes` (slots, m, p)
    holds the start; slot s receives iteration s * every, and the last slot the iteration kept. The slot
    before the last and `buffer` (blocks + m + 3, BLOCK) are working space.
    """
    L, R = maps[0].copy(), prototypes[0].copy()
    d, m, count = L.shape[1], len(R), len(blocks)
    folded, sums, WX, S = np.zeros((d + 3, d)), np.zeros(m), np.zeros((m, d)), np.zeros((d, d))
    data = (blocks, signs, n, per_class)
    work = (folded, buffer[:count], buffer[count : count + m], buffer[count + m :], sums, WX, S)
    next_R = R.copy()
    keep, step = 1 - rate * regularization, rate * 2 / n
    kept = 0
    for iteration in range(len(errors) + 1):
        M = np.dot(L.T, L)
        for a in range(d):
            for b in range(a, d):
                folded[a, b] = M[a, b] if a == b else 2 * M[a, b]
        for half in range(2 if alternate else 1):
            pulled = np.dot(R, L)
            _combine(pulled, 1.0, pulled, 1.0)
            sums.fill(0.0)
            WX.fill(0.0)
            S.fill(0.0)
            loss, right = _sweep(data, work, pulled, R, half == 0, half == 1 or not alternate)
            if half == 1:
                break
            if iteration > 0:
                slot = iteration // every if iteration % every == 0 else len(maps) - 2
                penalty = _copy(maps[slot], L) + _copy(prototypes[slot], R)
                errors[iteration - 1] = (n - right) / n
                objectives[iteration - 1] = loss / n + regularization / 2 * penalty  # Eq. 10, c = λ/2
                if kept == 0 or not early_stopping or errors[iteration - 1] < errors[kept - 1]:
                    kept = iteration
                    _copy(maps[-1], L)
                    _copy(prototypes[-1], R)
            if iteration == len(errors):
                return kept
            mapped = np.dot(WX, L.T)  # G_r = Σ w (L x - r)
            for j in range(m):
                _combine(next_R[j : j + 1], keep + step * sums[j], mapped[j : j + 1], -step)
            if alternate:
                _copy(R, next_R)
        for a in range(d):
            for b in range(a):
                S[a, b] = S[b, a]
        stretched = np.dot(L, S)  # G_L = Σ w (r - L x) xᵀ
        _combine(stretched, 1.0, np.dot(R.T, WX), -1.0)
        _combine(L, keep, stretched, step)
        _copy(R, next_R)
    return kept
