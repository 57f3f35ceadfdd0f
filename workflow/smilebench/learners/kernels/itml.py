"""The fast twin of `_itml.project_plainly`: the same projections, in the same order.

One projection reads and writes the whole metric. Where the metric outgrows the fastest cache, a batch of pairs shares
that work: a projection corrects only the later pairs of its batch, and the metric takes all their updates at the end.
"""

from typing import NamedTuple

import numpy as np

from .compile import IndexMatrix, Matrix, OutBlocks, OutMatrix, kernel, subroutine
from .simd import LANES, entry, fma, lane_sum, load, repeat, store
from .tiles import add_row_products, aligned, clear, multiply, pad_last_axis, padded

_ROWS = 4  # summed apart, so that no multiply-add waits for the one before
_BATCH = 2 * LANES  # pairs
_MOST_UNBATCHED = 56  # features
_SIGN, _INVERSE_BOUND, _DUAL = range(3)


class Constraints(NamedTuple):
    """What the projections need of the data."""

    differences: np.ndarray  # (pairs, n_features)
    signs: np.ndarray  # (pairs,): 1 within a class, -1 across classes
    bounds: np.ndarray  # (pairs,): upper within a class, lower across classes
    prior: np.ndarray  # (n_features, n_features)
    orders: np.ndarray  # (orders, pairs): the sweeps take them in turn


def project(constraints: Constraints, gamma: float, max_iter: int, tol: float) -> tuple[np.ndarray, int, bool]:
    """The metric, the number of sweeps, and whether they converged."""
    differences, signs, bounds, prior, orders = constraints
    size = len(prior)
    metric = aligned((padded(size, _ROWS), padded(size)))
    metric[:size, :size] = prior
    pairs = np.array([signs, 1 / bounds, np.zeros(len(signs))])
    space = aligned((4, _BATCH, padded(size))), aligned((_BATCH, _BATCH))
    sweeps, converged = _sweep(metric, pad_last_axis(differences), orders, pairs, gamma, max_iter, tol, *space)
    return metric[:size, :size], sweeps, converged


@kernel
def _sweep(
    metric: OutMatrix,
    differences: Matrix,
    orders: IndexMatrix,
    pairs: OutMatrix,
    gamma: float,
    max_iter: int,
    tol: float,
    by_feature: OutBlocks,
    products: OutMatrix,
) -> tuple[int, bool]:
    """Update the metric in place. `pairs` has a column for each pair, and the last two arrays are working space."""
    previous_norm = 0.0
    for sweep in range(max_iter):
        order = orders[sweep % len(orders)]
        if len(metric) <= _MOST_UNBATCHED:
            change = _project_singly(metric, differences, order, pairs, gamma, by_feature[0])
        else:
            change = 0.0
            for first in range(0, len(order), _BATCH):
                batch = order[first : first + _BATCH]
                change += _project_batch(metric, differences, batch, pairs, gamma, by_feature, products)
        squares = 0.0
        for dual in pairs[_DUAL]:
            squares += dual * dual
        norm = np.sqrt(squares)
        if norm + previous_norm == 0 or change < tol * (norm + previous_norm):
            return sweep + 1, True
        previous_norm = norm
    return max_iter, False


@subroutine
def _press(pairs: np.ndarray, pair: int, distance: float, gamma: float) -> tuple[float, float]:
    """Move a pair's dual variable and bound. Returns the step, and the weight of u uᵀ in the metric, for u = M δ.

    Both are 0 for a pair that is within its bound and has never been pressed.
    """
    sign, damping, softness = pairs[_SIGN, pair], 1 / (1 + 1 / gamma), 1 / gamma
    step = sign * damping * (1 / distance - pairs[_INVERSE_BOUND, pair])
    if step > pairs[_DUAL, pair]:
        step = pairs[_DUAL, pair]
    if step == 0:
        return 0.0, 0.0
    pairs[_DUAL, pair] -= step
    pairs[_INVERSE_BOUND, pair] += sign * step * softness
    return step, sign * step / (1 - sign * step * distance)


@subroutine
def _project_singly(
    metric: np.ndarray, differences: np.ndarray, order: np.ndarray, pairs: np.ndarray, gamma: float, image: np.ndarray
) -> float:
    """Returns the sum of the steps' sizes."""
    size, width = metric.shape
    change = 0.0
    for pair in order:
        products = repeat(0.0)
        for column in range(0, width, LANES):
            a = b = c = d = repeat(0.0)
            for row in range(0, size, _ROWS):
                a = fma(entry(differences, pair, row), load(metric, row, column), a)
                b = fma(entry(differences, pair, row + 1), load(metric, row + 1, column), b)
                c = fma(entry(differences, pair, row + 2), load(metric, row + 2, column), c)
                d = fma(entry(differences, pair, row + 3), load(metric, row + 3, column), d)
            total = (a + b) + (c + d)
            store(image, 0, column, total)
            products = fma(total, load(differences, pair, column), products)
        step, weight = _press(pairs, pair, lane_sum(products), gamma)
        if step != 0:
            change += abs(step)
            for column in range(0, width, LANES):
                scaled = load(image, 0, column) * weight
                for first in range(0, size, _ROWS):
                    for row in range(first, first + _ROWS):
                        store(metric, row, column, fma(entry(image, 0, row), scaled, load(metric, row, column)))
    return change


@subroutine
def _project_batch(
    metric: np.ndarray,
    differences: np.ndarray,
    batch: np.ndarray,
    pairs: np.ndarray,
    gamma: float,
    by_feature: np.ndarray,
    products: np.ndarray,
) -> float:
    """Returns the sum of the steps' sizes. `products` receives δᵀ M δ' for every two pairs of the batch."""
    own_differences, images, updates, weighted_updates = by_feature[0], by_feature[1], by_feature[2], by_feature[3]
    size, width = metric.shape
    for place in range(len(batch)):
        for column in range(0, width, LANES):
            store(own_differences, place, column, load(differences, batch[place], column))
    multiply(own_differences, metric, images, width, False)
    clear(products)
    add_row_products(images, own_differences, products, width, 0)
    change, n_updates = 0.0, 0
    for place in range(len(batch)):
        step, weight = _press(pairs, batch[place], products[place, place], gamma)
        if step == 0:
            continue
        for later in range(place + 1, len(batch)):
            share = weight * products[place, later]
            _add_row(products, later, place, share)
            _add_row(images, later, place, share)
        for column in range(0, width, LANES):
            store(updates, n_updates, column, load(images, place, column))
            store(weighted_updates, n_updates, column, load(images, place, column) * weight)
        change, n_updates = change + abs(step), n_updates + 1
    if n_updates:
        multiply(updates.T[:size], weighted_updates[:n_updates], metric, width, True)
    return change


@subroutine
def _add_row(matrix: np.ndarray, row: int, other: int, share: float) -> None:
    """matrix[row] += share * matrix[other]"""
    for column in range(0, matrix.shape[1], LANES):
        store(matrix, row, column, fma(share, load(matrix, other, column), load(matrix, row, column)))
