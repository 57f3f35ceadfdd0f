"""Discriminative metric and prototype learning: a reconstruction."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import ClassifierMixin

from smilebench.learners._shared.base import LinearMap
from smilebench.learners._shared.centres import class_centres
from smilebench.learners._shared.neighbors import nearest_rows
from smilebench.learners._starts import codes_of
from smilebench.learners.kernels.dmpl import descend


class DMPL(ClassifierMixin, LinearMap):
    """LMNN's loss with learned prototypes in place of the neighbours; predicts by the nearest prototype.

    A reconstruction of what is presumably Köstinger, Wohlhart, Roth and Bischof, ICCV 2013, made without that
    paper's text or code. The optimiser and every default are our choices.

    With D_ij = (x_i - z_j)ᵀ M (x_i - z_j), and t the nearest prototype of row i's class, it minimises the mean of
    (1 - μ) D_it + μ Σ_l max(0, 1 + D_it - D_il), where l runs over the other classes' prototypes.

    Parameters
    ----------
    mu : the weight of the hinge; the pull has 1 - mu.
    n_prototypes : per class, or as many as the class has distinct rows.
    max_iter : the most passes, each a step on the metric and one on the prototypes.
    random_state : seeds k-means.

    Attributes
    ----------
    components_ : (n_features, n_features), often of low rank.
    prototypes_ : (n_prototypes in all, n_features), in the input space.
    prototype_codes_ : their indices into `classes_`.
    objective_curve_ : the objective at the start and after each pass.
    """

    _late_parameters = ("mu", "max_iter")

    def __init__(
        self, mu: float = 0.5, *, n_prototypes: int = 2, max_iter: int = 200, random_state: Any = None
    ) -> None:
        self.mu = mu
        self.n_prototypes = n_prototypes
        self.max_iter = max_iter
        self.random_state = random_state

    def predict(self, X: ArrayLike) -> np.ndarray:
        """The class of each row's nearest prototype under the learned metric."""
        nearest = nearest_rows(self._check_rows(X) @ self.components_.T, self.prototypes_ @ self.components_.T, 1)
        return self.classes_[self.prototype_codes_[nearest[:, 0]]]

    def _check_parameters(self) -> None:
        self._require_number("mu", 1)
        self._require_counts("n_prototypes", "max_iter")

    def _prepare(self, X: np.ndarray, codes: np.ndarray) -> list[np.ndarray]:
        return class_centres(X, codes, self.n_prototypes, self.random_state)

    def _finish(self, X: np.ndarray, codes: np.ndarray, centres: list[np.ndarray]) -> None:
        self.prototype_codes_ = codes_of(centres)
        start = np.vstack(centres)
        M, self.prototypes_, curve = descend(X, codes, start, self.prototype_codes_, float(self.mu), int(self.max_iter))
        values, vectors = np.linalg.eigh(M)
        self.components_ = (vectors * np.sqrt(np.maximum(values, 0))).T
        self.objective_curve_, self.n_iter_ = curve, len(curve) - 1
