"""The demo's datasets, which need no download."""

import numpy as np

from smilebench.datasets.dataset import ColumnType, Dataset

_ROWS, _FEATURES = 600, 20  # of the simulated ones


def generate(name: str) -> Dataset:
    """scikit-learn's `wdbc`, or rows drawn from the definition of `twonorm` or `ringnorm`."""
    if name == "wdbc":
        from sklearn.datasets import load_breast_cancer  # slow to import, and needed only here

        bundled = load_breast_cancer()
        types = tuple(ColumnType(str(column)) for column in bundled.feature_names)
        return Dataset(bundled.data, bundled.target, tuple(map(str, bundled.target_names)), types=types)
    labels = np.arange(_ROWS) % 2
    noise = np.random.RandomState(0).normal(size=(_ROWS, _FEATURES))  # this generator's stream never changes
    shift = 2 / np.sqrt(_FEATURES)
    first, second = (2 * noise, noise + shift) if name == "ringnorm" else (noise + shift, noise - shift)
    return Dataset(np.where(labels[:, None] == 0, first, second), labels, ("0", "1"))
