"""Rows from Python, as arrays or data frames."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from smilebench._errors import SetupError
from smilebench.datasets.dataset import Dataset


def from_arrays(X: Any, y: Any) -> Dataset:
    """A column that is not numeric is text, which is one-hot coded per split."""
    table, labels = _as_frame(X), np.asarray(y)
    if labels.shape != (len(table),):
        raise SetupError(f"X has {len(table)} rows, but y has the shape {labels.shape}.")
    if pd.isna(labels).any():
        raise SetupError(f"y lacks a label in row {pd.isna(labels).argmax()}.")
    codes, classes = pd.factorize(labels, sort=True)
    if len(classes) < 2:
        raise SetupError("y has fewer than two classes.")
    if labels.dtype.kind == "f" and (labels % 1).any():
        raise SetupError("y holds fractions, so it looks like a measurement and not like classes.")
    text_columns = tuple(index for index, kind in enumerate(table.dtypes) if kind.kind not in "biuf")
    for index in text_columns:
        if table.dtypes.iloc[index].kind in "cmM":
            raise SetupError(
                f"Column {table.columns[index]!r} of X holds {table.dtypes.iloc[index]}; make it real numbers."
            )
    categories = tuple(tuple(sorted(set(map(str, table.iloc[:, index].dropna())))) for index in text_columns)
    return Dataset(
        features=_coded(table, text_columns, categories),
        labels=codes.astype(np.int64),
        classes=tuple(name if isinstance(name, int | float | str) else str(name) for name in classes.tolist()),
        text_columns=text_columns,
        columns=tuple(map(str, X.columns)) if isinstance(X, pd.DataFrame) else (),
        categories=categories,
    )


def rows_like(dataset: Dataset, X: Any) -> np.ndarray:
    """New rows, coded as the dataset's are. A data frame's columns are found by name, and may be more."""
    table = _as_frame(X)
    if isinstance(X, pd.DataFrame) and dataset.columns:
        table = table.rename(columns=lambda name: str(name).strip())
        names = [name.strip() for name in dataset.columns]
        if set(names) <= set(table.columns):
            table = table if list(table.columns) == names else table[names]
        elif all(isinstance(name, str) for name in X.columns):
            raise SetupError(f"X lacks the column {next(name for name in names if name not in table.columns)!r}.")
    if table.shape[1] != dataset.features.shape[1]:
        raise SetupError(f"X has {table.shape[1]} columns, but the dataset has {dataset.features.shape[1]}.")
    return _coded(table, dataset.text_columns, dataset.categories)


def _as_frame(X: Any) -> pd.DataFrame:
    values = X.toarray() if sparse.issparse(X) else X
    if np.ndim(values) != 2 or not np.size(values):
        raise SetupError(f"X must be a table of rows and columns, but has the shape {np.shape(values)}.")
    return pd.DataFrame(values).infer_objects()


def _coded(table: pd.DataFrame, text_columns: Sequence[int], categories: Sequence[Sequence[str]]) -> np.ndarray:
    names = dict(zip(text_columns, categories, strict=True))
    features = np.empty(table.shape)
    for index, (name, column) in enumerate(table.items()):
        try:
            coded = _category_codes(column, names[index]) if index in names else column
            features[:, index] = coded.to_numpy(np.float64, na_value=np.nan)
        except (TypeError, ValueError) as error:
            raise SetupError(f"Column {name!r} of X must hold numbers: {error}") from error
    if np.isinf(features).any():
        raise SetupError("X holds infinite values. Use NaN for a missing value.")
    return features


def _category_codes(column: pd.Series, names: Sequence[str]) -> pd.Series:
    """A category that the dataset lacks gets a code that no training row has."""
    codes = {name.casefold(): code for code, name in enumerate(names)} | {name: code for code, name in enumerate(names)}

    def code_of(value: Any) -> int:
        text = str(value)
        spellings = [text, text.strip().casefold(), text.removesuffix(".0")]
        return next((codes[spelling] for spelling in spellings if spelling in codes), -1)

    return column.astype(object).map(code_of, na_action="ignore")
