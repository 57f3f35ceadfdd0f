"""SMILE's model under a softmax loss: our extension for many classes."""

from dataclasses import KW_ONLY, dataclass
from typing import Annotated

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist
from scipy.special import logsumexp, softmax
from sklearn.base import ClassifierMixin
from sklearn.utils import gen_batches
from sklearn.utils.class_weight import compute_class_weight

from smilebench.learners._shared.base import Count, LinearMap, NonNegative, PositiveShare, Seed, codes_of
from smilebench.learners._shared.centred import class_whitening
from smilebench.learners._shared.centres import class_centres
from smilebench.learners._shared.lbfgs import minimize
from smilebench.learners._shared.span import Span
from smilebench.learners.kernels.softmaxsmile import Objective

_ROWS_AT_ONCE = 1024  # in predicting

Weights = Annotated[dict | str, lambda kind: isinstance(kind, dict) or kind == "balanced", "None, 'balanced' or a dict"]


@dataclass(eq=False, repr=False)
class SoftmaxSMILE(ClassifierMixin, LinearMap):
    """Learn SMILE's map L and prototypes by maximum likelihood. Our extension, not the paper's method.

    As in SMILE a class scores s_c(x) = Σ exp(-|L x - r|²) over its prototypes r. The loss is -log p(y | x) with
    p(c | x) = s_c / Σ_k s_k, that of Robust Soft LVQ (Seo and Obermayer, 2003), and L-BFGS minimises it.
    `fit` centres the rows and scales them to a mean square length of 1, so any one unit will do for all columns.

    Parameters
    ----------
    n_prototypes : int, default=8
        Prototypes per class. A class with fewer distinct rows gets that many.
    regularization : float, default=1e-4
        The weight c of |L|² + Σ |r|², on the centred and scaled rows.
    init_shrinkage : float, default=1.0
        Below 1, all is learned on rows that are whitened by (1 - s) W + s (tr W / d) I, where W is the covariance
        within classes. That helps on wide data, and 1 leaves them as they are.
    max_iter : int, default=100
        The most L-BFGS iterations. Reaching it is normal.
    n_components : int, default=None
        Rows of L, which starts as the identity's first rows; None keeps every dimension.
    class_weight : dict or "balanced", default=None
        Makes the loss a weighted mean, each row having its class's weight.
    random_state : int, RandomState instance or None, default=None
        Seeds k-means, which places the first prototypes.

    Attributes
    ----------
    components_ : ndarray of shape (n_components, n_features)
        The map, for rows as they were given.
    prototypes_ : ndarray of shape (n_prototypes in all, n_components)
        In the space of `transform`, class after class.
    prototype_codes_ : ndarray of shape (n_prototypes in all,)
        Each prototype's index in `classes_`.
    n_iter_ : int
        The L-BFGS iterations made.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from smilebench.learners import SoftmaxSMILE
    >>> X, y = load_iris(return_X_y=True)
    >>> model = SoftmaxSMILE(n_prototypes=2, random_state=0).fit(X, y)
    >>> model.prototypes_.shape, model.predict_proba(X).shape
    ((6, 4), (150, 3))
    """

    n_prototypes: Count = 8
    _: KW_ONLY
    regularization: NonNegative = 1e-4
    init_shrinkage: PositiveShare = 1.0
    max_iter: Count = 100
    n_components: Count | None = None
    class_weight: Weights | None = None
    random_state: Seed = None

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        """p(c | x), of shape (n_samples, n_classes)."""
        rows = self._check_rows(X)
        firsts = np.searchsorted(self.prototype_codes_, np.arange(len(self.classes_)))
        chances = np.empty((len(rows), len(firsts)))
        for batch in gen_batches(len(rows), _ROWS_AT_ONCE):
            distances = cdist(rows[batch] @ self.components_.T, self.prototypes_, "sqeuclidean")
            chances[batch] = np.add.reduceat(softmax(-distances, axis=1), firsts, axis=1)
        return chances

    def predict(self, X: ArrayLike) -> np.ndarray:
        """The most probable class."""
        codes = self.predict_proba(X).argmax(axis=1)
        return self.classes_[codes]

    def _finish(self, X: np.ndarray, codes: np.ndarray, prepared: None) -> None:
        if self.init_shrinkage == 1:
            self._descend(X, codes)
        else:
            whitening = class_whitening(X, codes, self.init_shrinkage)
            self._descend(X @ whitening.T, codes)
            self.components_ = self.components_ @ whitening

    def _descend(self, X: np.ndarray, codes: np.ndarray) -> None:
        centre = X.mean(axis=0)
        scale = _root_mean_square_length(X - centre)
        rows = (X - centre) / scale
        L = np.eye(self._output_size(self.n_components), X.shape[1])
        groups = class_centres(rows @ L.T, codes, self.n_prototypes, self.random_state)
        self.prototype_codes_ = codes_of(groups)
        span, weight = Span(rows, L), float(self.regularization)
        objective = Objective(span.reduce(rows), codes, self._row_weights(codes), self.prototype_codes_, weight)

        def with_outside(flat: np.ndarray) -> tuple[float, np.ndarray]:
            """The last variable is the norm of the map outside the span, which only the penalty moves."""
            value, gradient = objective(flat[:-1])
            return value + weight * flat[-1] ** 2, np.append(gradient, 2 * weight * flat[-1])

        outside = np.sqrt(span.n_outside)
        start = np.concatenate([span.start.ravel(), span.reduce(np.vstack(groups)).ravel(), [outside]])
        result = minimize(with_outside, start, self.max_iter)
        L, R = objective.unpack(result.point[:-1])
        L, R = span.restore_map(L, decay=result.point[-1] / max(outside, 1)), span.restore(R)
        self.components_ = L / scale
        self.prototypes_ = R + self.components_ @ centre
        self.n_iter_ = result.n_iter

    def _row_weights(self, codes: np.ndarray) -> np.ndarray:
        by_class = compute_class_weight(self.class_weight, classes=self.classes_, y=self.classes_[codes])
        are_usable = np.isfinite(by_class).all() and by_class.min() >= 0 and by_class.max() > 0
        self._require("class_weight", are_usable, "finite weights of 0 or more, and not all 0")
        return by_class[codes] / by_class[codes].sum()


def objective_plainly(
    L: np.ndarray,
    R: np.ndarray,
    X: np.ndarray,
    codes: np.ndarray,
    weights: np.ndarray,
    prototype_codes: np.ndarray,
    regularization: float,
) -> tuple[float, np.ndarray, np.ndarray]:
    """F = -Σ_i w_i log p(y_i | x_i) + c (|L|² + |R|²), and its gradients in L and R. `Objective` is its fast twin.

    R holds a prototype in each row, and the weights w sum to 1.
    """
    Z = X @ L.T
    logits = -cdist(Z, R, "sqeuclidean")  # (rows, prototypes)
    own_logits = np.where(codes[:, None] == prototype_codes, logits, -np.inf)
    loss = weights @ (logsumexp(logits, axis=1) - logsumexp(own_logits, axis=1))
    slopes = weights[:, None] * (softmax(logits, axis=1) - softmax(own_logits, axis=1))  # each row sums to 0
    in_L = 2 * (slopes @ R).T @ X
    in_R = 2 * (slopes.T @ Z - slopes.sum(axis=0)[:, None] * R)
    penalty = regularization * (np.sum(L**2) + np.sum(R**2))
    return loss + penalty, in_L + 2 * regularization * L, in_R + 2 * regularization * R


def _root_mean_square_length(rows: np.ndarray) -> float:
    """1 if all rows are 0. Dividing by the largest entry first keeps the squares within range."""
    largest = np.abs(rows).max()
    return largest * np.sqrt(np.square(rows / largest).sum(axis=1).mean()) if largest else 1.0
