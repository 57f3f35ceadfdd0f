"""A run's model: a split's, fitted again from its stored choice of parameters, or one tuned on all rows."""

import json
import warnings
from collections.abc import Mapping
from dataclasses import replace
from numbers import Integral
from typing import TYPE_CHECKING, Any, Literal, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.preprocessing import normalize
from sklearn.utils.metaestimators import available_if

from smilebench._errors import SetupError
from smilebench._files import use_working_folder
from smilebench.api import learned
from smilebench.api.dataset import classes_of, read_source
from smilebench.api.points import StoredPoint
from smilebench.config.protocol import Protocol
from smilebench.config.settings import Settings
from smilebench.config.sources import Source
from smilebench.datasets import splits
from smilebench.datasets.dataset import Dataset
from smilebench.datasets.readers.frames import series_of
from smilebench.datasets.readers.read import labels_like, rows_like
from smilebench.datasets.splits import Purpose, Split, Splits, derive_seed
from smilebench.evaluation.answer import tune_and_train
from smilebench.evaluation.model import Queries
from smilebench.evaluation.worker import as_in_a_job
from smilebench.metrics import Space, map_scores
from smilebench.store import run as store
from smilebench.store.records import Choice, Fit

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class SplitModel(ClassifierMixin, BaseEstimator):
    """Preprocessing, a method and its k-NN vote as one classifier: raw rows in, the user's own labels out.

    Attributes
    ----------
    preprocessor_ : transformer
        Fitted on the training rows.
    estimator_ : estimator
        The method, which works on preprocessed rows and class codes. Its fitted attributes, such as
        `components_` and `prototypes_`, can be read from this object too.
    best_params_ : dict
        What tuning chose.
    classes_ : ndarray of shape (n_classes,)
    feature_names_in_ : ndarray of shape (n_features_in_,)
    coded_feature_names_ : ndarray
        The columns of the preprocessed rows, which `components_` applies to.
    """

    def __init__(self, settings: Settings, choice: Choice, dataset: Dataset, protocol: Protocol, split: int) -> None:
        self.settings = settings
        self.choice = choice
        self.dataset = dataset
        self.protocol = protocol
        self.split = split

    def fit(self, X: Any, y: Any) -> Self:
        """Fit on other rows of the dataset's columns and classes, with the same parameters."""
        features = rows_like(self.dataset, X)
        labels = labels_like(self.dataset, y, len(features))
        if (labels < 0).any():
            raise SetupError(f"y has the class {str(np.asarray(y)[labels.argmin()])!r}, which the dataset lacks.")
        every = np.arange(len(labels))
        rows = Split(self.split, train=every, test=every[:0], folds=np.zeros_like(every))
        return self._train_on(replace(self.dataset, features=features, labels=labels), rows)

    def _train_on(self, data: Dataset, rows: Split, tune: bool = False) -> Self:
        choice = None if tune else replace(self.choice, params=_parameters(self.settings, self.choice, data))
        with as_in_a_job(), warnings.catch_warnings(action="ignore"):  # those of every fold would flood a notebook
            task, self.preprocessor_ = splits.training_task(data, self.protocol, rows)
            trained = tune_and_train(self.settings, task, choice)
        for text in dict.fromkeys(trained.warnings):
            warnings.warn(text, stacklevel=4)
        if tune:
            self.choice = trained.choice
        self._model, self._train, self._test = trained.model, rows.train, rows.test
        self.estimator_, self.best_params_ = trained.model.estimator, self.choice.params
        self.classes_, self.n_features_in_ = classes_of(data), len(data.columns)
        self.feature_names_in_ = np.array(data.columns, dtype=object)
        names = data.coded_columns(rows.train) + [f"noise {index + 1}" for index in range(self.protocol.noise_features)]
        if any(step.startswith("pca_") for step in self.protocol.preprocessing):
            names = [f"pca {index + 1}" for index in range(task.X_train.shape[1])]
        self.coded_feature_names_ = np.array(names, dtype=object)
        return self

    def predict(self, X: Any) -> np.ndarray:
        """The label of each raw row."""
        return self.classes_[self._predict_coded(rows_like(self.dataset, X))]

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The accuracy. A label counts in any spelling that stands for its class, such as 1, 1.0 or "1"."""
        predicted = self._predict_coded(rows_like(self.dataset, X))
        return float(np.average(predicted == labels_like(self.dataset, y, len(predicted)), weights=sample_weight))

    @available_if(lambda self: self.settings.neighbors or hasattr(self.estimator_, "predict_proba"))
    def predict_proba(self, X: Any) -> np.ndarray:
        """For each of `classes_`, its share of the k votes, or the classifier's own probability."""
        k = self.choice.neighbors
        scores = Queries(self._model, self._preprocessed(rows_like(self.dataset, X)), k).class_scores(k)
        assert scores is not None
        return scores / k if k else scores

    @available_if(lambda self: self._model.has_map or hasattr(self.estimator_, "kneighbors"))
    def kneighbors(self, X: Any, n_neighbors: int | None = None, return_distance: bool = True) -> Any:
        """(distances, indices) of the nearest training rows in the learned metric, by their numbers in the dataset.

        `n_neighbors` defaults to the k that predicts, or else to 5.
        """
        usual = self.choice.neighbors or getattr(self.estimator_, "n_neighbors", 5)
        k = usual if n_neighbors is None else n_neighbors
        if not isinstance(k, Integral) or not 1 <= int(k) <= len(self._train):
            raise SetupError(f"n_neighbors must be an integer from 1 to {len(self._train)}, not {k!r}.")
        rows, model = self._preprocessed(rows_like(self.dataset, X)), self._model
        if model.has_map:
            queries = Queries(model, rows, int(k))
            nearest = queries.nearest
            distances = np.linalg.norm(queries.placed[:, None] - model.references[nearest], axis=2)
            distances = distances**2 / 2 if model.is_cosine else distances
        else:
            distances, among_shown = self._model.ask("kneighbors", rows, n_neighbors=k)
            nearest = model.training.shown[among_shown]
        return (distances, self._train[nearest]) if return_distance else self._train[nearest]

    @available_if(lambda self: hasattr(self.estimator_, "transform"))
    def transform(self, X: Any) -> np.ndarray:
        """The rows in the learned space."""
        return self._model.embed(self._preprocessed(rows_like(self.dataset, X)))

    @available_if(lambda self: self._model.has_map and learned.is_linear(self._model))
    def get_mahalanobis_matrix(self) -> np.ndarray:
        """M, by which preprocessed rows a and b have the squared distance (a − b)ᵀ M (a − b)."""
        matrix = learned.own_map(self._model).matrix
        return matrix @ matrix.T

    def linear_map(self) -> tuple[np.ndarray, np.ndarray]:
        """(matrix, offset), by which `X @ matrix + offset` is `transform(X)` for raw rows without missing values."""
        if self.protocol.noise_features:
            raise SetupError("`noise_features` adds random columns to each row, which no matrix does. Run without it.")
        return learned.whole_map(self._model, self.preprocessor_)

    def feature_weights(self) -> pd.Series:
        """Each raw column's weight in a linear metric, by its name. The weights add up to 1."""
        noise = [f"noise {index + 1}" for index in range(self.protocol.noise_features)]
        weights = learned.column_weights(self._model, self.preprocessor_)
        return pd.Series(weights, index=[*self.feature_names_in_, *noise], name="weight")

    def plot_map(self, X: Any = None, y: Any = None) -> "Figure":
        """Draw the split's test rows, or the raw rows X with the labels y, before and after the map."""
        from smilebench.reporting.figures.learned_map import draw_map

        learned.require_map(self._model)
        if X is not None:
            features = rows_like(self.dataset, X)
            labels, classes = pd.factorize(series_of("y", y, len(features)), sort=True, use_na_sentinel=False)
        elif len(self._test):
            features, labels = self.dataset.features[self._test], self.dataset.labels[self._test]
            classes = self.classes_
        else:
            raise SetupError("This model has no test rows. Give it rows and their labels: plot_map(X, y).")
        rows = self._preprocessed(features)
        before = normalize(rows) if self._model.is_cosine else rows
        return draw_map(before, self._model.place(rows), labels, list(map(str, classes)))

    def _preprocessed(self, features: np.ndarray) -> np.ndarray:
        return self.preprocessor_.transform(splits.with_noise_columns(features, self.protocol, self.split))

    def _predict_coded(self, features: np.ndarray) -> np.ndarray:
        self.protocol.require_scorable("accuracy")
        k = self.choice.neighbors
        with as_in_a_job():
            return Queries(self._model, self._preprocessed(features), k).labels(k)

    def __getattr__(self, name: str) -> Any:
        if name.endswith("_") and not name.startswith("_") and "estimator_" in vars(self):
            return getattr(self.estimator_, name)
        raise AttributeError(f"{type(self).__name__} has no attribute {name!r}")

    def __repr__(self, N_CHAR_MAX: int = 700) -> str:
        return f"SplitModel({getattr(self, 'estimator_', self.settings.estimator)!r})"


def model_of(
    run: store.StoredRun,
    dataset: str,
    method: str,
    split: int | Literal["all"],
    values: Mapping[str, Any] | None = None,
    sweep: pd.DataFrame | None = None,
) -> SplitModel:
    """The model of one of a run's splits, or of all rows: that of the table, or of the `sweep` at these `values`."""
    column = store.named(method, run.provenance.methods, "method")
    if column.settings.rule:
        raise SetupError(f"{method} is a program, which leaves predictions but no model.")
    source = store.source_with(run, dataset, 0 if split == "all" else split)
    point = None if values is None else StoredPoint.find(sweep, source.name, column.name, values)
    use_working_folder()
    data = _data_of(run, source)
    settings, shared = column.settings, source.protocol
    if point:
        settings, shared = point.settings(column), point.protocol(shared)
    protocol = settings.protocol_on(shared)
    if split == "all":
        protocol = replace(protocol, train_rows=None)
        rows = splits.make_split(replace(data, is_test=np.zeros(len(data.labels), bool)), protocol, 0)
        return SplitModel(settings, Choice(), data, protocol, 0)._train_on(data, rows, tune=True)
    fit = point.fit(split) if point else store.result_or_scores(run, dataset, method, split)
    rows = split_of(run, source, split) if shared == source.protocol else splits.make_split(data, shared, split)
    model = SplitModel(settings, fit.choice, data, protocol, split)._train_on(data, rows)
    if difference := _difference(model, rows, fit):
        warnings.warn(
            f"This model {difference}. "
            "Its code, a library or the processor differs, or it draws random numbers without a random_state.",
            stacklevel=3,
        )
    return model


def split_of(run: store.StoredRun, source: Source, number: int) -> Split:
    """The rows of one of a run's splits: as stored, or else dealt again."""
    if (file := run.folder / source.splits_file).is_file():
        return Splits.load(file).each[number]
    return splits.make_split(_data_of(run, source), source.protocol, number)


def _data_of(run: store.StoredRun, source: Source) -> Dataset:
    """A run that holds scores only has its data read again."""
    if (run.folder / source.file).is_file() or source.kind == "arrays":  # those cannot be
        return Dataset.load(store.stored_file(run, source.file, "data"), source.options.get("missing", ()))
    return read_source(source, run.provenance.config.get("mirror"))


def _difference(model: SplitModel, rows: Split, fit: Fit) -> str:
    """From the stored predictions, or a stored score where there are none."""
    X, labels = model.dataset.features[rows.test], model.dataset.labels[rows.test]
    if fit.predictions:
        n_other = (model._predict_coded(X) != fit.predictions.predicted).sum()
        return f"predicts {n_other} of {len(X)} test rows otherwise than the stored one did" if n_other else ""
    if model.settings.predicts:
        metric, now = "accuracy", np.mean(model._predict_coded(X) == labels)
    else:
        metric, seed = next(iter(fit.scores)), derive_seed(model.protocol.seed, model.split, Purpose.CLUSTERS)
        now = map_scores(Space(model._model.place(model._preprocessed(X)), labels, seed), [metric])[metric]
    stored = fit.score(metric)
    return "" if np.isclose(now, stored) else f"has the test {metric} {now:.4f}, and the stored one had {stored:.4f}"


def _parameters(settings: Settings, choice: Choice, data: Dataset) -> dict[str, Any]:
    """The grid's own candidate, which may hold objects. It is found by value, since scores.csv has no place."""
    params = {name: value for name, value in choice.params.items() if name != "neighbors" or not settings.neighbors}
    by_text = {json.dumps(candidate, sort_keys=True): candidate for candidate in settings.candidates(data.is_wide)}
    return by_text.get(json.dumps(params, sort_keys=True), params)
