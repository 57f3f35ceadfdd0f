"""L-BFGS with the steps and defaults of SciPy's L-BFGS-B, whose bookkeeping for bounds takes longer than our losses."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from smilebench.learners._shared.line_search import Trial, search
from smilebench.learners.kernels.lbfgs import Memory

_EPSILON = float(np.finfo(float).eps)

Function = Callable[[np.ndarray], tuple[float, np.ndarray]]  # its value and its gradient


class Minimum(NamedTuple):
    """Where a descent ended."""

    point: np.ndarray
    value: float
    n_iter: int


def minimize(
    function: Function, start: np.ndarray, max_iter: int, value_tol: float = 1e7 * _EPSILON, gradient_tol: float = 1e-5
) -> Minimum:
    """Descend until an iteration gains less than the share `value_tol`, or the gradient is within `gradient_tol`."""
    point, memory, n_iter = start, Memory(len(start)), 0
    value, gradient = function(point)
    while n_iter < max_iter and np.abs(gradient).max() > gradient_tol:
        line = _Line(function, point, memory.direction(gradient))
        origin = Trial(0.0, value, gradient @ line.direction)
        first_step = 1.0 if n_iter else 1 / float(np.linalg.norm(line.direction))
        found = search(line.try_step, origin, first_step) if origin.slope < 0 else None
        if found is None:
            if memory.is_empty:
                break
            memory.forget()
            continue
        if found.slope - origin.slope > -_EPSILON * origin.slope:  # the function curves upwards
            memory.add(found.step * line.direction, line.gradient - gradient)
        point, value, gradient, n_iter = line.point, found.value, line.gradient, n_iter + 1
        if origin.value - value <= value_tol * max(abs(origin.value), abs(value), 1):
            break
    return Minimum(point, float(value), n_iter)


class _Line:
    """The function along a direction. `point` and `gradient` are those of the last trial."""

    def __init__(self, function: Function, start: np.ndarray, direction: np.ndarray) -> None:
        self._function, self._start, self.direction = function, start, direction

    def try_step(self, step: float) -> Trial:
        self.point = self._start + step * self.direction
        value, self.gradient = self._function(self.point)
        return Trial(step, value, self.gradient @ self.direction)
