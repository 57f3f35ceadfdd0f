"""ProtoNN: a projection, prototypes and their score vectors, learned together."""

from dataclasses import KW_ONLY, dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist
from sklearn.base import ClassifierMixin
from sklearn.utils import check_random_state

from smilebench.learners._shared.base import Count, LinearMap, Seed, codes_of, decision_values, exp_above_underflow
from smilebench.learners._shared.centres import class_centres

_BLOCKS = ("scores", "prototypes", "projection")  # in the order of a round
_STEPS_PER_BLOCK = 20
_ARMIJO_SLOPE = 0.1
_ARMIJO_HALVINGS = 30


@dataclass(eq=False, repr=False)
class ProtoNN(ClassifierMixin, LinearMap):
    """Fit Σ_j z_j exp(-γ² |W x - b_j|²) to the one-hot labels by least squares.

    Gupta et al., ICML 2017, full batch and without the caps on non-zero entries. The random projection
    presumes standardised features.

    Parameters
    ----------
    n_prototypes : int, default=10
        Prototypes per class. A class with fewer distinct rows gets that many.
    n_components : int, default=None
        Rows of W; None is min(10, n_features).
    max_iter : int, default=20
        Rounds of 20 gradient steps on each of the scores, the prototypes and W.
    random_state : int, RandomState instance or None, default=None
        Seeds W and k-means.

    Attributes
    ----------
    components_ : ndarray of shape (n_components, n_features)
        The projection W.
    prototypes_ : ndarray of shape (n_prototypes in all, n_components)
        The b_j, in the space of `transform`.
    prototype_scores_ : ndarray of shape (n_prototypes in all, n_classes)
        The z_j.
    gamma_ : float
        The width γ, fixed at the start.
    n_iter_ : int
        The rounds made, which is `max_iter`.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from smilebench.learners import ProtoNN
    >>> X, y = load_iris(return_X_y=True)
    >>> model = ProtoNN(n_prototypes=3, random_state=0).fit(X, y)
    >>> model.prototypes_.shape, model.predict(X[::50]).tolist()
    ((9, 4), [0, 1, 2])
    """

    n_prototypes: Count = 10
    _: KW_ONLY
    n_components: Count | None = None
    max_iter: Count = 20
    random_state: Seed = None

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        """Class scores (n_samples, n_classes), or their difference for two classes. Not probabilities."""
        return decision_values(exp_above_underflow(self._exponents(X)) @ self.prototype_scores_)

    def predict(self, X: ArrayLike) -> np.ndarray:
        """The class with the highest score, also where the scores underflow."""
        exponents = self._exponents(X)
        scores = np.exp(exponents - exponents.max(axis=1, keepdims=True)) @ self.prototype_scores_
        return self.classes_[scores.argmax(axis=1)]

    def _exponents(self, X: ArrayLike) -> np.ndarray:
        mapped = self._check_rows(X) @ self.components_.T
        return -(self.gamma_**2) * cdist(mapped, self.prototypes_, "sqeuclidean")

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
