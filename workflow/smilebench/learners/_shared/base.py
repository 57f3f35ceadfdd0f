"""What the learners share: input checks, and work that a grid search need do only once."""

from collections.abc import Iterator, Mapping, Sequence
from numbers import Integral, Real
from typing import Any, Self, TypeGuard

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, TransformerMixin, clone
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

_SET_BY_CHECKS = ("classes_", "n_features_in_", "feature_names_in_")


class Learner(BaseEstimator):
    """A fit in two stages: `_prepare`, which does not read `_late_parameters`, and `_finish`."""

    _late_parameters: tuple[str, ...] = ()

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Learn from rows X (n_samples, n_features) and their classes y (n_samples,)."""
        X, codes = self._check_fit(X, y)
        self._finish(X, codes, self._prepare(X, codes))
        return self

    def fit_grid(self, X: ArrayLike, y: ArrayLike, candidates: Sequence[Mapping[str, Any]]) -> Iterator[Self]:
        """Yield a fitted copy for each mapping of parameters, as `fit` gives it, sharing what work it can."""
        prepared_for, prepared = None, None
        first: Learner | None = None
        for candidate in candidates:
            model = clone(self).set_params(**candidate)
            if type(self).fit is not Learner.fit:  # a subclass's own fit must not be bypassed
                yield model.fit(X, y)
                continue
            if first is None or type(self)._check_fit is not Learner._check_fit:
                rows, codes = model._check_fit(X, y)
                first = model
            else:
                model._check_parameters()
                vars(model).update({name: value for name, value in vars(first).items() if name in _SET_BY_CHECKS})
            early = {name: repr(value) for name, value in candidate.items() if name not in self._late_parameters}
            if early != prepared_for:
                prepared_for, prepared = early, model._prepare(rows, codes)
            model._finish(rows, codes, prepared)
            yield model

    def _check_parameters(self) -> None:
        raise NotImplementedError

    def _prepare(self, X: np.ndarray, codes: np.ndarray) -> Any:
        return None

    def _finish(self, X: np.ndarray, codes: np.ndarray, prepared: Any) -> None:
        raise NotImplementedError

    def _check_fit(self, X: ArrayLike, y: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
        """Float rows and class codes 0..C-1."""
        self._check_parameters()
        rows, labels = validate_data(self, X, y, dtype=np.float64, order="C")
        check_classification_targets(labels)
        self.classes_, codes = np.unique(labels, return_inverse=True)
        if len(self.classes_) < 2:
            raise ValueError(f"{type(self).__name__} needs at least two classes, but y has only one class.")
        return rows, codes.astype(np.int64)

    def _check_rows(self, X: ArrayLike) -> np.ndarray:
        check_is_fitted(self)
        # On small data scikit-learn's checks take longer than the work, so rows that plainly pass skip them.
        if _is_clean(X) and X.shape[1] == self.n_features_in_ and not hasattr(self, "feature_names_in_"):
            return X
        return validate_data(self, X, dtype=np.float64, order="C", reset=False)

    def _require_counts(self, *names: str, optional: bool = False) -> None:
        for name in names:
            value = getattr(self, name)
            if not (optional and value is None):
                self._require(name, isinstance(value, Integral) and int(value) >= 1, "an integer of 1 or more")

    def _require_number(self, name: str, high: float = np.inf, *, positive: bool = False) -> None:
        value = getattr(self, name)
        number = float(value) if isinstance(value, Real) else np.nan
        expected = f"a number in {'(' if positive else '['}0, {high:g}{']' if high < np.inf else ')'}"
        self._require(name, np.isfinite(number) and 0 <= number <= high and (number > 0 or not positive), expected)

    def _require_choice(self, name: str, *choices: Any) -> None:
        self._require(name, getattr(self, name) in choices, " or ".join(map(repr, choices)))

    def _require(self, name: str, holds: bool, expected: str) -> None:
        if not holds:
            raise ValueError(f"{type(self).__name__}: {name} must be {expected}, got {getattr(self, name)!r}.")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        return tags


class LinearMap(TransformerMixin, Learner):
    """A learner of a map `components_` (n_components, n_features)."""

    components_: np.ndarray

    def transform(self, X: ArrayLike) -> np.ndarray:
        """The rows in the learned space, (n_samples, n_components)."""
        return self._check_rows(X) @ self.components_.T

    def get_feature_names_out(self, input_features: ArrayLike | None = None) -> np.ndarray:
        """The names of the learned features, such as smile0 and smile1. `input_features` is only checked."""
        check_is_fitted(self)
        if input_features is not None:
            names = np.asarray(input_features, dtype=object)
            if not np.array_equal(names, getattr(self, "feature_names_in_", names)):
                raise ValueError("input_features is not equal to feature_names_in_")
            if len(names) != self.n_features_in_:
                raise ValueError(
                    f"input_features should have length equal to number of features ({self.n_features_in_}), "
                    f"got {len(names)}"
                )
        prefix = type(self).__name__.lower()
        return np.array([f"{prefix}{index}" for index in range(len(self.components_))], dtype=object)

    def _output_size(self, n_components: int | None) -> int:
        size = n_components or self.n_features_in_
        self._require("n_components", size <= self.n_features_in_, f"at most n_features = {self.n_features_in_}")
        return size


def _is_clean(X: ArrayLike) -> TypeGuard[np.ndarray]:
    if type(X) is not np.ndarray or X.dtype != np.float64 or X.ndim != 2:
        return False
    return X.size > 0 and X.flags.c_contiguous and bool(np.isfinite(X).all())


def decision_values(scores: np.ndarray) -> np.ndarray:
    """Class scores as scikit-learn shapes them: one difference for two classes."""
    return scores[:, 1] - scores[:, 0] if scores.shape[1] == 2 else scores
