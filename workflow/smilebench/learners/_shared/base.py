"""What the learners share: input checks, starting points, and work that a grid search need do only once."""

import functools
import warnings
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, fields
from numbers import Integral, Real
from typing import Annotated, Any, ClassVar, Literal, Self, TypeGuard, get_args, get_origin

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin, clone
from sklearn.utils import Tags, check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

FLAT = 1e-6  # of the widest spread: a scatter matrix squares it, and must stay clear of rounding error
_LOWEST_EXPONENT = -600  # exp underflows near -708
_SET_BY_CHECKS = ("classes_", "n_features_in_", "feature_names_in_")


def _number(value: Any) -> float:
    return float(value) if isinstance(value, Real) else np.nan


# Types of parameters, each with its test and the words for a value that fails it.
Count = Annotated[int, lambda value: isinstance(value, Integral) and _number(value) >= 1, "an integer of 1 or more"]
CountOrZero = Annotated[int, lambda value: isinstance(value, Integral) and _number(value) >= 0, "an integer, 0 or more"]
NonNegative = Annotated[float, lambda value: 0 <= _number(value) < np.inf, "a number in [0, inf)"]
Positive = Annotated[float, lambda value: 0 < _number(value) < np.inf, "a number in (0, inf)"]
PositiveOrInfinite = Annotated[float, lambda value: _number(value) > 0, "a number above 0"]
Share = Annotated[float, lambda value: 0 <= _number(value) <= 1, "a number in [0, 1]"]
PositiveShare = Annotated[float, lambda value: 0 < _number(value) <= 1, "a number in (0, 1]"]
Seed = int | np.random.RandomState | None


@dataclass(eq=False, repr=False)
class Learner(BaseEstimator):
    """A fit in two stages: `_prepare`, which does not read `_late_parameters`, and `_finish`.

    A subclass lists its parameters as the fields of a dataclass, and leaves `==` and `repr` to scikit-learn. `fit`
    checks those whose type is a `Literal` or one of the types above.
    """

    _late_parameters: ClassVar[tuple[str, ...]] = ()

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
            early = self._early_parameters(candidate)
            if early != prepared_for:
                prepared_for, prepared = early, model._prepare(rows, codes)
            model._finish(rows, codes, prepared)
            yield model

    @classmethod
    @functools.cache
    def _get_param_names(cls) -> list[str]:
        """scikit-learn reads the signature anew for every copy, which takes longer than a small fit."""
        return super()._get_param_names()

    def _early_parameters(self, candidate: Mapping[str, Any]) -> list[tuple[str, str]]:
        """Equal for candidates that can share `_prepare`."""
        return sorted((name, repr(value)) for name, value in candidate.items() if name not in self._late_parameters)

    def _check_parameters(self) -> None:
        for field in fields(self):
            kind, value = field.type, getattr(self, field.name)
            if field.default is None:  # its type is `kind | None`
                kind = None if value is None else get_args(kind)[0]
            if get_origin(kind) is Literal:
                self._require(field.name, value in get_args(kind), " or ".join(map(repr, get_args(kind))))
            elif get_origin(kind) is Annotated:
                _, holds, expected = get_args(kind)
                self._require(field.name, holds(value), expected)

    def _prepare(self, X: np.ndarray, codes: np.ndarray) -> Any:
        return None

    def _finish(self, X: np.ndarray, codes: np.ndarray, prepared: Any) -> None:
        raise NotImplementedError

    def _check_fit(self, X: ArrayLike, y: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
        """Float rows and class codes 0..C-1."""
        self._check_parameters()
        rows, labels = validate_data(self, X, y, dtype=np.float64, order="C")
        with warnings.catch_warnings():  # a metric can be learned from classes of two rows
            warnings.filterwarnings("ignore", "The number of unique classes")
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

    @property
    def _n_features_out(self) -> int:
        return len(self.components_)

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


def exp_above_underflow(exponents: np.ndarray) -> np.ndarray:
    """exp of (n_samples, terms). A row that would underflow as a whole is scaled up, and so keeps its proportions."""
    lift = np.maximum(_LOWEST_EXPONENT - exponents.max(axis=1, keepdims=True), 0)
    return np.exp(exponents + lift)


def leading_part(components: np.ndarray, X: np.ndarray, n_components: int | None) -> np.ndarray:
    """The map, followed by a projection on the principal components of the mapped rows X. None keeps it whole.

    The metric's own leading eigenvectors would be the directions that it stretches most, where the rows hardly vary.
    """
    if n_components is None:
        return components
    if not isinstance(n_components, Integral) or not 1 <= n_components <= len(components):
        raise ValueError(f"n_components must be from 1 to n_features = {len(components)}, got {n_components!r}.")
    mapped = (X - X.mean(axis=0)) @ components.T
    _, directions = np.linalg.eigh(mapped.T @ mapped)
    return directions.T[::-1][:n_components] @ components


def shuffled_classes(codes: np.ndarray, random_state: Seed) -> list[np.ndarray]:
    """The row numbers of each class, in random order."""
    random = check_random_state(random_state)
    return [random.permutation(np.flatnonzero(codes == code)) for code in range(codes.max() + 1)]


def codes_of(groups: list[np.ndarray]) -> np.ndarray:
    """The class of each row of the stacked groups."""
    return np.repeat(np.arange(len(groups)), [len(group) for group in groups])


def initial_map(X: np.ndarray, codes: np.ndarray, size: int, random_state: Seed) -> np.ndarray:
    """metric-learn's "auto" start: LDA where it has enough directions, else PCA to reduce, else the identity."""
    # The imports are slow, and a map of full size seldom needs them.
    if size <= codes.max():
        from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

        directions = LinearDiscriminantAnalysis(n_components=size).fit(X, codes).scalings_.T[:size]
        if len(directions) == size:  # degenerate data leaves fewer
            return directions
    elif size < min(X.shape):
        from sklearn.decomposition import PCA

        return PCA(size, random_state=random_state).fit(X).components_
    return np.eye(size, X.shape[1])
