"""The ends of a Hessian's spectrum, by Lanczos iteration."""

from collections.abc import Callable

import numpy as np
from scipy.sparse.linalg import LinearOperator, eigsh

Product = Callable[[np.ndarray], np.ndarray]

_TOLERANCE = 1e-4


def extreme_eigenvalues(product: Product, size: int) -> tuple[float, float]:
    """The smallest and the largest, of the symmetric matrix that `product` multiplies by."""
    return -_largest(lambda vector: -product(vector), size), _largest(product, size)


def _largest(product: Product, size: int) -> float:
    start = np.random.RandomState(0).normal(size=size)
    # ARPACK's tolerance is relative, so it would never settle on an eigenvalue of 0, which every minimum of Eq. 10
    # has. The largest is at least the Rayleigh quotient, so this shift lifts it to 1 or more.
    shift = 1 - start @ product(start) / (start @ start)
    shifted = LinearOperator((size, size), lambda vector: product(vector) + shift * vector, dtype=np.float64)
    return float(eigsh(shifted, 1, which="LA", v0=start, tol=_TOLERANCE, return_eigenvectors=False)[0] - shift)
