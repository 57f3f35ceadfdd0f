"""Parse the paper's datasets as their publishers wrote them."""

from pathlib import Path
from typing import Any

import arff
import numpy as np
import pandas as pd

from smilebench._errors import SetupError
from smilebench.datasets._dataset import Dataset


def read_published(path: Path, layout: dict[str, Any], expect: dict[str, list[int]]) -> Dataset:
    try:
        table = _read_cells(path, layout).iloc[:, layout.get("leading_columns", 0) :]
    except (ValueError, OSError, EOFError, arff.ArffException) as error:
        raise SetupError(f"{path} cannot be parsed: {error}") from error
    complete = table.dropna()
    text = [name for name in complete.columns[:-1] if not pd.api.types.is_numeric_dtype(complete[name])]
    features = complete.iloc[:, :-1].copy()
    for name in text:
        features[name] = pd.factorize(features[name], sort=True)[0]
    labels, classes = pd.factorize(complete.iloc[:, -1], sort=True)
    found = {"shape": list(features.shape), "classes": np.bincount(labels).tolist()}
    if found != expect:
        raise SetupError(f"{path} should parse to {expect}, but gives {found}.")
    notes = []
    if dropped := len(table) - len(complete):
        notes.append(f"Left out {dropped} rows with a missing value.")
    if text:
        notes.append(f"Coded text as integers in sorted order, in {len(text)} of the columns.")
    return Dataset(features.to_numpy(np.float64), labels, tuple(map(str, classes)), notes=tuple(notes))


def _read_cells(path: Path, layout: dict[str, Any]) -> pd.DataFrame:
    if layout.get("arff"):
        return pd.DataFrame(arff.loads(path.read_text(encoding="utf-8"))["data"])
    return pd.read_csv(
        path,
        sep=layout.get("separator", r"\s+"),
        header=0 if layout.get("header") else None,
        na_values=["?", ""],
        keep_default_na=False,
        float_precision="round_trip",
    )
