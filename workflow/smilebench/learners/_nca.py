"""Neighbourhood components analysis, on a loss that never holds an n x n array."""

from typing import Any

import numpy as np
from scipy.optimize import minimize

from smilebench.learners._base import LinearMap
from smilebench.learners._compile import Blocks, Indices, Matrix, OutBlocks, OutMatrix, kernel
from smilebench.learners._simd import FAR, LANES, exp, fma, lane_sum, load, maximum, repeat, store, where
from smilebench.learners._starts import initial_map
from smilebench.learners._tiles import aligned, column_blocks, multiply, rows_of

_CHUNK = 128  # rows per tile of the gradient's product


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
        result = minimize(
            Objective(X, codes), start.ravel(), (), "L-BFGS-B", True, tol=self.tol, options=options
        )
        self.components_, self.n_iter_ = result.x.reshape(start.shape), result.nit


class Objective:
    """-Σ_i p_i, where p_i sums p_ij = softmax_j(-|L x_i - L x_j|²) over the other rows of i's class."""

    def __init__(self, X: np.ndarray, codes: np.ndarray) -> None:
        order = np.argsort(codes, kind="stable")
        self._X = X[order] - X.mean(axis=0)  # centred, so that products do not cancel
        self._columns = column_blocks(self._X, _CHUNK)
        self._codes = column_blocks(codes[order, None] + 1.0, LANES)  # so that padding is of no class
        self._bounds = np.concatenate([[0], np.cumsum(np.bincount(codes))])

    def __call__(self, flat_map: np.ndarray) -> tuple[float, np.ndarray]:
        X, (n, d) = self._X, self._X.shape
        L = flat_map.reshape(-1, d)
        Z = X @ L.T
        rows = np.hstack([2 * Z, -np.einsum("ij,ij->i", Z, Z)[:, None]])
        panels = column_blocks(np.hstack([Z, np.ones((n, 1))]), LANES)
        tile, received, WX = aligned((n, LANES)), np.zeros((n, 1)), aligned((len(panels), d, LANES))
        right = _accumulate(rows, self._columns, self._bounds, panels, self._codes, tile, received, WX)
        cross = X.T @ rows_of(WX, n)
        return -right, -2 * (L @ (cross + cross.T - (received * X).T @ X)).ravel()


@kernel
def _accumulate(
    rows: Matrix,
    columns: Blocks,
    bounds: Indices,
    panels: Blocks,
    codes: Blocks,
    tile: OutMatrix,
    received: OutMatrix,
    WX: OutBlocks,
) -> float:
    """Return Σ p_i. With w_ij = p_ij ([same class] - p_i), fill Σ_j w_ij x_j and Σ_i w_ij; Σ_j w_ij is 0.

    A panel holds LANES rows i side by side, so that each softmax runs down one lane of the tile.
    rows @ panel is -D_ij up to a constant per i.
    """
    n, right = len(rows), repeat(0.0)
    for panel in range(len(panels)):
        multiply(rows, panels[panel], tile, LANES, False)
        for lane in range(min(LANES, n - panel * LANES)):
            tile[panel * LANES + lane, lane] = -FAR
        largest = repeat(-FAR)
        for j in range(n):
            largest = maximum(load(tile, j, 0), largest)
        own_codes = load(codes[panel], 0, 0) - 1.0
        total = own = repeat(0.0)
        for code in range(len(bounds) - 1):
            of_class = repeat(0.0)
            for j in range(bounds[code], bounds[code + 1]):
                value = exp(load(tile, j, 0) - largest)
                store(tile, j, 0, value)
                of_class += value
            total += of_class
            own = fma(where(own_codes == code, 1.0, 0.0), of_class, own)
        right += own / total
        for code in range(len(bounds) - 1):
            factor = (where(own_codes == code, 1.0, 0.0) - own / total) / total
            for j in range(bounds[code], bounds[code + 1]):
                weight = load(tile, j, 0) * factor
                store(tile, j, 0, weight)
                received[j, 0] += lane_sum(weight)
        for chunk in range(len(columns)):
            multiply(columns[chunk], tile[chunk * _CHUNK : (chunk + 1) * _CHUNK], WX[panel], LANES, True)
    return lane_sum(right)
