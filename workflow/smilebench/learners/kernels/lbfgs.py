"""The memory of L-BFGS, and the two loops that turn a gradient into a direction."""

import numpy as np

from .compile import Matrix, OutMatrix, kernel
from .tiles import aligned, combine, inner, padded

_LENGTH = 10


class Memory:
    """The last steps, and how each changed the gradient. They lie in a ring."""

    def __init__(self, size: int) -> None:
        self._size, self._added = size, 0
        self._steps, self._changes = aligned((2, _LENGTH, padded(size)))
        self._numbers = np.zeros((2, _LENGTH))  # each step's product with its change, and working space

    @property
    def is_empty(self) -> bool:
        return not self._added

    def forget(self) -> None:
        self._added = 0

    def add(self, step: np.ndarray, change: np.ndarray) -> None:
        place = self._added % _LENGTH
        self._steps[place, : self._size], self._changes[place, : self._size] = step, change
        self._numbers[0, place] = step @ change
        self._added += 1

    def direction(self, gradient: np.ndarray) -> np.ndarray:
        result = np.zeros((1, self._steps.shape[1]))
        np.negative(gradient, out=result[0, : self._size])
        if self._added:
            _apply_inverse_hessian(self._steps, self._changes, self._numbers, self._added, result)
        return result[0, : self._size]


@kernel
def _apply_inverse_hessian(steps: Matrix, changes: Matrix, numbers: OutMatrix, added: int, vector: OutMatrix) -> None:
    curvatures, shares = numbers[0], numbers[1]
    oldest, newest = max(added - _LENGTH, 0), (added - 1) % _LENGTH
    for age in range(added - 1, oldest - 1, -1):
        place = age % _LENGTH
        shares[place] = inner(vector, steps[place:]) / curvatures[place]
        combine(vector, 1.0, changes[place:], -shares[place])
    combine(vector, curvatures[newest] / inner(changes[newest : newest + 1], changes[newest:]), steps, 0.0)
    for age in range(oldest, added):
        place = age % _LENGTH
        combine(vector, 1.0, steps[place:], shares[place] - inner(vector, changes[place:]) / curvatures[place])
