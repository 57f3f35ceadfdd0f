"""SMILE's objective on given rows, as a function of one vector w: the map and then the prototypes, flattened."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.sparse.linalg import LinearOperator, eigsh

from smilebench._errors import SetupError
from smilebench.learners import SMILE
from smilebench.learners._shared import smile_equations as equations
from smilebench.learners.kernels.smile import descend

Rows = np.ndarray | slice
Product = Callable[[np.ndarray], np.ndarray]

ALL = slice(None)
_TOLERANCE = 1e-4  # of the eigenvalues
# Rotating the mapped space leaves Eq. 10 unchanged, so even a minimum has eigenvalues of 0, up to the solver's error.
FLAT = 1e-3


def flatten(L: np.ndarray, R: np.ndarray) -> np.ndarray:
    """The map and the prototypes as one vector w."""
    return np.concatenate([L.ravel(), R.ravel()])


def offsets_of(X: np.ndarray, L: np.ndarray, R: np.ndarray) -> np.ndarray:
    """L x - r, as (rows, classes, prototypes, components)."""
    return (X @ L.T)[:, None, None] - R


def loss_slope(margin: np.ndarray) -> np.ndarray:
    """l'(a), of Eq. 9."""
    return np.clip(margin / 2 - 1, -1, 0)


@dataclass(frozen=True)
class Descent:
    """What a run of gradient descent passed, and where it would have stopped early."""

    points: list[np.ndarray]  # w at each iteration that was asked for
    stop: int  # where SMILE's rule would stop: the earliest step with the lowest training error
    stop_point: np.ndarray


@dataclass(frozen=True)
class Problem:
    """SMILE's objective on some rows, with its derivatives."""

    X: np.ndarray
    codes: np.ndarray  # a class need not occur
    shape: tuple[int, ...]  # of the prototypes: classes, prototypes per class, components
    regularization: float

    @classmethod
    def of(cls, model: SMILE, X: np.ndarray, y: np.ndarray) -> Self:
        """A class that the model has not seen gets a code that it never predicts."""
        codes = np.where(np.isin(y, model.classes_), np.searchsorted(model.classes_, y), -1)
        return cls(X, codes, model.prototypes_.shape, model.regularization)

    def __len__(self) -> int:
        return len(self.X)

    def on(self, rows: Rows) -> Self:
        return replace(self, X=self.X[rows], codes=self.codes[rows])

    def unflatten(self, w: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        cut = self.shape[2] * self.X.shape[1]
        return w[:cut].reshape(self.shape[2], -1), w[cut:].reshape(self.shape)

    def value(self, w: np.ndarray) -> float:
        return float(equations.objective(self.X, self.codes, *self.unflatten(w), self.regularization))

    def gradient(self, w: np.ndarray, rows: Rows = ALL) -> np.ndarray:
        return flatten(*equations.gradients(self.X[rows], self.codes[rows], *self.unflatten(w), self.regularization))

    def hessian(self, w: np.ndarray) -> Product:
        """The Hessian at w, as its product with a vector: the matrix grows as the fourth power of the features."""
        offsets, signed = self._terms(w)
        margin = signed.sum(axis=(1, 2), keepdims=True)
        slope, bend = loss_slope(margin), ((margin > 0) & (margin < 2)) / 2

        def product(direction: np.ndarray) -> np.ndarray:
            d_offsets = offsets_of(self.X, *self.unflatten(direction))
            d_signed = -2 * signed * np.einsum("ncmp,ncmp->ncm", offsets, d_offsets)
            d_weights = bend * d_signed.sum(axis=(1, 2), keepdims=True) * signed + slope * d_signed
            d_pulls = d_weights[..., None] * offsets + (slope * signed)[..., None] * d_offsets
            of_loss = flatten(-np.einsum("ncmp->pn", d_pulls) @ self.X, d_pulls.sum(axis=0))
            return 2 / len(self) * of_loss + self.regularization * direction

        return product

    def classifier_lipschitz(self, w: np.ndarray) -> float:
        """A lower estimate of L_1: the largest norm over the rows of the margin's gradient in w."""
        offsets, signed = self._terms(w)
        by_prototype = 2 * signed[..., None] * offsets
        by_map = (by_prototype.sum(axis=(1, 2)) ** 2).sum(axis=1) * (self.X**2).sum(axis=1)
        return float(np.sqrt((by_prototype**2).sum(axis=(1, 2, 3)) + by_map).max())

    def losses(self, w: np.ndarray) -> np.ndarray:
        return equations.loss(equations.margins(self.X, self.codes, *self.unflatten(w)))

    def predict(self, w: np.ndarray) -> np.ndarray:
        return equations.predicted_codes(self.X, *self.unflatten(w))

    def error(self, w: np.ndarray) -> float:
        return float(np.mean(self.predict(w) != self.codes))

    def descend(self, w: np.ndarray, rate: float, iterations: Sequence[int]) -> Descent:
        """Plain gradient descent by SMILE's kernel. `iterations` ascend from 0."""
        signs = equations.class_signs(self.codes, self.shape[0])
        points, lowest, stop, stop_point = [w], np.inf, 0, w
        for done, steps in zip(iterations, np.diff(iterations).tolist(), strict=False):
            kept, errors, objectives, L, R = descend(
                self.X,
                signs,
                *self.unflatten(points[-1]),
                regularization=self.regularization,
                rate=rate,
                steps=steps,
                every=steps,
                alternate=False,
                early_stopping=True,
            )
            if not np.isfinite(objectives).all():
                raise SetupError(f"the descent diverged at learning_rate {rate} and λ = {self.regularization}.")
            points.append(flatten(L[1], R[1]))
            if errors.min() < lowest:
                lowest, stop, stop_point = errors.min(), done + kept, flatten(L[-1], R[-1])
        return Descent(points, stop, stop_point)

    def _terms(self, w: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The offsets, and each prototype's signed share of each row's margin."""
        offsets = offsets_of(self.X, *self.unflatten(w))
        return offsets, equations.class_signs(self.codes, self.shape[0])[:, :, None] * np.exp(-(offsets**2).sum(axis=3))


def extreme_eigenvalues(product: Product, size: int) -> tuple[float, float]:
    """The smallest and the largest eigenvalue of the symmetric matrix that `product` multiplies by, by Lanczos."""
    return -_largest(lambda vector: -product(vector), size), _largest(product, size)


def _largest(product: Product, size: int) -> float:
    start = np.random.RandomState(0).normal(size=size)
    # ARPACK's tolerance is relative, so it would never settle on an eigenvalue of 0, which every minimum of Eq. 10
    # has. The largest is at least the Rayleigh quotient, so this shift lifts it to 1 or more.
    shift = 1 - start @ product(start) / (start @ start)
    shifted = LinearOperator((size, size), lambda vector: product(vector) + shift * vector, dtype=np.float64)
    return float(eigsh(shifted, 1, which="LA", v0=start, tol=_TOLERANCE, return_eigenvectors=False)[0] - shift)
