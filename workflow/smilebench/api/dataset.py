"""`smilebench.load_dataset`: a dataset's rows as they were read."""

import tempfile
import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from smilebench.api.definitions import written
from smilebench.config.model import make_config
from smilebench.config.sources import Source, resolve_source
from smilebench.datasets.dataset import Dataset
from smilebench.datasets.read import read


def load_dataset(dataset: str | Mapping[str, Any]) -> tuple[pd.DataFrame, pd.Series]:
    """The rows X and the labels y of a built-in name or a definition, before any preprocessing.

    Examples
    --------
    >>> X, y = load_dataset("sklearn_wdbc")
    >>> X.shape, y[0]
    ((569, 30), 'malignant')
    """
    name, definitions = (dataset, {}) if isinstance(dataset, str) else ("dataset", {"dataset": written(dataset)})
    config = make_config([{"dataset_definitions": definitions}])
    data = read_source(resolve_source(name, config), config.mirror)
    for text in (*data.decisions, *data.warnings):
        warnings.warn(text, stacklevel=2)
    X = pd.DataFrame(data.features)
    for index, kind in enumerate(data.column_types):
        if kind.categories:
            X[index] = X[index].map(dict(enumerate(kind.categories)))
    return X.set_axis(data.columns, axis=1), pd.Series(classes_of(data)[data.labels], name="label")


def read_source(source: Source, mirror: str | None) -> Dataset:
    """A source's dataset, outside a run, so what is noted of unreachable hosts is not kept."""
    with tempfile.TemporaryDirectory() as hosts_folder:
        return read(source, mirror, Path(hosts_folder))


def classes_of(dataset: Dataset) -> np.ndarray:
    """The user's own label for each class code, as an array."""
    values = dataset.class_values
    mixed = len({isinstance(value, str) for value in values}) > 1  # NumPy would make text of the numbers
    return np.array(values, dtype=object if mixed else None)
