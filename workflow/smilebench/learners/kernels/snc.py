"""SNC's loss and gradient, a block of rows at a time. A vector spans rows, so nothing is summed across lanes.

Each class subtracts its own largest logit. One exponential per pair then serves both the softmax over the
row's class and that over all classes, and p_i cannot underflow.
"""

import numpy as np

from .compile import Indices, Matrix, OutBlocks, OutMatrix, OutVector, kernel_in_either_precision, subroutine
from .simd import FAR, exp, lane, load_wide, maximum, store, where, wide_of, wide_zeros
from .tiles import (
    add_row_products,
    aligned,
    clear,
    column_blocks,
    multiply_wide,
    pad_last_axis,
    per_double,
    precision_for,
)

_BLOCK = 96
_LARGE = 100_000  # pairs of a row and a prototype
_NEGLIGIBLE = 1e-18  # beside a class's largest term of 1; squaring anything smaller could give slow subnormals


class Objective:
    """-Σ_i log p_i, where p_i sums softmax_j(-s |x_i - z_j|²) over the prototypes of i's class.

    The prototypes are sorted by class, and every class has one.
    """

    def __init__(self, X: np.ndarray, codes: np.ndarray, prototype_codes: np.ndarray) -> None:
        self._n, self._centre = len(X), X.mean(axis=0)
        centred, m = X - self._centre, len(prototype_codes)
        precision = precision_for(centred, is_large=len(X) * m > _LARGE)
        block = _BLOCK * per_double(precision)
        self._blocks = column_blocks(np.column_stack([centred, np.ones(len(X))]), block, precision)
        self._codes = column_blocks(codes[:, None], block, precision)[:, 0]
        self._bounds = np.concatenate([[0], np.cumsum(np.bincount(prototype_codes))])
        self._per_prototype = pad_last_axis(np.zeros((2, m, X.shape[1] + 1)), precision=precision)
        self._tile = aligned((m, block), precision)
        self._per_class = aligned((3, len(self._bounds) - 1, block), precision)

    def __call__(self, prototypes: np.ndarray, scale: float) -> tuple[float, np.ndarray]:
        """The loss and its gradient, for prototypes in one flat array."""
        losses, gradient = np.zeros(1), np.empty((len(self._tile), len(self._centre)), self._tile.dtype)
        self._run(prototypes, scale, losses, gradient)
        return losses[0], gradient.ravel().astype(float)

    def losses(self, prototypes: np.ndarray, scale: float, count: int) -> np.ndarray:
        """The loss at `count` scales, each twice the one before. Doubling the scale squares every exponential."""
        losses = np.zeros(count)
        self._run(prototypes, scale, losses, np.empty((0, 0), self._tile.dtype))
        return losses

    def _run(self, prototypes: np.ndarray, scale: float, losses: np.ndarray, gradient: np.ndarray) -> None:
        Z = np.ascontiguousarray(
            prototypes.reshape(len(self._tile), len(self._centre)) - self._centre, self._tile.dtype
        )
        space = (self._per_prototype, self._tile, self._per_class)
        _evaluate(self._blocks, self._codes, self._n, Z, self._bounds, scale, losses, gradient, *space)


@subroutine
def _exponentiate(tile: np.ndarray, bounds: np.ndarray, tops: np.ndarray, totals: np.ndarray, width: int) -> None:
    """Replace the logits by exp(logit - top), where `tops` and `totals` get each class's maximum and sum."""
    for code in range(len(tops)):
        for i in range(0, width, wide_of(tops)):
            top, total = wide_zeros(tops) - FAR, wide_zeros(tops)
            for j in range(bounds[code], bounds[code + 1]):
                top = maximum(load_wide(tile, j, i), top)
            for j in range(bounds[code], bounds[code + 1]):
                value = exp(load_wide(tile, j, i) - top)
                store(tile, j, i, value)
                total += value
            store(tops, code, i, top)
            store(totals, code, i, total)


@subroutine
def _double_scale(tile: np.ndarray, bounds: np.ndarray, tops: np.ndarray, totals: np.ndarray, width: int) -> None:
    """Turn what `_exponentiate` gave into what it would give at twice the scale."""
    for code in range(len(tops)):
        for i in range(0, width, wide_of(tops)):
            total = wide_zeros(tops)
            for j in range(bounds[code], bounds[code + 1]):
                value = maximum(load_wide(tile, j, i), _NEGLIGIBLE)
                store(tile, j, i, value * value)
                total += value * value
            store(tops, code, i, load_wide(tops, code, i) * 2.0)
            store(totals, code, i, total)


@subroutine
def _block_loss(tops: np.ndarray, totals: np.ndarray, codes: np.ndarray, factors: np.ndarray, width: int) -> float:
    """The rows' summed loss. A class's `factors` turn its exponentials into w: own softmax less overall softmax."""
    loss = 0.0
    for i in range(0, width, wide_of(tops)):
        top, overall = wide_zeros(tops) - FAR, wide_zeros(tops)
        own_top = own_total = wide_zeros(tops)
        for code in range(len(tops)):
            top = maximum(load_wide(tops, code, i), top)
        for code in range(len(tops)):
            share, is_own = exp(load_wide(tops, code, i) - top), load_wide(codes, 0, i) == code
            store(factors, code, i, share)
            overall += share * load_wide(totals, code, i)
            own_top = where(is_own, load_wide(tops, code, i), own_top)
            own_total = where(is_own, load_wide(totals, code, i), own_total)
        for code in range(len(tops)):
            own_part = where(load_wide(codes, 0, i) == code, 1.0 / own_total, 0.0)
            store(factors, code, i, own_part - load_wide(factors, code, i) / overall)
        # Each ratio is within a factor of the number of prototypes of 1, so their product needs one logarithm.
        gaps, ratios, product = top - own_top, overall / own_total, 1.0
        for row in range(min(wide_of(tops), width - i)):
            loss, product = loss + lane(gaps, row), product * lane(ratios, row)
        loss += np.log(product)
    return loss


@kernel_in_either_precision
def _evaluate(
    blocks: OutBlocks,
    codes: Matrix,
    n: int,
    Z: Matrix,
    bounds: Indices,
    scale: float,
    losses: OutVector,
    gradient: OutMatrix,
    per_prototype: OutBlocks,
    tile: OutMatrix,
    per_class: OutBlocks,
) -> None:
    """Add up `losses`, and fill `gradient` unless it is empty. `blocks` holds the rows as (x, 1)."""
    m, d = Z.shape
    linear, sums = per_prototype[0], per_prototype[1]  # linear @ (x, 1) is the logit; sums is Σ_i w_ij (x_i, 1)
    tops, totals, factors = per_class[0], per_class[1], per_class[2]
    clear(sums)
    for j in range(m):
        squared = 0.0
        for k in range(d):
            linear[j, k], squared = 2 * scale * Z[j, k], squared + Z[j, k] * Z[j, k]
        linear[j, d] = -scale * squared
    for block in range(len(blocks)):
        width = min(tile.shape[1], n - block * tile.shape[1])
        multiply_wide(linear, blocks[block], tile, width, False)
        _exponentiate(tile, bounds, tops, totals, width)
        for doublings in range(len(losses)):
            if doublings:
                _double_scale(tile, bounds, tops, totals, width)
            losses[doublings] += _block_loss(tops, totals, codes[block:], factors, width)
        if len(gradient):
            for code in range(len(factors)):
                for j in range(bounds[code], bounds[code + 1]):
                    for i in range(0, width, wide_of(tops)):
                        store(tile, j, i, load_wide(tile, j, i) * load_wide(factors, code, i))
            add_row_products(tile, blocks[block], sums, width, 0)
    for j in range(len(gradient)):
        for k in range(d):
            gradient[j, k] = 2 * scale * (sums[j, d] * Z[j, k] - sums[j, k])
