"""R2LML's step 1: accelerated proximal gradient on one local metric.

The objective does not notice a rotation of the map's rows, so the map is kept turned to where they are orthogonal.
There their lengths are its singular values, and the nuclear norm's proximal step only shortens each row. A row that
has vanished cannot come back, and is dropped.
"""

import numpy as np

from .compile import OutMatrix, kernel, subroutine
from .jacobi import WORK_ROWS, orthogonalise, row_product
from .r2lml_hinge import Hinge, follow, new_hinge
from .simd import LANES, fma, load, store
from .tiles import aligned, multiply_narrow, padded

_GRADIENT_TOLERANCE = 1e-5
_EXACT_COLUMNS = 20  # up to here the rows are made orthogonal at every step
_COLUMNS_PER_STEP = 4  # above, only every n_features / 4 steps, since that would take most of the time
_EXACT_COSINE, _ONE_SWEEP = 1e-3, 2.0


def descend(
    X: np.ndarray, starts: np.ndarray, attraction: np.ndarray, L: np.ndarray, rate: float, threshold: float, steps: int
) -> np.ndarray:
    """The map after `steps` steps from L; not finite if they diverge.

    X is centred and sorted by class, and class c begins at starts[c]. `attraction` is the weighted scatter of
    same-class pairs.
    """
    d = X.shape[1]
    left, values, right = np.linalg.svd(L)
    rank = np.count_nonzero(values > np.finfo(float).eps * values[0])
    state, (scatter, gradient) = aligned((d, 3, padded(d))), aligned((2, d, padded(d)))
    state[:, :, :d] = np.stack([values[:, None] * right, values[:, None] * right, left.T], axis=1)
    scatter[:, :d] = 2 * attraction
    every = 1 if d <= _EXACT_COLUMNS else d // _COLUMNS_PER_STEP
    space = gradient, aligned((WORK_ROWS, padded(d)))
    rank = _descend(state.reshape(d, -1), rank, scatter, rate, threshold, steps, every, *space, new_hinge(X, starts))
    return state[:rank, 2, :d].T @ state[:rank, 0, :d]


@kernel
def _descend(
    state: OutMatrix,
    rank: int,
    scatter: OutMatrix,
    rate: float,
    threshold: float,
    steps: int,
    every: int,
    gradient: OutMatrix,
    work: OutMatrix,
    hinge: Hinge,
) -> int:
    """Returns the number of rows that are left. The gradient is the map times `scatter`.

    A row of `state` has three parts: the map's row with momentum, its row without, and its way back to the first axes.
    """
    d, width = scatter.shape
    negligible = max(threshold**2 / d, 1e-100)  # even together, rows this short have no value above the threshold
    for step in range(steps):
        rows = state[:rank]
        follow(hinge, rows, scatter, -4.0)  # the objective has each pair twice
        multiply_narrow(rows, scatter, gradient, d, False)
        steepness = size = 0.0
        for a in range(rank):
            for b in range(0, width, LANES):
                store(rows, a, b, fma(load(gradient, a, b), -rate, load(rows, a, b)))
            steepness, size = steepness + row_product(gradient, a, a, width), size + row_product(rows, a, a, width)
        if not size < 1e60:
            rows[0, 0] = np.nan
            break
        if (step + 1) % every == 0:
            orthogonalise(rows, width, negligible, _EXACT_COSINE if every == 1 else _ONE_SWEEP, work)
        rank = _shrink(rows, width, threshold, step / (step + 3))
        if steepness <= _GRADIENT_TOLERANCE**2:
            break
    return rank


@subroutine
def _shrink(rows: np.ndarray, width: int, threshold: float, momentum: float) -> int:
    """Shorten each row by `threshold`, and add the momentum. Returns the number of rows left, which come first."""
    rank = 0
    for a in range(len(rows)):
        length = np.sqrt(row_product(rows, a, a, width))
        share = 1 - threshold / length if length > threshold else 0.0
        for b in range(0, width, LANES):
            shrunk = load(rows, a, b) * share
            store(rows, rank, b, fma(momentum, shrunk - load(rows, a, width + b), shrunk))
            store(rows, rank, width + b, shrunk)
            store(rows, rank, 2 * width + b, load(rows, a, 2 * width + b))
        rank += share > 0 or row_product(rows, rank, rank, width) > 0
    return rank
