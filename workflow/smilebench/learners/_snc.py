"""Stochastic neighbour compression."""

from dataclasses import KW_ONLY, dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import minimize, minimize_scalar
from sklearn.base import ClassifierMixin

from smilebench.learners._shared.base import Count, Learner, PositiveShare, Seed, codes_of, shuffled_classes
from smilebench.learners._shared.neighbors import nearest_rows, prototype_margins
from smilebench.learners.kernels.snc import Objective

_LOG2_SCALES = range(-4, 9)  # bounded below, because at scale 0 the gradient vanishes


@dataclass(eq=False, repr=False)
class SNC(ClassifierMixin, Learner):
    """1-NN on a sample of the rows, moved to maximise the likelihood of a stochastic nearest neighbour.

    Kusner, Tyree, Weinberger and Agrawal, ICML 2014, with a scalar scale. The paper leaves the candidate
    scales, the rounding and the iteration cap open; they are our choices. Above 100,000 pairs of a row and a
    prototype, the likelihood is worked out in float32.

    Parameters
    ----------
    ratio : float, default=0.04
        The share of each class that is kept as prototypes; at least one row.
    max_iter : int, default=20
        The most conjugate-gradient iterations. Nothing else regularises.
    random_state : int, RandomState instance or None, default=None
        Seeds the sample.

    Attributes
    ----------
    prototypes_ : ndarray of shape (n_prototypes, n_features)
        The moved rows, class after class.
    prototype_codes_ : ndarray of shape (n_prototypes,)
        Each prototype's index in `classes_`.
    scale_ : float
        The scale of the squared distances in training.
    n_iter_ : int
        The conjugate-gradient iterations made.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from smilebench.learners import SNC
    >>> X, y = load_iris(return_X_y=True)
    >>> model = SNC(random_state=0).fit(X, y)
    >>> model.prototypes_.shape, model.predict(X[::50]).tolist()
    ((6, 4), [0, 1, 2])
    """

    ratio: PositiveShare = 0.04
    _: KW_ONLY
    max_iter: Count = 20
    random_state: Seed = None

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        """How much nearer each class's nearest prototype is than any other class's, in squared distance.

        The shape is (n_samples, n_classes), or (n_samples,) for the second of two classes.
        """
        return prototype_margins(self._check_rows(X), self.prototypes_, self.prototype_codes_)

    def predict(self, X: ArrayLike) -> np.ndarray:
        """The class of each row's nearest prototype."""
        nearest = nearest_rows(self._check_rows(X), self.prototypes_, 1)[:, 0]
        return self.classes_[self.prototype_codes_[nearest]]

    def _finish(self, X: np.ndarray, codes: np.ndarray, prepared: None) -> None:
        classes = shuffled_classes(codes, self.random_state)
        groups = [X[rows[: max(1, int(self.ratio * len(rows) + 0.5))]] for rows in classes]
        start, self.prototype_codes_ = np.vstack(groups), codes_of(groups)
        objective = Objective(X, codes, self.prototype_codes_)
        self.scale_ = _fit_scale(objective, start)
        result = minimize(objective, start.ravel(), (self.scale_,), "CG", True, options={"maxiter": self.max_iter})
        self.prototypes_, self.n_iter_ = result.x.reshape(start.shape), result.nit


def _fit_scale(objective: Objective, prototypes: np.ndarray) -> float:
    def loss(log2_scale: float) -> float:
        return objective.losses(prototypes, 2.0**log2_scale, 1)[0]

    losses = objective.losses(prototypes, 2.0 ** _LOG2_SCALES[0], len(_LOG2_SCALES))
    best = _LOG2_SCALES[losses.argmin()]
    bounds = np.clip([best - 1, best + 1], _LOG2_SCALES[0], _LOG2_SCALES[-1])
    refined = minimize_scalar(loss, bounds=bounds, method="bounded", options={"xatol": 1e-3})
    return float(2.0 ** (refined.x if refined.fun < losses.min() else best))
