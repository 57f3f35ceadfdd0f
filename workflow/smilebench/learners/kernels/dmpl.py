"""DMPL's descent: by turns a projected gradient step on the metric M and a gradient step on the prototypes Z.

A step that lowers the objective is taken, and the next is a tenth longer; any other is dropped, and the next halved.
xᵀ M x cancels in the hinges and enters the pull through one fixed scatter, so the objective costs n m d.
"""

import numpy as np

from .compile import Matrix, OutBlocks, OutMatrix, OutVector, Vector, kernel, subroutine
from .simd import FAR, WIDE, lane_sum, load_wide, repeat_wide, store, where
from .tiles import add_row_products, aligned, clear, column_blocks, combine, inner, multiply_wide, padded, transpose

_FIRST_STEP = 0.1
_PATIENCE = 10  # passes over which the objective must fall by the share _PROGRESS
_PROGRESS = 1e-5
_SMALLEST_TRACE = 1e-8  # at small μ the optimum can be M = 0, where all prototypes tie
_BLOCK = 160


def descend(
    X: np.ndarray, codes: np.ndarray, Z: np.ndarray, prototype_codes: np.ndarray, mu: float, passes: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """From the identity and Z: the last M and Z, and the objective at the start and after each pass."""
    m, d = Z.shape
    matrices, curve = aligned((8, max(d, m), padded(d + 1, WIDE))), np.empty(passes + 1)
    matrices[0, :d, :d], matrices[1, :m, :d], matrices[2, :d, :d] = np.eye(d), Z, (1 - mu) * X.T @ X / len(X)
    blocks = column_blocks(np.column_stack([X, np.ones(len(X))]), _BLOCK)
    classes = column_blocks(codes[:, None] + 1.0, _BLOCK)[:, 0]  # from 1, so that padding is of no class
    left, tile = np.zeros((d, max(d, m))), aligned((m, _BLOCK))
    taken = _descend(blocks, classes, len(X), prototype_codes + 1.0, mu, matrices, left, tile, curve)
    return matrices[0, :d, :d].copy(), matrices[1, :m, :d].copy(), curve[: taken + 1].copy()


@subroutine
def _weigh(tile: np.ndarray, codes: np.ndarray, prototype_codes: np.ndarray, mu: float, width: int) -> float:
    """Turn a block's D - xᵀ M x into n w_ij, in place, and return its summed loss."""
    loss = repeat_wide(0.0)
    for i in range(0, width, WIDE):
        own, nearest, target = load_wide(codes, 0, i), repeat_wide(FAR), repeat_wide(-1.0)
        for j in range(len(tile)):
            distance = where(own == prototype_codes[j], load_wide(tile, j, i), FAR)
            target, nearest = where(distance < nearest, j, target), where(distance < nearest, distance, nearest)
        nearest = where(own > 0.0, nearest, -FAR)  # padding activates no hinge
        pull = where(own > 0.0, 1 - mu, 0.0)
        loss += pull * nearest
        for j in range(len(tile)):
            hinge = where(own == prototype_codes[j], 0.0, 1.0 + nearest - load_wide(tile, j, i))
            push = where(hinge > 0.0, mu, 0.0)
            loss, pull = loss + push * hinge, pull + push
            store(tile, j, i, 0.0 - push)
        for j in range(len(tile)):
            store(tile, j, i, where(target == j, pull, load_wide(tile, j, i)))
    return lane_sum(loss)


@subroutine
def _objective(data: tuple, M: np.ndarray, Z: np.ndarray, sums: np.ndarray) -> float:
    """The objective. `sums` gets Σ_i w_ij (x_i, 1), from which both gradients follow."""
    blocks, codes, n, prototype_codes, mu, scatter, linear, tile = data
    d = len(M)
    multiply_wide(Z, M, linear, d, False)
    for j in range(len(Z)):  # linear @ (x, 1) is to be D - xᵀ M x
        linear[j, d] = 0.0
        offset = inner(linear[j : j + 1], Z[j:])
        combine(linear[j : j + 1], -2.0, Z[j:], 0.0)
        linear[j, d] = offset
    clear(sums)
    loss = 0.0
    for block in range(len(blocks)):
        width = min(_BLOCK, n - block * _BLOCK)
        multiply_wide(linear, blocks[block], tile, width, False)
        loss += _weigh(tile, codes[block:], prototype_codes, mu, width)
        add_row_products(tile, blocks[block], sums, width, 0)
    combine(sums, 1 / n, sums, 0.0)
    return inner(M, scatter) + loss / n


@subroutine
def _pulls(Z: np.ndarray, sums: np.ndarray, d: int, share: float, out: np.ndarray) -> None:
    """out_j = Σ_i w_ij (share z_j - x_i)"""
    for j in range(len(Z)):
        for k in range(d):
            out[j, k] = share * sums[j, d] * Z[j, k] - sums[j, k]


@kernel
def _descend(
    blocks: OutBlocks,
    codes: Matrix,
    n: int,
    prototype_codes: Vector,
    mu: float,
    matrices: OutBlocks,
    left: OutMatrix,
    tile: OutMatrix,
    curve: OutVector,
) -> int:
    """Fill `curve`, and return the number of passes. `matrices` holds M, Z and the pull's scatter, then zeros."""
    d, m = blocks.shape[1] - 1, len(tile)
    M, Z, scatter, sums, trial_sums = matrices[0, :d], matrices[1, :m], matrices[2], matrices[3, :m], matrices[4, :m]
    right, trial = matrices[5], matrices[6]  # left @ right is a product that goes into `trial`
    data = (blocks, codes, n, prototype_codes, mu, scatter, matrices[7, :m], tile)
    value = curve[0] = _objective(data, M, Z, sums)
    metric_step = prototype_step = _FIRST_STEP
    for done in range(1, len(curve)):
        # The gradient in M is scatter + H + Hᵀ, with H = Σ w z (z / 2 - x)ᵀ.
        _pulls(Z, sums, d, 0.5, right)
        transpose(Z, left)
        multiply_wide(left, right[:m], trial, d, False)
        for a in range(d):
            for b in range(d):
                left[a, b] = M[a, b] - metric_step * (scatter[a, b] + trial[a, b] + trial[b, a])
        values, vectors = np.linalg.eigh(left[:, :d])
        rank, trace = 0, 0.0  # of the projection, which drops the negative eigenvalues
        for a in range(d):
            if values[a] > 0:
                for b in range(d):
                    left[b, rank], right[rank, b] = vectors[b, a], values[a] * vectors[b, a]
                rank, trace = rank + 1, trace + values[a]
        multiply_wide(left, right[:rank], trial, d, False)
        trial_value = _objective(data, trial[:d], Z, trial_sums)
        if trial_value < value and trace > _SMALLEST_TRACE:
            combine(M, 0.0, trial, 1.0)
            value, sums, trial_sums, metric_step = trial_value, trial_sums, sums, metric_step * 1.1
        else:
            metric_step /= 2

        # The gradient in Z is 2 Σ w (z - x) M.
        _pulls(Z, sums, d, 1.0, right)
        multiply_wide(right[:m], M, trial, d, False)
        combine(trial[:m], -2 * prototype_step, Z, 1.0)
        trial_value = _objective(data, M, trial[:m], trial_sums)
        if trial_value < value:
            combine(Z, 0.0, trial, 1.0)
            value, sums, trial_sums, prototype_step = trial_value, trial_sums, sums, prototype_step * 1.1
        else:
            prototype_step /= 2

        curve[done] = value
        if done >= _PATIENCE and curve[done - _PATIENCE] - value <= _PROGRESS * value:
            return done
    return len(curve) - 1
