"""A split's model, fitted again from its stored choice of parameters."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.metaestimators import available_if

from smilebench._errors import SetupError
from smilebench.config.methods import Settings
from smilebench.config.model import Protocol
from smilebench.datasets.dataset import Dataset
from smilebench.datasets.preprocess import Preprocessor
from smilebench.datasets.readers.new_rows import labels_like, rows_like
from smilebench.datasets.splits import Task
from smilebench.evaluation.estimators import candidates
from smilebench.evaluation.solve import final_model, seed_global_generators
from smilebench.evaluation.worker import as_in_a_job
from smilebench.store.records import Choice


class SplitModel(ClassifierMixin, BaseEstimator):
    """Preprocessing, a method and its k-NN vote as one classifier: raw rows in, the user's own labels out.

    Attributes
    ----------
    preprocessor_ : transformer
        Fitted on the training rows.
    estimator_ : estimator
        The method, which works on preprocessed rows and class codes. Its fitted attributes, such as
        `components_` and `prototypes_`, can be read from this object too.
    classes_ : ndarray of shape (n_classes,)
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
        return self.fit_coded(features, labels)

    def fit_coded(self, features: np.ndarray, labels: np.ndarray) -> Self:
        values = self.dataset.class_values
        mixed = len({isinstance(value, str) for value in values}) > 1  # NumPy would make text of the numbers
        self.classes_ = np.array(values, dtype=object if mixed else None)
        self.n_features_in_ = features.shape[1]
        self.preprocessor_ = Preprocessor(self.protocol.preprocessing, self.dataset.text_columns)
        with as_in_a_job():
            rows = self.preprocessor_.fit_transform(features)
            task = Task(rows, labels, np.zeros_like(labels), rows[:0], self.protocol.seed, self.split)
            seed_global_generators(task)
            self._model = final_model(self.settings, task, candidates(self.settings)[self.choice.candidate])
        self.estimator_ = self._model.estimator
        return self

    def predict(self, X: Any) -> np.ndarray:
        return self.classes_[self.predict_coded(rows_like(self.dataset, X))]

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The accuracy. A label counts in any spelling that stands for its class, such as 1, 1.0 or "1"."""
        predicted = self.predict_coded(rows_like(self.dataset, X))
        return float(np.average(predicted == labels_like(self.dataset, y, len(predicted)), weights=sample_weight))

    def predict_coded(self, features: np.ndarray) -> np.ndarray:
        ks = [self.choice.neighbors] if self.choice.neighbors else []
        with as_in_a_job():
            return self._model.predict(self.preprocessor_.transform(features), ks)[0]

    @available_if(lambda self: hasattr(self.estimator_, "transform"))
    def transform(self, X: Any) -> np.ndarray:
        """The rows in the learned space."""
        return self._model.embed(self.preprocessor_.transform(rows_like(self.dataset, X)))

    def __getattr__(self, name: str) -> Any:
        if name.endswith("_") and not name.startswith("_") and "estimator_" in vars(self):
            return getattr(self.estimator_, name)
        raise AttributeError(f"{type(self).__name__} has no attribute {name!r}")

    def __repr__(self, N_CHAR_MAX: int = 700) -> str:
        return f"SplitModel({getattr(self, 'estimator_', self.settings.estimator)!r}, split={self.split})"
