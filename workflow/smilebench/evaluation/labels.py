"""Check that what a method predicted is one known label per row."""

from typing import Any

import numpy as np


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
