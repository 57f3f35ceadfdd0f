"""Large margin nearest neighbours, on a loss that never holds an n x n array."""

import warnings
from typing import Any

import numpy as np
from scipy.optimize import minimize
from sklearn.exceptions import ConvergenceWarning

from smilebench.learners._base import LinearMap, require_targets
from smilebench.learners._neighbors import nearest_others
from smilebench.learners._starts import initial_map
from smilebench.learners.kernels._compile import Blocks, Matrix, OutBlocks, OutMatrix, kernel, subroutine
from smilebench.learners.kernels._simd import FAR, LANES, entry, lane_sum, load, store, where
from smilebench.learners.kernels._tiles import aligned, column_blocks, multiply, rows_of

_CHUNK = 96  # rows of the other classes per tile


class LMNN(LinearMap):
    """Pull each row's target neighbours close, and push other classes a unit margin beyond them.

    Weinberger and Saul, JMLR 2009. The objective and the start are metric-learn's; L-BFGS minimises it.

    Parameters
    ----------
    n_neighbors : targets per row, fixed by Euclidean distance. Every class needs one row more.
    regularization : the weight of the pull; the push has 1 - regularization.
    max_iter : the most L-BFGS iterations.
    n_components : rows of `components_`; None keeps every dimension.
    tol : stop when an iteration lowers the objective by less than this share.
    random_state : seeds the PCA start of a reducing map.

    Attributes
    ----------
    components_ : (n_components, n_features).
    objective_ : the objective at `components_`.
    """

    _late_parameters = ("regularization", "max_iter", "n_components", "tol")

    def __init__(
        self,
        n_neighbors: int = 3,
        *,
        regularization: float = 0.5,
        max_iter: int = 1000,
        n_components: int | None = None,
        tol: float = 1e-6,
        random_state: Any = None,
    ) -> None:
        self.n_neighbors = n_neighbors
        self.regularization = regularization
        self.max_iter = max_iter
        self.n_components = n_components
        self.tol = tol
        self.random_state = random_state

    def _check_parameters(self) -> None:
        self._require_counts("n_neighbors", "max_iter")
        self._require_counts("n_components", optional=True)
        self._require_number("regularization", 1)
        self._require_number("tol")

    def _prepare(self, X: np.ndarray, codes: np.ndarray) -> "Objective":
        require_targets(X.shape, self.classes_, np.bincount(codes), self.n_neighbors)
        return Objective(X, codes, self.n_neighbors)

    def _finish(self, X: np.ndarray, codes: np.ndarray, objective: "Objective") -> None:
        start = initial_map(X, codes, self._output_size(self.n_components), self.random_state)
        options = {"maxiter": self.max_iter, "ftol": self.tol}
        result = minimize(objective, start.ravel(), (self.regularization,), "L-BFGS-B", True, options=options)
        if result.nit >= self.max_iter:
            message = f"LMNN had not converged at max_iter={self.max_iter}."
            warnings.warn(message, ConvergenceWarning, stacklevel=3)
        self.components_, self.objective_, self.n_iter_ = (result.x.reshape(start.shape), result.fun, result.nit)


class Objective:
    """reg Σ_ij D_ij + (1 - reg) Σ_ijl max(0, 1 + D_ij - D_il), over targets j and other-class rows l.

    Given the active hinges, this is a constant plus tr(L S Lᵀ) for a weighted scatter S of differences.
    So the kernel only counts, and loss and gradient both follow from S.
    """

    def __init__(self, X: np.ndarray, codes: np.ndarray, n_neighbors: int) -> None:
        classes = [X[codes == code] for code in range(codes.max() + 1)]
        self._to_targets = np.vstack([rows[:, None] - rows[nearest_others(rows, n_neighbors)] for rows in classes])
        self._X = np.vstack(classes) - X.mean(axis=0)  # centred, so that products do not cancel
        self._columns = column_blocks(self._X, _CHUNK)
        self._scratch = aligned((_CHUNK, (2 + n_neighbors) * LANES)), aligned((_CHUNK, LANES))
        self._ends = np.cumsum([len(rows) for rows in classes])

    def __call__(self, flat_map: np.ndarray, regularization: float) -> tuple[float, np.ndarray]:
        X, (n, k, d) = self._X, self._to_targets.shape
        L, to_targets = flat_map.reshape(-1, d), self._to_targets.reshape(-1, d)
        Z, mapped = X @ L.T, to_targets @ L.T
        norms = np.einsum("ij,ij->i", Z, Z)[:, None]
        reach = 1 + np.einsum("ij,ij->i", mapped, mapped).reshape(n, k)
        earlier, later = np.hstack([Z, norms, np.ones((n, 1))]), np.hstack([-2 * Z, np.ones((n, 1)), norms])
        active, degrees, cross = np.zeros((n, k)), np.zeros((n, 1)), np.zeros((d, d))
        for start, end in zip(self._ends[:-1], self._ends[1:], strict=True):
            own = slice(start, end)
            panels = column_blocks(later[own], LANES)
            panels[-1, -1, (end - start - 1) % LANES + 1 :] = FAR  # padding is beyond every reach
            sums, own_active = aligned((len(panels), d + 1, LANES)), aligned((len(panels), k, LANES))
            inputs = earlier[:start], self._columns, reach, panels, column_blocks(reach[own], LANES)
            _count(*inputs, *self._scratch, active, degrees, own_active, sums)
            sums = rows_of(sums, end - start)
            active[own] += rows_of(own_active, end - start)
            degrees[own] += sums[:, d:]
            cross += X[own].T @ sums[:, :d]
        pull = regularization + (1 - regularization) * active.reshape(-1, 1)
        push = (degrees * X).T @ X - cross - cross.T
        half_gradient = L @ ((pull * to_targets).T @ to_targets - (1 - regularization) * push)
        return (1 - regularization) * active.sum() + np.vdot(L, half_gradient), 2 * half_gradient.ravel()


@kernel
def _count(
    earlier: Matrix,
    columns: Blocks,
    reach: Matrix,
    panels: Blocks,
    own_reach: Blocks,
    scratch: OutMatrix,
    weights: OutMatrix,
    active: OutMatrix,
    degrees: OutMatrix,
    own_active: OutBlocks,
    sums: OutBlocks,
) -> None:
    """Count the active hinges between one class, LANES rows to a panel, and the classes before it.

    earlier @ panel gives squared distances. A pair is met once and tested against the reach, 1 + D_ij, of the
    targets of both its rows. With w its count of hinges, `sums` gets Σ w x and Σ w for the panels' rows, and
    `degrees` Σ w for the earlier ones; `own_active` and `active` get the counts per row and target.
    A row of `scratch` holds a vector of distances, then running sums that are added across lanes at the end.
    """
    d, k = columns.shape[1], reach.shape[1]
    for first in range(0, len(earlier), _CHUNK):
        size = min(_CHUNK, len(earlier) - first)
        scratch.fill(0.0)
        for panel in range(len(panels)):
            multiply(earlier[first : first + size], panels[panel], scratch, LANES, False)
            _weigh(scratch, reach[first : first + size], own_reach[panel], own_active[panel], weights)
            degree = load(sums[panel], d, 0)
            for row in range(size):
                degree += load(weights, row, 0)
                store(scratch, row, LANES, load(scratch, row, LANES) + load(weights, row, 0))
            store(sums[panel], d, 0, degree)
            multiply(columns[first // _CHUNK], weights[:size], sums[panel], LANES, True)
        for row in range(size):
            degrees[first + row, 0] += lane_sum(load(scratch, row, LANES))
            for target in range(k):
                active[first + row, target] += lane_sum(load(scratch, row, (2 + target) * LANES))


@subroutine
def _weigh(
    scratch: np.ndarray, reach: np.ndarray, own_reach: np.ndarray, own_active: np.ndarray, weights: np.ndarray
) -> None:
    """Count a tile's hinges: per pair into `weights`, and per row and target into `own_active` and `scratch`."""
    for target in range(len(own_reach)):
        limit, count, place = load(own_reach, target, 0), load(own_active, target, 0), (2 + target) * LANES
        for row in range(len(reach)):
            distance = load(scratch, row, 0)
            ours = where(distance < limit, 1.0, 0.0)
            theirs = where(distance < entry(reach, row, target), 1.0, 0.0)
            count += ours
            store(scratch, row, place, load(scratch, row, place) + theirs)
            store(weights, row, 0, ours + theirs + load(weights, row, 0) if target else ours + theirs)
        store(own_active, target, 0, count)
