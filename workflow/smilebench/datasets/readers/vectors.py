"""Columns whose fields are lists of numbers, such as embeddings."""

import re
from collections.abc import Sequence, Sized
from contextlib import suppress
from typing import Any

import numpy as np

from smilebench._errors import SetupError
from smilebench.datasets.readers.fields import MISSING_AMONG_NUMBERS
from smilebench.datasets.readers.reading import check_shape, quoted
from smilebench.datasets.readers.table import Column, RawTable, folded

# As Python, NumPy and PyTorch print a list, a tuple, an array or a tensor of numbers.
_WRITTEN_VECTOR = re.compile(r"\[.*\]|\(.+, .+\)|(array|tensor)\(\[.*\)", re.DOTALL)
_PUNCTUATION = re.compile(r"np\.\w+|array|tensor|\w+=[^,)]+|[\[\](),]")


def spread_vectors(table: RawTable, kept_whole: Sequence[str]) -> None:
    """A column `v` whose fields are lists or tensors becomes the columns `v 1`, `v 2` and so on."""
    whole, columns = set(map(folded, kept_whole)), []
    for column in table.columns:
        if column.categorical or folded(column.name) in whole or not _holds_vectors(column):
            columns.append(column)
        else:
            matrix = _stacked(table, column, len(columns))
            columns += [Column(f"{column.name} {index + 1}", [values]) for index, values in enumerate(matrix.T)]
    table.columns = columns


def _is_missing_vector(field: Any) -> bool:
    return folded(field) in MISSING_AMONG_NUMBERS if isinstance(field, str) else field is None


def _holds_vectors(column: Column) -> bool:
    fields = (field for part in column.parts if part.dtype == object for field in part)
    first = next((field for field in fields if not _is_missing_vector(field)), None)
    if isinstance(first, str):
        return bool(_WRITTEN_VECTOR.fullmatch(first) and _vector(first.replace("...", "")).size)
    return isinstance(first, Sized) and not isinstance(first, bytes)


def _stacked(table: RawTable, column: Column, other_columns: int) -> np.ndarray:
    matrix = np.empty((0, 0))
    for row, field in enumerate(np.concatenate(column.parts, dtype=object)):
        if isinstance(field, str) and "..." in field:
            advice = "is a list that was cut short when it was saved. Save it whole, with .tolist() or as Parquet"
            raise SetupError(f"{table.place(row)}, column {quoted(column.name)} {advice}.")
        if _is_missing_vector(field):
            continue
        vector = _vector(field)
        if not matrix.size:
            check_shape(len(table.lines), other_columns + len(vector), table.typed)
            matrix = np.full((len(table.lines), len(vector)), np.nan, vector.dtype)
        if not 0 < len(vector) == matrix.shape[1]:
            fault = f"is nested, but not equally long lists of numbers: see {table.place(row)}"
            raise SetupError(f"column {quoted(column.name)} {fault}. Correct that, or `drop` the column.")
        matrix = matrix.astype(np.promote_types(matrix.dtype, vector.dtype), copy=False)
        matrix[row] = vector
    return matrix


def _vector(field: Any) -> np.ndarray:
    """Empty if the field is no list of numbers. Single precision is kept, since it takes half the memory."""
    if isinstance(field, str):
        field = _PUNCTUATION.sub(" ", field).replace("None", "nan").split()
    with suppress(ValueError, TypeError):
        values = np.asarray(field)
        return values.ravel() if values.dtype.kind == "f" else np.array(values.tolist(), float).ravel()
    return np.empty(0)
