"""The demo's data, which needs no download."""

import numpy as np

from smilebench.datasets.dataset import Dataset

_ROWS, _FEATURES = 600, 20


def generate(name: str) -> Dataset:
    if name == "wdbc":
        from sklearn.datasets import load_breast_cancer  # slow to import, and needed only here

        bundled = load_breast_cancer()
        return Dataset(bundled.data, bundled.target, tuple(map(str, bundled.target_names)))
    labels = np.arange(_ROWS) % 2
    noise = np.random.RandomState(0).normal(size=(_ROWS, _FEATURES))  # this generator's stream never changes
    shift = 2 / np.sqrt(_FEATURES)
    first, second = (2 * noise, noise + shift) if name == "ringnorm" else (noise + shift, noise - shift)
    return Dataset(np.where(labels[:, None] == 0, first, second), labels, ("0", "1"))
