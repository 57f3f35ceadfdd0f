"""A fitted estimator as a predictor: by itself, or followed by a k-NN vote."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from smilebench.config.settings import Settings
from smilebench.datasets.dealing import stratified_sample
from smilebench.datasets.splits import Purpose, Task
from smilebench.evaluation.estimators import arguments, build
from smilebench.evaluation.pytorch import in_its_precision, seed_torch
from smilebench.evaluation.terms import Labels, require_columns_in_place
from smilebench.store.records import NEEDS_ANGLES

_GIVING_SCORES = ("predict_proba", "decision_function")  # in the order of preference
_LEAST_ANGLE = 1e-6  # on average, below which mapped rows lie on one line but for rounding


class NoAngles(ValueError):
    """A map to one line, where the cosine is to compare the rows."""


@dataclass(frozen=True)
class Training:
    """The rows of one fit. The estimator sees the labels 0 to C − 1, whatever classes are absent."""

    X: np.ndarray
    y: np.ndarray
    shown: np.ndarray  # row numbers: all, or a sample
    classes: np.ndarray
    task: Task

    @classmethod
    def of(cls, task: Task, sample: int | None, rows: np.ndarray | slice = slice(None)) -> "Training":
        """From these of the task's training rows."""
        X, y, seed = task.X_train[rows], task.y_train[rows], task.seed_for(Purpose.SAMPLE)
        shown = stratified_sample(y, sample, seed) if sample and sample < len(y) else np.arange(len(y))
        return cls(X, y, shown, np.unique(y[shown]), task)

    def for_estimator(self, precision: type = np.float64) -> tuple[np.ndarray, np.ndarray]:
        """New arrays, because some estimators work in place."""
        X = self.X[self.shown].astype(precision, copy=False)
        return X, np.searchsorted(self.classes, self.y[self.shown])

    def params_in_codes(self, estimator: Any, settings: Settings) -> dict[str, Any]:
        """What must be set on the estimator so that its parameters, which name the user's labels, hold in this fit."""
        if not settings.in_users_terms:
            return {}
        require_columns_in_place(estimator, np.array(self.task.origins))
        return Labels(self.task.label_names, self.classes.tolist()).coded_params(estimator)


def train_model(settings: Settings, task: Task, params: dict[str, Any]) -> "Model":
    """The model of all of the task's training rows, with these parameters."""
    training = Training.of(task, settings.sample)
    estimator = train_estimator(settings, task.seed_for(Purpose.FIT), training, params)
    return Model(estimator, training, settings)


def with_params(settings: Settings, seed: int, params: dict[str, Any], **constants: Any) -> Any:
    """A new estimator with a candidate's parameters."""
    estimator = build(settings, seed)
    estimator.set_params(**constants | arguments(estimator, params, seed))
    return estimator


def train_estimator(settings: Settings, seed: int, training: Training, params: dict[str, Any], **constants: Any) -> Any:
    """A new estimator with these parameters, after its own `fit`."""

    def train(precision: type) -> Any:
        if settings.is_users:
            seed_torch(seed)
        estimator = with_params(settings, seed, params, **constants)
        estimator.set_params(**training.params_in_codes(estimator, settings))
        estimator.fit(*training.for_estimator(precision))
        return estimator

    return in_its_precision(train)


class Model:
    """A fitted estimator and its training rows. If a vote follows its map, it maps them at once, as part of the fit."""

    def __init__(self, estimator: Any, training: Training, settings: Settings) -> None:
        self.estimator, self.training, self.is_cosine = estimator, training, settings.distance == "cosine"
        self.has_map = hasattr(estimator, "transform")
        self.n_kept_for_vote = 0  # numbers: the mapped training rows and their labels
        if self.has_map and settings.neighbors:
            n_rows, n_columns = self.references.shape
            self.n_kept_for_vote = n_rows * (n_columns if self.is_cosine else n_columns + 1)  # see `place`
        needs_distances = settings.neighbors or not settings.predicts
        if needs_distances and self.lacks_angles:
            raise NoAngles(NEEDS_ANGLES)

    @cached_property
    def lacks_angles(self) -> bool:
        """Whether the distance is the cosine, and the map puts the training rows on one line through the origin."""
        if not (self.has_map and self.is_cosine):
            return False
        directions = self.references[:, :-1]
        line = directions[directions.any(axis=1).argmax()]
        sines = np.linalg.norm(directions - np.outer(directions @ line, line), axis=1)
        return bool(sines.mean() < _LEAST_ANGLE)

    @cached_property
    def references(self) -> np.ndarray:
        """The training rows, placed."""
        return self.place(self.training.X)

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

    def ask(self, method: str, X: np.ndarray, **options: Any) -> Any:
        """What this method of the estimator's gives for a copy of the rows, since some work in place."""
        call = getattr(self.estimator, method)
        return in_its_precision(lambda precision: call(X.astype(precision, order="C"), **options))

    def embed(self, X: np.ndarray) -> np.ndarray:
        """The estimator's `transform`, checked."""
        mapped = self.ask("transform", X)
        mapped = np.asarray(mapped.toarray() if sparse.issparse(mapped) else mapped)
        if np.iscomplexobj(mapped) and mapped.imag.any():
            raise ValueError(f"transform returned complex numbers.{_degeneracy(X)}")
        if mapped.ndim != 2 or len(mapped) != len(X) or not mapped.shape[1]:
            raise ValueError(f"transform returned the shape {mapped.shape} for {len(X)} rows.")
        mapped = mapped.real.astype(np.float64)
        if not np.isfinite(mapped).all():
            raise ValueError(f"transform returned NaN or infinite values.{_degeneracy(X)}")
        return mapped


class Queries:
    """Rows that a model is asked about. They are mapped and searched once, however much is asked."""

    def __init__(self, model: Model, X: np.ndarray, largest_k: int | None = None) -> None:
        self._model, self._X, self._largest_k = model, X, largest_k

    @cached_property
    def placed(self) -> np.ndarray:
        return self._model.place(self._X)

    @cached_property
    def nearest(self) -> np.ndarray:
        """Indices (rows, largest k) of the training rows, nearest first."""
        from smilebench.learners._shared.neighbors import nearest_rows  # Numba, which a classifier does without

        model, k = self._model, self._largest_k
        assert k
        if model.has_map:
            return nearest_rows(self.placed, model.references, k)
        return model.training.shown[model.ask("kneighbors", self._X, n_neighbors=k, return_distance=False)]

    def labels(self, k: int | None) -> np.ndarray:
        """The vote of the k nearest; or, without a k, the classifier's own labels."""
        training = self._model.training
        if k is None:
            said = self._model.ask("predict", self._X)
            return training.classes[checked_labels(said, len(self._X), np.arange(len(training.classes)))]
        from smilebench.learners._shared.neighbors import vote

        return vote(training.y[self.nearest[:, :k]])

    def class_scores(self, k: int | None) -> np.ndarray | None:
        """(rows, the dataset's classes): their votes among the k nearest or, without a k, the classifier's own scores.

        A class that the training rows lack has 0 throughout. None if the classifier gives only labels.
        """
        model, training = self._model, self._model.training
        n_classes = len(training.task.label_names)
        if k:
            from smilebench.learners._shared.neighbors import tally

            return tally(training.y[self.nearest[:, :k]], n_classes)
        method = next((name for name in _GIVING_SCORES if hasattr(model.estimator, name)), None)
        if method is None:
            return None
        own = np.asarray(model.ask(method, self._X), dtype=np.float64)
        if method == "decision_function":
            own = _decisions_by_class(own, model.estimator, len(training.classes))
        if own.shape != (len(self._X), len(training.classes)):
            raise ValueError(f"{method} returned the shape {own.shape} for {len(training.classes)} classes.")
        if np.isnan(own).any():
            raise ValueError(f"{method} returned NaN.")
        scores = np.zeros((len(own), n_classes))
        scores[:, training.classes] = own
        return scores


def _decisions_by_class(decisions: np.ndarray, estimator: Any, n_classes: int) -> np.ndarray:
    """For two classes scikit-learn gives one value, which is for the second."""
    if n_classes == 2 and decisions.shape[1:] in ((), (1,)):
        return np.column_stack([-decisions, decisions])
    shapes = [value for name, value in estimator.get_params().items() if name.endswith("decision_function_shape")]
    if "ovo" in shapes:  # three classes have three pairs, so the shape would not show it
        raise ValueError("decision_function_shape is 'ovo', which scores pairs of classes. Set it to 'ovr'.")
    return decisions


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
