"""The fast twin of `_itml.project_plainly`."""

from typing import NamedTuple

import numpy as np

from .compile import IndexMatrix, Matrix, OutMatrix, kernel
from .simd import LANES, entry, fma, lane_sum, load, repeat, store
from .tiles import aligned, pad_last_axis, padded

_ROWS = 4  # summed apart, so that no multiply-add waits for the one before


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
    pairs, image = np.array([signs, 1 / bounds, np.zeros(len(signs))]), aligned((1, padded(size)))
    sweeps, converged = _sweep(metric, pad_last_axis(differences), orders, pairs, image, gamma, max_iter, tol)
    return metric[:size, :size], sweeps, converged


@kernel
def _sweep(
    metric: OutMatrix,
    differences: Matrix,
    orders: IndexMatrix,
    pairs: OutMatrix,
    image: OutMatrix,
    gamma: float,
    max_iter: int,
    tol: float,
) -> tuple[int, bool]:
    """Update the metric in place. `pairs` has a column for each pair, and `image` is room for metric @ difference."""
    signs, inverse_bounds, duals = pairs[0], pairs[1], pairs[2]
    size, width = metric.shape
    damping, softness = 1 / (1 + 1 / gamma), 1 / gamma
    previous_norm = 0.0
    for sweep in range(max_iter):
        change = squares = 0.0
        for pair in orders[sweep % len(orders)]:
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
            distance, sign = lane_sum(products), signs[pair]
            step = sign * damping * (1 / distance - inverse_bounds[pair])
            if step > duals[pair]:
                step = duals[pair]
            if step != 0:  # 0 for every pair that is within its bound and has never been pressed
                duals[pair] -= step
                inverse_bounds[pair] += sign * step * softness
                scale = sign * step / (1 - sign * step * distance)
                for column in range(0, width, LANES):
                    scaled = load(image, 0, column) * scale
                    for first in range(0, size, _ROWS):
                        for row in range(first, first + _ROWS):
                            store(metric, row, column, fma(entry(image, 0, row), scaled, load(metric, row, column)))
            change += abs(step)
            squares += duals[pair] * duals[pair]
        norm = np.sqrt(squares)
        if norm + previous_norm == 0 or change < tol * (norm + previous_norm):
            return sweep + 1, True
        previous_norm = norm
    return max_iter, False
