"""Code a model's new rows and labels as the dataset's own were coded."""

from collections import defaultdict
from typing import Any

import numpy as np

from smilebench._errors import SetupError
from smilebench.datasets.dataset import ColumnType, Dataset
from smilebench.datasets.readers.cells import Cells, feature_cells, spread_vectors
from smilebench.datasets.readers.columns import coded
from smilebench.datasets.readers.frames import column_of, series_of, table_in_memory
from smilebench.datasets.readers.table import Column, RawTable


def rows_like(dataset: Dataset, X: Any) -> np.ndarray:
    table, types = table_in_memory(X), dataset.column_types
    stems = {kind.name.rpartition(" ")[0] for kind in types}
    is_all_features = len(table.columns) == 1 and not dataset.text_columns
    others = [column.name for column in table.columns if column.name not in stems]  # their lists may be ragged
    spread_vectors(table, [] if is_all_features else others)
    rows, features = np.arange(len(table.lines)), np.empty((len(table.lines), len(types)))
    for index, column in enumerate(_paired(table.columns, dataset, hasattr(X, "columns"))):
        column.categorical = bool(types[index].categories)
        if column.parts[0].dtype == bool and not column.categorical:
            column.parts = [column.parts[0].astype(int)]
        features[:, index] = coded(feature_cells(table, column, rows, types[index].missing), types[index])
    return features


def labels_like(dataset: Dataset, y: Any, rows: int) -> np.ndarray:
    """-1 stands for a label that is missing, or is no class of the dataset."""
    column = column_of("y", series_of("y", y, rows))
    cells = Cells(RawTable([column], np.arange(rows) + 1, "row"), column, np.arange(rows), ())
    return np.nan_to_num(coded(cells, ColumnType("y", dataset.classes, decimal="")), nan=-1).astype(int)


def _paired(columns: list[Column], dataset: Dataset, is_frame: bool) -> list[Column]:
    """The column for each feature: by name, or else by its position among the features or in the whole table."""
    names, wanted, source = [column.name for column in columns], dataset.columns, dataset.source_columns
    has_names = is_frame and not all(map(str.isdecimal, names))
    lacking = sorted(set(wanted) - set(names), key=wanted.index)
    if lacking and has_names and not all(map(str.isdecimal, wanted)):
        raise SetupError(f"X lacks the column {lacking[0]!r}.")
    if lacking or not (has_names or (is_frame and set(names) <= set(source))):
        if len(names) not in (len(wanted), len(source)):
            raise SetupError(f"X has {len(names)} columns, but the dataset has {len(wanted)}.")
        names = list(wanted if len(names) == len(wanted) else source)
    by_name = defaultdict(list)
    for name, column in zip(names, columns, strict=True):
        by_name[name].append(column)
    return [by_name[name].pop(0) for name in wanted]
