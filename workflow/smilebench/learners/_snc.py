"""Stochastic neighbour compression."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import minimize, minimize_scalar
from sklearn.base import ClassifierMixin
from sklearn.utils import check_random_state

from smilebench.learners._shared.base import Learner
from smilebench.learners._shared.neighbors import nearest_rows
from smilebench.learners._starts import codes_of
from smilebench.learners.kernels.snc import Objective

_LOG2_SCALES = range(-4, 9)  # bounded below, because at scale 0 the gradient vanishes


class SNC(ClassifierMixin, Learner):
    """1-NN on a sample of the rows, moved to maximise the likelihood of a stochastic nearest neighbour.

    Kusner, Tyree, Weinberger and Agrawal, ICML 2014, with a scalar scale. The paper leaves the candidate
    scales, the rounding and the iteration cap open; they are our choices.

    Parameters
    ----------
    ratio : the share of each class kept as prototypes; at least one row.
    max_iter : the most conjugate-gradient iterations. Nothing else regularises.
    random_state : seeds the sample.

    Attributes
    ----------
    prototypes_ : (n_prototypes, n_features).
    prototype_codes_ : (n_prototypes,), indices into `classes_`.
    scale_ : the scale of the squared distances in training.
    """

    def __init__(self, ratio: float = 0.04, *, max_iter: int = 20, random_state: Any = None) -> None:
        self.ratio = ratio
        self.max_iter = max_iter
        self.random_state = random_state

    def predict(self, X: ArrayLike) -> np.ndarray:
        """The class of each row's nearest prototype."""
        nearest = nearest_rows(self._check_rows(X), self.prototypes_, 1)[:, 0]
        return self.classes_[self.prototype_codes_[nearest]]

    def _check_parameters(self) -> None:
        self._require_number("ratio", 1, positive=True)
        self._require_counts("max_iter")

    def _finish(self, X: np.ndarray, codes: np.ndarray, prepared: None) -> None:
        random = check_random_state(self.random_state)
        classes = (random.permutation(X[codes == code]) for code in range(len(self.classes_)))
        groups = [rows[: max(1, int(self.ratio * len(rows) + 0.5))] for rows in classes]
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
