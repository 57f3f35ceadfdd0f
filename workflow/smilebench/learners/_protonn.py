"""ProtoNN: a projection, prototypes and their score vectors, learned together."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist
from sklearn.base import ClassifierMixin
from sklearn.utils import check_random_state

from smilebench.learners._shared.base import LinearMap, decision_values
from smilebench.learners._shared.centres import class_centres
from smilebench.learners._starts import codes_of

_BLOCKS = ("scores", "prototypes", "projection")  # in the order of a round
_STEPS_PER_BLOCK = 20
_ARMIJO_SLOPE = 0.1
_ARMIJO_HALVINGS = 30


class ProtoNN(ClassifierMixin, LinearMap):
    """Fit Σ_j z_j exp(-γ² |W x - b_j|²) to the one-hot labels by least squares.

    Gupta et al., ICML 2017, full batch and without the caps on non-zero entries. The random projection
    presumes standardised features.

    Parameters
    ----------
    n_prototypes : per class, or as many as the class has distinct rows.
    n_components : rows of W; None is min(10, n_features).
    max_iter : rounds of 20 gradient steps on each of the scores, the prototypes and W.
    random_state : seeds W and k-means.

    Attributes
    ----------
    components_ : (n_components, n_features), the projection W.
    prototypes_ : (n_prototypes in all, n_components).
    prototype_scores_ : (n_prototypes in all, n_classes).
    gamma_ : the width, fixed at the start.
    """

    def __init__(
        self, n_prototypes: int = 10, *, n_components: int | None = None, max_iter: int = 20, random_state: Any = None
    ) -> None:
        self.n_prototypes = n_prototypes
        self.n_components = n_components
        self.max_iter = max_iter
        self.random_state = random_state

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        """Class scores (n_samples, n_classes), or their difference for two classes. Not probabilities."""
        return decision_values(np.exp(self._exponents(X)) @ self.prototype_scores_)

    def predict(self, X: ArrayLike) -> np.ndarray:
        """The class with the highest score, also where the scores underflow."""
        exponents = self._exponents(X)
        scores = np.exp(exponents - exponents.max(axis=1, keepdims=True)) @ self.prototype_scores_
        return self.classes_[scores.argmax(axis=1)]

    def _exponents(self, X: ArrayLike) -> np.ndarray:
        mapped = self._check_rows(X) @ self.components_.T
        return -(self.gamma_**2) * cdist(mapped, self.prototypes_, "sqeuclidean")

    def _check_parameters(self) -> None:
        self._require_counts("n_prototypes", "max_iter")
        self._require_counts("n_components", optional=True)

    def _finish(self, X: np.ndarray, codes: np.ndarray, prepared: None) -> None:
        random = check_random_state(self.random_state)
        W = random.normal(size=(self._output_size(self.n_components or min(10, X.shape[1])), X.shape[1]))
        centres = class_centres(X @ W.T, codes, self.n_prototypes, random)
        one_hot = np.eye(len(self.classes_))
        model = {"scores": one_hot[codes_of(centres)], "prototypes": np.vstack(centres), "projection": W}
        median = np.median(cdist(X @ W.T, model["prototypes"]))
        if median == 0:
            raise ValueError("ProtoNN's kernel has no width, because most rows are identical.")
        self.gamma_ = 2.5 / median
        rates = dict.fromkeys(_BLOCKS, 1.0)
        for block in _BLOCKS * self.max_iter:
            objective = BlockObjective(X, one_hot[codes], self.gamma_, model, block)
            model[block], rates[block] = _descend(objective, model[block], 2 * rates[block])
        self.prototype_scores_, self.prototypes_, self.components_ = (model[block] for block in _BLOCKS)
        self.n_iter_ = self.max_iter


class BlockObjective:
    """|K Z - Y|² / n and its gradient in one block, the other two held fixed."""

    def __init__(self, X: np.ndarray, Y: np.ndarray, gamma: float, model: dict[str, np.ndarray], block: str) -> None:
        self._X, self._Y, self._gamma, self._model, self._block = X, Y, gamma, model, block
        self._U = X @ model["projection"].T
        self._K = self._similarities(self._U, model["prototypes"])

    def _similarities(self, U: np.ndarray, B: np.ndarray) -> np.ndarray:
        exponents = 2 * U @ B.T - np.einsum("ij,ij->i", U, U)[:, None] - np.einsum("ij,ij->i", B, B)
        return np.exp(self._gamma**2 * np.minimum(exponents, 0))

    def __call__(self, value: np.ndarray) -> tuple[float, np.ndarray]:
        Z, B, W = (value if block == self._block else self._model[block] for block in _BLOCKS)
        U = self._X @ W.T if self._block == "projection" else self._U
        K = self._K if self._block == "scores" else self._similarities(U, B)
        residuals = K @ Z - self._Y
        loss = float(np.vdot(residuals, residuals)) / len(K)
        if self._block == "scores":
            return loss, 2 / len(K) * K.T @ residuals
        T = residuals @ (4 * self._gamma**2 / len(K) * Z.T) * K
        if self._block == "prototypes":
            return loss, T.T @ U - T.sum(axis=0)[:, None] * B
        return loss, (T @ B - T.sum(axis=1)[:, None] * U).T @ self._X


def _descend(objective: BlockObjective, value: np.ndarray, rate: float) -> tuple[np.ndarray, float]:
    """Find a first step by Armijo's rule, then take those steps of rate / r, r = 1, 2, ..., that lower the loss."""
    loss, gradient = objective(value)
    for _ in range(_ARMIJO_HALVINGS):
        if objective(value - rate * gradient)[0] <= loss - _ARMIJO_SLOPE * rate * np.vdot(gradient, gradient):
            break
        rate /= 2
    for step in range(1, _STEPS_PER_BLOCK + 1):
        moved = value - rate / step * gradient
        moved_loss, moved_gradient = objective(moved)
        if moved_loss <= loss:  # the rate suits the first direction only, and later ones can diverge
            value, loss, gradient = moved, moved_loss, moved_gradient
    return value, rate
