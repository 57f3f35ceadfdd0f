"""The fast twin of `_itml.project_plainly`."""

import math

import numpy as np

from smilebench.learners.kernels._compile import Matrix, OutMatrix, OutVector, Vector, kernel
from smilebench.learners.kernels._simd import LANES, entry, fma, lane_sum, load, pad_last_axis, repeat, store


def project(
    prior: np.ndarray,
    differences: np.ndarray,
    signs: np.ndarray,
    bounds: np.ndarray,
    gamma: float,
    max_iter: int,
    tol: float,
) -> tuple[np.ndarray, int, bool]:
    """The metric, the number of sweeps, and whether they converged."""
    metric = pad_last_axis(prior)
    duals, image = np.zeros(len(signs)), np.zeros((1, metric.shape[1]))
    sweeps, converged = _sweep(
        metric, pad_last_axis(differences), signs, 1 / bounds, duals, image, gamma, max_iter, tol
    )
    return metric[:, : len(metric)], sweeps, converged


@kernel
def _sweep(
    metric: OutMatrix,
    differences: Matrix,
    signs: Vector,
    inverse_bounds: OutVector,
    duals: OutVector,
    image: OutMatrix,
    gamma: float,
    max_iter: int,
    tol: float,
) -> tuple[int, bool]:
    """Update the metric in place. `image` is room for metric @ difference."""
    size, width = metric.shape
    damping, softness = 1 / (1 + 1 / gamma), 1 / gamma
    previous_norm = 0.0
    for sweep in range(max_iter):
        change = squares = 0.0
        for pair in range(len(differences)):
            products = repeat(0.0)
            for column in range(0, width, LANES):
                total = repeat(0.0)
                for row in range(size):
                    total = fma(entry(differences, pair, row), load(metric, row, column), total)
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
                    for row in range(size):
                        store(metric, row, column, fma(entry(image, 0, row), scaled, load(metric, row, column)))
            change += abs(step)
            squares += duals[pair] * duals[pair]
        norm = math.sqrt(squares)
        if norm + previous_norm == 0 or change < tol * (norm + previous_norm):
            return sweep + 1, True
        previous_norm = norm
    return max_iter, False
