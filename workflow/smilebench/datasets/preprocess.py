"""Fill missing values, code text and scale, all by statistics of the training rows."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.preprocessing import MinMaxScaler, OneHotEncoder

from smilebench._errors import SetupError

Step = Callable[[np.ndarray], np.ndarray]


class Preprocessor(TransformerMixin, BaseEstimator):
    """A protocol's preprocessing, as one transformer.

    It takes rows as a Dataset has them: NaN for a missing value, and integer codes in `text_columns`.
    """

    def __init__(self, steps: Sequence[str] = (), text_columns: Sequence[int] = ()) -> None:
        self.steps = steps
        self.text_columns = text_columns

    def fit(self, X: np.ndarray, y: None = None) -> Self:
        self.fit_transform(X)
        return self

    def fit_transform(self, X: np.ndarray, y: None = None) -> np.ndarray:
        self._train = X
        self._empty = np.isnan(X).all(axis=0)
        filled = self._filled(X)
        self._encoders = {
            column: _fitted(OneHotEncoder(handle_unknown="ignore", sparse_output=False), filled[:, [column]])
            for column in self.text_columns
            if not self._empty[column]
        }
        rows = self._coded(filled)
        self.steps_: list[Step] = []
        with _refusing_overflow(rows):
            for name in self.steps:
                self.steps_.append(_fit_step(name, rows))
                rows = self.steps_[-1](rows)
        return np.ascontiguousarray(rows)

    def transform(self, X: np.ndarray) -> np.ndarray:
        rows = self._coded(self._filled(X))
        with _refusing_overflow(rows):
            for step in self.steps_:
                rows = step(rows)
        return np.ascontiguousarray(rows)

    def coded_training_rows(self) -> np.ndarray:
        """The training rows as the first step gets them: filled, and one-hot coded."""
        return self._coded(self._filled(self._train))

    def raw_columns(self) -> np.ndarray:
        """For each of those columns, the index of the raw column that it comes from."""
        widths = np.ones(self._train.shape[1], dtype=int)
        for column, encoder in self._encoders.items():
            widths[column] = len(encoder.categories_[0])
        return np.repeat(np.arange(len(widths)), widths)

    def _filled(self, X: np.ndarray) -> np.ndarray:
        """Medians are slow to find and seldom needed, so they are found only for the columns that lack a value."""
        rows = np.where(self._empty, 0.0, np.ascontiguousarray(X))
        incomplete = np.isnan(rows).any(axis=0)
        is_text = np.isin(np.arange(rows.shape[1]), self.text_columns)
        for strategy, columns in (("median", incomplete & ~is_text), ("most_frequent", incomplete & is_text)):
            if columns.any():
                from sklearn.impute import SimpleImputer

                imputer = _fitted(SimpleImputer(strategy=strategy), self._train[:, columns])
                rows[:, columns] = imputer.transform(rows[:, columns])
        return rows

    def _coded(self, rows: np.ndarray) -> np.ndarray:
        """Each text column gives way to its one-hot columns, where an unseen category is all zeros."""
        if not self._encoders:
            return rows
        columns = np.hsplit(rows, rows.shape[1])
        for index, encoder in self._encoders.items():
            columns[index] = encoder.transform(columns[index])
        return np.ascontiguousarray(np.hstack(columns))


@contextmanager
def _refusing_overflow(rows: np.ndarray) -> Iterator[None]:
    try:
        with np.errstate(over="raise"):
            yield
    except FloatingPointError as error:
        raise SetupError(f"Values as large as {abs(rows).max():g} overflow when they are scaled.") from error


def _fit_step(name: str, train: np.ndarray) -> Step:
    if name == "standardize":
        spread = train.std(axis=0, ddof=1)  # as the authors have it; StandardScaler divides by n
        spread[np.ptp(train, axis=0) == 0] = 0  # rounding can give a constant a tiny spread
        return partial(_scaled, centre=train.mean(axis=0), scale=spread)
    if name == "center":
        return partial(_scaled, centre=train.mean(axis=0), scale=np.float64(1))
    if name == "unit_norm":
        return _unit_norm
    if name == "unit_scale":
        return partial(_scaled, centre=0.0, scale=np.sqrt(np.square(train).sum(axis=1).mean()))
    if name == "minmax":
        return _fitted(MinMaxScaler(), train).transform
    from sklearn.decomposition import PCA

    n_components = int(name.removeprefix("pca_"))
    if n_components > min(train.shape):
        raise SetupError(
            f"{name} wants more components than {len(train)} training rows of {train.shape[1]} features have."
        )
    return _fitted(PCA(n_components, random_state=0), train).transform


def _fitted(transformer: TransformerMixin, train: np.ndarray) -> TransformerMixin:
    """It gives arrays, even if the caller has set scikit-learn's `transform_output` to frames."""
    return transformer.set_output(transform="default").fit(train)


def _scaled(rows: np.ndarray, centre: np.ndarray | float, scale: np.ndarray | np.float64) -> np.ndarray:
    """What has no scale becomes 0: nothing can be learned of a column that is constant in training."""
    return np.divide(rows - centre, scale, out=np.zeros_like(rows), where=scale > 0)


def _unit_norm(rows: np.ndarray) -> np.ndarray:
    return _scaled(rows, 0.0, np.linalg.norm(rows, axis=1, keepdims=True))
