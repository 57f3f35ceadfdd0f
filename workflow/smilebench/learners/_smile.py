"""SMILE: smooth metric and representative instance learning.

The paper's Eq. 8, 9 and 10 are in `_shared/smile_equations.py`, and the compiled loop of `fit` in `kernels/smile.py`.
"""

import copy
import warnings
from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import ClassifierMixin
from sklearn.exceptions import ConvergenceWarning

from smilebench.learners._shared.base import (
    Count,
    LinearMap,
    NonNegative,
    Positive,
    Seed,
    decision_values,
    exp_above_underflow,
)
from smilebench.learners._shared.centres import class_centres
from smilebench.learners._shared.smile_equations import class_signs, predicted_codes, squared_distances
from smilebench.learners._shared.span import Span
from smilebench.learners.kernels.smile import Course, descend

_NO_GRADIENT = 1e-6  # a typical row's largest k_ij, below which weight decay swamps the loss


@dataclass(eq=False, repr=False)
class SMILE(ClassifierMixin, LinearMap):
    """Learn a linear map L and a few prototypes by gradient descent with early stopping.

    Dong, Yang, Zhu, Wang and Xue, "Generalization Bound of Gradient Descent for Non-Convex Metric Learning",
    NeurIPS 2020. A class scores Σ exp(-|L x - r|²) over its prototypes r. Where the authors' code and their
    text differ, the defaults follow the code. They presume rows of about unit length. A fit whose step takes
    over a million multiply-adds runs in float32.

    Parameters
    ----------
    n_prototypes : int, default=2
        Prototypes per class.
    regularization : float, default=1.0
        λ of the authors' code, which shrinks by 1 - αλ a step; the c of Eq. 10 is λ/2.
    learning_rate : float, default=0.001
        The step α.
    max_iter : int, default=5000
        The number of full-batch steps, all of which are taken.
    n_components : int, default=None
        Rows of L, which starts as the identity's first rows; None keeps every dimension.
    init_scale : float, default=1.0
        Multiplies that start, which is our extension. The larger it is, the more the nearest prototype alone decides.
    prototypes_init : "kmeans" or array of shape (n_classes, n_prototypes, n_components), default="kmeans"
        The first prototypes. An array has the classes in the order of `classes_`.
    update : {"alternating", "simultaneous"}, default="alternating"
        "alternating" moves the prototypes and then L; "simultaneous" is plain gradient descent.
    early_stopping : bool, default=True
        Keep the earliest step with the lowest training error, not the last step.
    random_state : int, RandomState instance or None, default=None
        Seeds k-means.

    Attributes
    ----------
    components_ : ndarray of shape (n_components, n_features)
        The map L.
    prototypes_ : ndarray of shape (n_classes, n_prototypes, n_components)
        In the space of `transform`.
    best_iter_ : int
        The step kept, from 1.
    n_iter_ : int
        The steps taken, which is `max_iter`.
    history_ : dict of ndarrays of shape (max_iter,)
        "train_error" and "objective" (Eq. 10), after every step.
    trajectory_ : dict of ndarrays of shape (n_records, ...)
        "iteration", "components" and "prototypes", at the steps that `fit` was asked to record.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from sklearn.preprocessing import normalize, scale
    >>> from smilebench.learners import SMILE
    >>> X, y = load_iris(return_X_y=True)
    >>> X = normalize(scale(X))
    >>> model = SMILE(random_state=0).fit(X, y)
    >>> model.prototypes_.shape, round(model.score(X, y), 2)
    ((3, 2, 4), 0.84)
    """

    n_prototypes: Count = 2
    _: KW_ONLY
    regularization: NonNegative = 1.0
    learning_rate: Positive = 0.001
    max_iter: Count = 5000
    n_components: Count | None = None
    init_scale: Positive = 1.0
    prototypes_init: Any = "kmeans"
    update: Literal["alternating", "simultaneous"] = "alternating"
    early_stopping: Literal[True, False] = True
    random_state: Seed = None

    def fit(self, X: ArrayLike, y: ArrayLike, *, record_every: int | None = None) -> Self:
        """Learn from rows X (n_samples, n_features) and their classes y (n_samples,).

        `trajectory_` holds the start, as iteration 0, and the parameters after every `record_every`-th step.
        """
        if record_every is not None and not (isinstance(record_every, int | np.integer) and record_every >= 1):
            raise ValueError(f"SMILE: record_every must be None or a positive integer, got {record_every!r}.")
        rows, codes = self._check_fit(X, y)
        L, R = self._start(rows, codes)
        _warn_of_scale(rows, L / self.init_scale, R / self.init_scale)  # a narrow start may be meant
        every = int(record_every or self.max_iter + 1)
        kept, errors, objectives, maps, prototypes = self._descend(rows, codes, L, R, every)
        if not np.isfinite(objectives).all():
            raise ValueError(f"SMILE diverged at learning_rate={self.learning_rate}; lower it, or scale X.")
        self.components_, self.prototypes_ = maps[-1].copy(), prototypes[-1].copy()
        self.best_iter_, self.n_iter_ = kept, self.max_iter
        self.history_ = {"train_error": errors, "objective": objectives}
        iterations = np.arange(0, self.max_iter + 1, every)
        self.trajectory_ = {"iteration": iterations, "components": maps[:-1], "prototypes": prototypes[:-1]}
        return self

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        """h(x) of Eq. 8 for two classes, (n_samples,); otherwise each class's score, (n_samples, n_classes).

        A row so far from every prototype that its scores would underflow keeps their proportions, at about 1e-260.
        """
        distances = squared_distances(self._check_rows(X), self.components_, self.prototypes_)
        terms = exp_above_underflow(-distances.reshape(len(distances), -1))
        return decision_values(terms.reshape(distances.shape).sum(axis=2))

    def predict(self, X: ArrayLike) -> np.ndarray:
        """The class with the highest score. With two classes, h(x) = 0 goes to the second."""
        codes = predicted_codes(self._check_rows(X), self.components_, self.prototypes_)
        return self.classes_[codes]

    def stages(self) -> Iterator[Self]:
        """Yield the model as it stood at each iteration of `trajectory_`."""
        for L, prototypes in zip(self.trajectory_["components"], self.trajectory_["prototypes"], strict=True):
            stage = copy.copy(self)
            stage.components_, stage.prototypes_ = L, prototypes
            yield stage

    def _descend(self, X: np.ndarray, codes: np.ndarray, L: np.ndarray, R: np.ndarray, every: int) -> Course:
        """In the span of the rows and the prototypes. Outside it the map only decays."""
        span = Span(np.vstack([X, *R]) if R.shape[2] == X.shape[1] else X, L)
        course = descend(
            span.reduce(X),
            class_signs(codes, len(R)),
            span.start,
            span.reduce(R),
            regularization=self.regularization,
            rate=self.learning_rate,
            steps=int(self.max_iter),
            every=every,
            alternate=self.update == "alternating",
            early_stopping=self.early_stopping,
        )
        if not span.n_outside:
            return course
        decays = (1 - self.learning_rate * self.regularization) ** np.arange(self.max_iter + 1.0)
        recorded = zip(course.maps, [*decays[::every], decays[course.kept]], strict=True)
        penalties = self.regularization / 2 * span.n_outside * (self.init_scale * decays[1:]) ** 2
        return course._replace(
            objectives=course.objectives + penalties,
            maps=np.array([span.restore_map(inside, decay) for inside, decay in recorded]),
            prototypes=span.restore(course.prototypes),
        )

    def _start(self, X: np.ndarray, codes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        L = self.init_scale * np.eye(self._output_size(self.n_components), X.shape[1])
        shape = (len(self.classes_), self.n_prototypes, len(L))
        if isinstance(self.prototypes_init, str):
            self._require("prototypes_init", self.prototypes_init == "kmeans", "'kmeans' or an array")
            centres = class_centres(X @ L.T, codes, self.n_prototypes, self.random_state)
            return L, np.stack([np.resize(group, shape[1:]) for group in centres])  # too few are repeated
        start = np.asarray(self.prototypes_init, dtype=np.float64)
        if start.shape != shape or not np.isfinite(start).all():
            raise ValueError(f"SMILE: prototypes_init must be finite and of shape {shape}, got {start.shape}.")
        return L, start


def _warn_of_scale(X: np.ndarray, L: np.ndarray, R: np.ndarray) -> None:
    typical = np.median(squared_distances(X, L, R).min(axis=(1, 2)))
    if np.exp(-typical) < _NO_GRADIENT:
        warnings.warn(
            f"At this scale SMILE has no gradient: the median squared distance to the nearest prototype is "
            f"{typical:.3g}. Standardise the features and scale each row to unit length.",
            ConvergenceWarning,
            stacklevel=3,
        )
