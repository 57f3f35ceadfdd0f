"""What the learners share: input checks, and work that a grid search need do only once."""

from collections.abc import Iterator, Mapping, Sequence
from numbers import Integral, Real
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin, clone
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data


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
        for candidate in candidates:
            model = clone(self).set_params(**candidate)
            if type(self).fit is not Learner.fit:  # a subclass's own fit must not be bypassed
                yield model.fit(X, y)
                continue
            rows, codes = model._check_fit(X, y)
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


class LinearMap(ClassNamePrefixFeaturesOutMixin, TransformerMixin, Learner):
    """A learner of a map `components_` (n_components, n_features)."""

    components_: np.ndarray

    def transform(self, X: ArrayLike) -> np.ndarray:
        """The rows in the learned space, (n_samples, n_components)."""
        return self._check_rows(X) @ self.components_.T

    def _output_size(self, n_components: int | None) -> int:
        size = n_components or self.n_features_in_
        self._require("n_components", size <= self.n_features_in_, f"at most n_features = {self.n_features_in_}")
        return size

    @property
    def _n_features_out(self) -> int:
        return len(self.components_)


def decision_values(scores: np.ndarray) -> np.ndarray:
    """Class scores as scikit-learn shapes them: one difference for two classes."""
    return scores[:, 1] - scores[:, 0] if scores.shape[1] == 2 else scores


def require_targets(shape: tuple[int, ...], classes: np.ndarray, sizes: np.ndarray, n_neighbors: int) -> None:
    """LMNN gives each row `n_neighbors` other rows of its class."""
    if sizes.min() <= n_neighbors:
        raise ValueError(
            f"LMNN with n_neighbors={n_neighbors} needs {n_neighbors + 1} samples in every class, but class "
            f"{classes[sizes.argmin()]} has {sizes.min()} (X has n_samples={shape[0]}, n_features={shape[1]})."
        )
