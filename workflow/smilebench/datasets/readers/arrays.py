"""Formats that a library loads as arrays: NumPy's .npz, MATLAB's .mat, Parquet and LIBSVM."""

import io
import math
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from smilebench._errors import SetupError
from smilebench.datasets.dataset import Dataset
from smilebench.datasets.readers.reading import Reading, check_limit, check_shape, flag, listed, quoted
from smilebench.datasets.readers.table import Column, RawTable, folded, matches


def read_npz(path: Path, reading: Reading) -> RawTable:
    arrays = {}
    with np.load(path, allow_pickle=False) as archive:
        for name in archive:
            try:
                arrays[name] = np.asarray(archive[name])
            except ValueError as error:
                fault = f"array {name!r} is unread ({error}). Nothing is unpickled: save it with .astype(str or float)"
                if folded(name) in map(folded, [*reading.category_columns(), reading.features or ""]):
                    raise SetupError(f"{fault}.") from error
                reading.warnings.append(f"Left out: {fault}.")
    return _from_arrays(arrays, reading)


def read_mat(path: Path, reading: Reading) -> RawTable:
    from scipy.io.matlab import loadmat, matfile_version, whosmat

    if matfile_version(str(path))[0] == 2:
        raise SetupError("it is a MATLAB file of version 7.3, which is not read. Save it with the option -v7.")
    shapes = {name: shape for name, shape, kind in whosmat(str(path)) if kind not in ("struct", "object")}
    if not shapes:
        raise SetupError("it holds no array, and a struct is not read. Save its fields: save(file, '-struct', 'name').")
    check_limit(8 * sum(map(math.prod, shapes.values())), "bytes", "unpacked bytes")
    stored = loadmat(str(path), variable_names=list(shapes), squeeze_me=True)
    dense = {name: stored[name].toarray() if hasattr(stored[name], "toarray") else stored[name] for name in shapes}
    return _from_arrays({name: np.squeeze(array) for name, array in dense.items()}, reading)


def _from_arrays(arrays: dict[str, np.ndarray], reading: Reading) -> RawTable:
    def find(name: str | None, option: str, rows: int | None = None, axes: int = 1) -> tuple[str, np.ndarray]:
        for index in matches(name or "", list(arrays)):
            name, array = list(arrays.items())[index]
            array = np.atleast_1d(array.squeeze())
            nested = array.dtype == object and any(isinstance(cell, np.ndarray) for cell in array.flat)
            if array.ndim <= axes and rows in (None, len(array)) and array.dtype.kind not in "cV" and not nested:
                return name, array.astype(str) if array.dtype.kind in "SM" else array
        contents = listed(f"{name} {array.shape}" for name, array in arrays.items())
        wanted = "a matrix of real numbers with a row" if axes > 1 else "an array with one number or text"
        raise SetupError(f"set {option} to the name of {wanted} for each example. The arrays are: {contents}.")

    label, labels = find(reading.label, "`label`")
    others = [(reading.group, flag("group")), (reading.split_column, flag("split_column"))]
    vectors = {label: labels} | dict(find(name, option, len(labels)) for name, option in others if name)
    arrays = {name: array for name, array in arrays.items() if name not in vectors}
    matrices = [name for name, array in arrays.items() if array.ndim == 2 and len(array) == len(labels) < array.size]
    only = matrices[0] if len(matrices) == 1 else None
    name, matrix = find(reading.features or only, flag("features"), len(labels), axes=2)
    reading.notes.append(f"The features are the array {quoted(name)}.")
    matrix = np.atleast_2d(matrix.T.astype(np.uint8) if matrix.dtype == bool else matrix.T)
    check_shape(len(labels), len(matrix) + 1)
    columns = [Column(str(index + 1), [values]) for index, values in enumerate(matrix)]
    columns += [Column(name, [values]) for name, values in vectors.items()]
    return RawTable(columns, np.arange(len(labels)) + 1, "row", label)


def read_parquet(path: Path, reading: Reading) -> RawTable:
    try:
        from pyarrow import parquet, types
    except ImportError as error:
        raise SetupError("reading Parquet needs pyarrow. Install it with: pip install pyarrow") from error

    columns = []
    with parquet.ParquetFile(path) as file:
        rows, groups = file.metadata.num_rows, list(map(file.metadata.row_group, range(file.num_row_groups)))
        cells = sum(group.column(index).num_values for group in groups for index in range(group.num_columns))
        check_shape(rows, cells // max(rows, 1))
        check_limit(sum(group.total_byte_size for group in groups), "bytes", "unpacked bytes")
        for field in file.schema_arrow:
            name = field.name
            values = np.array(file.read([name], use_threads=False).column(0).to_pandas())  # a copy frees Arrow's pool
            if types.is_nested(field.type) and folded(name) not in map(folded, reading.drop):
                if len(set(map(np.shape, values))) != 1 or np.ndim(values[0]) != 1 or values[0].dtype == object:
                    raise SetupError(
                        f"column {quoted(name)} is nested, but not equally long lists of numbers. `drop` it."
                    )
                columns += [Column(f"{name} {index + 1}", [part]) for index, part in enumerate(np.stack([*values], 1))]
            elif types.is_temporal(field.type) or name.startswith("__index_level_"):
                columns.append(Column(name, [values], unusable="it holds dates, times or the index of pandas"))
            else:
                columns.append(Column(name, [values]))
    return RawTable(columns, np.arange(rows) + 1, "row")


def read_libsvm(lines: Iterator[tuple[int, str]], reading: Reading) -> RawTable:
    """Columns are named by their indices in the file."""
    records = []
    for number, line in lines:
        if record := line.partition("#")[0].strip():
            records.append((number, record.encode()))
            check_shape(len(records), record.count(":"))
    if not records:
        raise SetupError("there is no data in it.")
    if reading.label:
        reading.notes.append(f"`label` ({quoted(reading.label)}) is unused in this format.")
    matrix, labels = _load_libsvm(records)
    first = 0 if (matrix.indices == 0).any() else 1
    check_shape(len(records), matrix.shape[1] - first + 1)
    columns = [Column(str(index), [values]) for index, values in enumerate(matrix.toarray().T)][first:]
    numbers = np.array([number for number, _ in records])
    return RawTable([Column("label", [labels]), *columns], numbers, label="label", sparse=True)


def _load_libsvm(records: list[tuple[int, bytes]]) -> Any:
    from sklearn.datasets import load_svmlight_file

    try:
        return load_svmlight_file(io.BytesIO(b"\n".join(record for _, record in records)), zero_based=True)
    except (ValueError, OverflowError) as error:
        if half := len(records) // 2:  # scikit-learn names no line, so halve the file until one is left
            _load_libsvm(records[:half])
            _load_libsvm(records[half:])
        expected = "Expected a numeric label, then index:value pairs with rising indices."
        raise SetupError(f"line {records[0][0]} is not valid LIBSVM ({error}). {expected}") from error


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
