"""A fitted estimator as a predictor: by itself, or followed by a k-NN vote."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from smilebench.config.settings import Settings
from smilebench.evaluation.estimators import arguments, build


@dataclass(frozen=True)
class Training:
    """The rows of one fit. The estimator sees the labels 0 to C − 1, whatever classes are absent."""

    X: np.ndarray
    y: np.ndarray
    shown: np.ndarray  # row numbers: all, or a sample
    classes: np.ndarray

    @classmethod
    def of(cls, X: np.ndarray, y: np.ndarray, sample: int | None, seed: int) -> "Training":
        shown = _stratified_sample(y, sample, seed) if sample and sample < len(y) else np.arange(len(y))
        return cls(X, y, shown, np.unique(y[shown]))

    def for_estimator(self) -> tuple[np.ndarray, np.ndarray]:
        """New arrays, because some estimators work in place."""
        return self.X[self.shown], np.searchsorted(self.classes, self.y[self.shown])


def _stratified_sample(y: np.ndarray, size: int, seed: int) -> np.ndarray:
    """Each class's rows are spread over [0, 1) in random order, so that even the rarest has one at 0."""
    random, position = np.random.RandomState(seed), np.empty(len(y))
    for code, count in zip(*np.unique(y, return_counts=True), strict=True):
        position[y == code] = random.permutation(count) / count
    return np.sort(np.argsort(position, kind="stable")[:size])


def fit_estimator(settings: Settings, seed: int, training: Training, params: dict[str, Any], **constants: Any) -> Any:
    estimator = build(settings, seed)
    estimator.set_params(**constants | arguments(estimator, params, seed))
    estimator.fit(*training.for_estimator())
    return estimator


class Model:
    def __init__(self, estimator: Any, training: Training, votes: bool, distance: str) -> None:
        self.estimator, self.training, self.is_cosine = estimator, training, distance == "cosine"
        self.has_map = hasattr(estimator, "transform")
        self.references = self.place(training.X) if votes and self.has_map else None

    def predict(self, X: np.ndarray, ks: list[int]) -> list[np.ndarray]:
        """The labels for each k, from one search; or a classifier's own labels, once, if there is no k."""
        classes, labels = self.training.classes, self.training.y
        if not ks:
            return [classes[checked_labels(self.estimator.predict(X.copy()), len(X), np.arange(len(classes)))]]
        from smilebench.learners._shared.neighbors import vote  # Numba, which a classifier does without

        nearest = self.nearest(X, max(ks))
        return [vote(labels[nearest[:, :k]]) for k in ks]

    def nearest(self, X: np.ndarray, k: int) -> np.ndarray:
        """Indices (rows, k) of the training rows that vote, nearest first."""
        from smilebench.learners._shared.neighbors import nearest_rows

        if self.references is None:
            return self.training.shown[self.estimator.kneighbors(X.copy(), n_neighbors=k, return_distance=False)]
        return nearest_rows(self.place(X), self.references, k)

    def place(self, X: np.ndarray) -> np.ndarray:
        """The mapped rows, such that Euclidean distance orders them as the protocol's distance does.

        For the cosine they get unit length, and one more column puts a row of zeros at right angles to the rest.
        """
        mapped = self.embed(X)
        if not self.is_cosine:
            return mapped
        rows = np.column_stack([mapped, ~mapped.any(axis=1)])
        rows /= np.abs(rows).max(axis=1, keepdims=True)  # so that no square overflows
        return rows / np.linalg.norm(rows, axis=1, keepdims=True)

    def embed(self, X: np.ndarray) -> np.ndarray:
        mapped = self.estimator.transform(X.copy())
        mapped = np.asarray(mapped.toarray() if sparse.issparse(mapped) else mapped)
        if np.iscomplexobj(mapped) and mapped.imag.any():
            raise ValueError(f"transform returned complex numbers.{_degeneracy(X)}")
        if mapped.ndim != 2 or len(mapped) != len(X) or not mapped.shape[1]:
            raise ValueError(f"transform returned the shape {mapped.shape} for {len(X)} rows.")
        mapped = mapped.real.astype(np.float64)
        if not np.isfinite(mapped).all():
            raise ValueError(f"transform returned NaN or infinite values.{_degeneracy(X)}")
        return mapped


def _degeneracy(X: np.ndarray) -> str:
    """The usual cause when a method that inverts a covariance breaks down."""
    rank = np.linalg.matrix_rank(X - X.mean(axis=0))
    cause = f" The rows span only {rank} of {X.shape[1]} dimensions: too few rows, or constant or dependent columns."
    return cause if rank < X.shape[1] else ""


def checked_labels(predictions: Any, n_rows: int, known: np.ndarray) -> np.ndarray:
    """Predictions as class codes. Raises ValueError unless there is one known label per row."""
    values = np.asarray(predictions)
    if values.ndim == 2 and values.shape[1] == 1:
        values = values[:, 0]
    if values.ndim != 1:
        raise ValueError(f"Expected one label per row, but the predictions have shape {values.shape}.")
    if len(values) != n_rows:
        raise ValueError(f"Wrong length: {len(values)} predictions for {n_rows} rows.")
    numbers = values if values.dtype.kind in "iuf" else np.array([_as_number(value) for value in values])
    unknown = np.flatnonzero(~np.isin(numbers, known))
    if len(unknown):
        value = str(values[unknown[0]])
        problem = "NaN" if value == "nan" else f"the unknown label {value[:40]!r}"
        labels = ", ".join(map(str, known[:10])) + (", ..." if len(known) > 10 else "")
        raise ValueError(f"Prediction {unknown[0] + 1} is {problem}; the labels are {labels}.")
    return numbers.astype(np.int64)


def _as_number(value: Any) -> float:
    try:
        return float(value)
    except (TypeError, ValueError):
        return np.nan
