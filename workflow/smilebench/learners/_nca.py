"""Neighbourhood components analysis, on a loss that never holds an n x n array."""

from typing import Any

import numpy as np
from scipy.optimize import minimize

from smilebench.learners._base import LinearMap
from smilebench.learners._starts import initial_map
from smilebench.learners.kernels._compile import Blocks, Matrix, OutMatrix, kernel, subroutine
from smilebench.learners.kernels._simd import (
    FAR,
    LANES,
    bits,
    entry,
    exp,
    lane_sum,
    load,
    maximum,
    pad_last_axis,
    padded,
    repeat,
    store,
    where,
)
from smilebench.learners.kernels._tiles import aligned, column_blocks, multiply

_CHUNK = 64  # rows per tile of the gradient's product
_NEGLIGIBLE = -50.0  # a million terms of exp(-50) times the largest are within its rounding error


class NCA(LinearMap):
    """Maximise the expected number of rows that a stochastic nearest neighbour classes right.

    Goldberger, Roweis, Hinton and Salakhutdinov, NeurIPS 2004. The objective, the start, the optimiser
    (L-BFGS) and the defaults are metric-learn's.

    Parameters
    ----------
    n_components : rows of `components_`; None keeps every dimension.
    max_iter : the most L-BFGS iterations. Nothing else regularises, so reaching it is normal.
    tol : SciPy's tolerance for L-BFGS; None is its default.
    random_state : seeds the PCA start of a reducing map.

    Attributes
    ----------
    components_ : (n_components, n_features).
    """

    def __init__(
        self,
        n_components: int | None = None,
        *,
        max_iter: int = 100,
        tol: float | None = None,
        random_state: Any = None,
    ) -> None:
        self.n_components = n_components
        self.max_iter = max_iter
        self.tol = tol
        self.random_state = random_state

    def _check_parameters(self) -> None:
        self._require_counts("max_iter")
        self._require_counts("n_components", optional=True)
        if self.tol is not None:
            self._require_number("tol")

    def _finish(self, X: np.ndarray, codes: np.ndarray, prepared: None) -> None:
        start = initial_map(X, codes, self._output_size(self.n_components), self.random_state)
        options = {"maxiter": self.max_iter}
        result = minimize(Objective(X, codes), start.ravel(), (), "L-BFGS-B", True, tol=self.tol, options=options)
        self.components_, self.n_iter_ = result.x.reshape(start.shape), result.nit


class Objective:
    """-Σ_i p_i, where p_i sums p_ij = softmax_j(-|L x_i - L x_j|²) over the other rows of i's class."""

    def __init__(self, X: np.ndarray, codes: np.ndarray) -> None:
        self._X = X - X.mean(axis=0)  # centred, so that products do not cancel
        self._padded = pad_last_axis(self._X)
        self._codes = pad_last_axis(codes[None], fill=-1)  # padding is of no class, and so adds nothing
        self._tile, self._gathered = aligned((len(X), LANES)), aligned((_CHUNK, self._padded.shape[1]))

    def __call__(self, flat_map: np.ndarray) -> tuple[float, np.ndarray]:
        X, (n, d) = self._X, self._X.shape
        L = flat_map.reshape(-1, d)
        Z = X @ L.T
        rows = np.hstack([2 * Z, -np.einsum("ij,ij->i", Z, Z)[:, None]])
        panels = column_blocks(np.hstack([Z, np.ones((n, 1))]), LANES)
        received, WX = np.zeros((n, 1)), aligned((padded(n), padded(d)))
        right = _accumulate(rows, panels, self._padded, self._codes, self._tile, self._gathered, received, WX)
        cross = X.T @ WX[:n, :d]
        return -right, -2 * (L @ (cross + cross.T - (received * X).T @ X)).ravel()


@subroutine
def _keep_near(rows: np.ndarray, panel: np.ndarray, first: int, tile: np.ndarray, near: np.ndarray) -> tuple[int, Any]:
    """Put rows @ panel in the tile, less the rows that are negligible in every lane, and their indices in `near`.

    Returns their count and each lane's largest entry.
    """
    count, largest, lowest = 0, repeat(-FAR), repeat(-FAR)
    for start in range(0, len(rows), _CHUNK):
        size, base = min(_CHUNK, len(rows) - start), count
        multiply(rows[start : start + size], panel, tile[base:], LANES, False)
        for j in range(max(first, start), min(first + LANES, start + size)):
            tile[base + j - start, j - first] = -FAR  # no row is its own neighbour
        for offset in range(size):
            logit = load(tile, base + offset, 0)
            if bits(lowest < logit):
                store(tile, count, 0, logit)
                near[count] = start + offset
                count, largest = count + 1, maximum(logit, largest)
                lowest = largest + _NEGLIGIBLE
    return count, largest


@kernel
def _accumulate(
    rows: Matrix,
    panels: Blocks,
    X: Matrix,
    codes: Matrix,
    tile: OutMatrix,
    gathered: OutMatrix,
    received: OutMatrix,
    WX: OutMatrix,
) -> float:
    """Return Σ p_i. With w_ij = p_ij ([same class] - p_i), fill Σ_j w_ij x_j and Σ_i w_ij; Σ_j w_ij is 0.

    A panel holds LANES rows i side by side, so that each softmax runs down one lane of the tile;
    rows @ panel is -D_ij up to a constant per i. As L grows, nearly all p_ij fall below rounding error,
    so the tile keeps only the rows j that matter to some lane.
    """
    n, right = len(rows), repeat(0.0)
    near = np.empty(n, dtype=np.uint64)
    for panel in range(len(panels)):
        first = panel * LANES
        own_codes = load(codes, 0, first)
        count, largest = _keep_near(rows, panels[panel], first, tile, near)
        total = own = repeat(0.0)
        for place in range(count):
            value = exp(load(tile, place, 0) - largest)
            store(tile, place, 0, value)
            total += value
            own += where(own_codes == entry(codes, 0, near[place]), value, 0.0)
        share, scale = own / total, 1.0 / total
        right += share
        for start in range(0, count, _CHUNK):
            size = min(_CHUNK, count - start)
            for place in range(start, start + size):
                j = near[place]
                same = where(own_codes == entry(codes, 0, j), 1.0, 0.0)
                weight = load(tile, place, 0) * scale * (same - share)
                store(tile, place, 0, weight)
                received[j, 0] += lane_sum(weight)
                for k in range(0, X.shape[1], LANES):
                    store(gathered, place - start, k, load(X, j, k))
            multiply(tile[start : start + size].T, gathered, WX[first:], X.shape[1], True)
    return lane_sum(right)
