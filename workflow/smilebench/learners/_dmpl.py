"""Discriminative metric and prototype learning: a reconstruction."""

from dataclasses import KW_ONLY, dataclass

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import ClassifierMixin

from smilebench.learners._shared.base import Count, LinearMap, Seed, Share, codes_of
from smilebench.learners._shared.centres import class_centres
from smilebench.learners._shared.neighbors import nearest_rows, prototype_margins
from smilebench.learners._shared.span import Span
from smilebench.learners.kernels.dmpl import descend


@dataclass(eq=False, repr=False)
class DMPL(ClassifierMixin, LinearMap):
    """LMNN's loss with learned prototypes in place of the neighbours; predicts by the nearest prototype.

    A reconstruction of what is presumably Köstinger, Wohlhart, Roth and Bischof, ICCV 2013, made without that
    paper's text or code. The optimiser and every default are our choices.

    With D_ij = (x_i - z_j)ᵀ M (x_i - z_j), and t the nearest prototype of row i's class, it minimises the mean of
    (1 - μ) D_it + μ Σ_l max(0, 1 + D_it - D_il), where l runs over the other classes' prototypes.

    Parameters
    ----------
    mu : float, default=0.5
        The weight of the hinge; the pull has 1 - mu.
    n_prototypes : int, default=2
        Prototypes per class. A class with fewer distinct rows gets that many.
    max_iter : int, default=200
        The most passes, each a step on the metric and one on the prototypes.
    random_state : int, RandomState instance or None, default=None
        Seeds k-means, which places the first prototypes.

    Attributes
    ----------
    components_ : ndarray of shape (n_features, n_features)
        The map, often of low rank.
    prototypes_ : ndarray of shape (n_prototypes in all, n_features)
        In the input space, class after class.
    prototype_codes_ : ndarray of shape (n_prototypes in all,)
        Each prototype's index in `classes_`.
    objective_curve_ : ndarray of shape (n_iter_ + 1,)
        The objective at the start and after each pass.
    n_iter_ : int
        The passes made.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from smilebench.learners import DMPL
    >>> X, y = load_iris(return_X_y=True)
    >>> model = DMPL(random_state=0).fit(X, y)
    >>> model.prototypes_.shape, model.predict(X[::50]).tolist()
    ((6, 4), [0, 1, 2])
    """

    mu: Share = 0.5
    _: KW_ONLY
    n_prototypes: Count = 2
    max_iter: Count = 200
    random_state: Seed = None

    _late_parameters = ("mu", "max_iter")

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        """How much nearer each class's nearest prototype is than any other class's, in squared distance.

        The shape is (n_samples, n_classes), or (n_samples,) for the second of two classes.
        """
        mapped = self._check_rows(X) @ self.components_.T
        return prototype_margins(mapped, self.prototypes_ @ self.components_.T, self.prototype_codes_)

    def predict(self, X: ArrayLike) -> np.ndarray:
        """The class of each row's nearest prototype under the learned metric."""
        nearest = nearest_rows(self._check_rows(X) @ self.components_.T, self.prototypes_ @ self.components_.T, 1)
        return self.classes_[self.prototype_codes_[nearest[:, 0]]]

    def _prepare(self, X: np.ndarray, codes: np.ndarray) -> tuple[list[np.ndarray], Span]:
        return class_centres(X, codes, self.n_prototypes, self.random_state), Span(X, np.eye(X.shape[1]))

    def _finish(self, X: np.ndarray, codes: np.ndarray, prepared: tuple[list[np.ndarray], Span]) -> None:
        centres, span = prepared
        self.prototype_codes_ = codes_of(centres)
        rows, start = span.reduce(X), span.reduce(np.vstack(centres))
        M, Z, curve = descend(rows, codes, start, self.prototype_codes_, float(self.mu), int(self.max_iter))
        self.prototypes_ = span.restore(Z)
        values, vectors = np.linalg.eigh(span.restore_map(M))
        self.components_ = (vectors * np.sqrt(np.maximum(values, 0))).T
        self.objective_curve_, self.n_iter_ = curve, len(curve) - 1
