"""Fill gaps, code text and scale, all by statistics of the training rows."""

from collections.abc import Sequence

import numpy as np

from smilebench._errors import SetupError


def preprocess(
    train: np.ndarray, test: np.ndarray, steps: Sequence[str], text_columns: Sequence[int] = ()
) -> tuple[np.ndarray, np.ndarray]:
    rows, n_train = np.vstack([train, test]), len(train)
    rows = np.hstack([_encode(column, n_train, index in text_columns) for index, column in enumerate(rows.T)])
    try:
        with np.errstate(over="raise"):
            for step in steps:
                rows = _standardize(rows, rows[:n_train]) if step == "standardize" else _unit_norm(rows)
    except FloatingPointError as error:
        raise SetupError(f"Values as large as {abs(rows).max():g} overflow when they are scaled.") from error
    return rows[:n_train], rows[n_train:]


def _encode(column: np.ndarray, n_train: int, is_text: bool) -> np.ndarray:
    """(rows, 1) for numbers; (rows, training categories) for text, where an unseen category is all zeros."""
    gaps = np.isnan(column)
    known = column[:n_train][~gaps[:n_train]]
    if not len(known):
        return np.zeros((len(column), 1))
    if not is_text:
        return np.where(gaps, np.median(known), column)[:, None]
    categories, counts = np.unique(known, return_counts=True)
    return (np.where(gaps, categories[counts.argmax()], column)[:, None] == categories).astype(np.float64)


def _standardize(rows: np.ndarray, train: np.ndarray) -> np.ndarray:
    """A column that is constant in training becomes 0: it has no scale, and nothing can be learned of it."""
    spread = train.std(axis=0, ddof=1)
    varies = (np.ptp(train, axis=0) > 0) & (spread > 0)  # rounding can give a constant a tiny spread
    return np.divide(rows - train.mean(axis=0), spread, out=np.zeros_like(rows), where=varies)


def _unit_norm(rows: np.ndarray) -> np.ndarray:
    lengths = np.linalg.norm(rows, axis=1, keepdims=True)
    return np.divide(rows, lengths, out=np.zeros_like(rows), where=lengths > 0)
