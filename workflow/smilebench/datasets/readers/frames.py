"""Arrays and the frames of pandas, Arrow and Polars, and the files that hold a frame: Parquet, Feather, JSON Lines."""

import json
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from smilebench._errors import SetupError
from smilebench.datasets.readers.reading import LIMITS, Reading, check_limit, check_shape, quoted
from smilebench.datasets.readers.table import PANDAS_UNNAMED, Column, RawTable, text_of

_BATCH_ROWS, _BUFFER_BYTES = 1000, 2**16  # decoding lists takes several times their memory, so little at a time


def table_in_memory(X: Any) -> RawTable:
    """An array or a frame as a table. Its columns share the memory of X where they can, and nothing writes to them."""
    X = X.to_frame() if isinstance(X, pd.Series) else _without_tensors(X)
    try:
        shape = np.shape(X)
    except ValueError as error:
        raise SetupError("the rows are not equally long.") from error
    if len(shape) != 2 or 0 in shape:
        raise SetupError(f"a table of rows and columns is needed, but this has the shape {shape}.")
    check_shape(shape[0], shape[1], typed=True)
    if isinstance(X, pd.DataFrame):
        columns = [column_of(text_of(str(name)), values) for name, values in X.items()]
    elif hasattr(X, "__arrow_c_stream__"):
        table = _arrow().table(X)
        columns = list(_arrow_columns(table.schema, table.columns))
    else:
        frame = pd.DataFrame(X.toarray() if sparse.issparse(X) else X, copy=False)
        if (frame.dtypes == np.bool_).all():
            frame = frame.astype(np.uint8)
        columns = [column_of(str(index + 1), frame.iloc[:, index]) for index in range(shape[1])]
    return RawTable(columns, np.arange(shape[0]) + 1, "row", typed=True)


def series_of(name: str, values: Any, rows: int) -> pd.Series:
    """Values that are given beside a table, one for each of its rows."""
    values = _without_tensors(values)
    if np.shape(values) != (rows,):
        raise SetupError(f"X has {rows:,} rows, but {name} has the shape {np.shape(values)}.")
    return pd.Series(values if isinstance(values, list | tuple | pd.Series | pd.Categorical) else np.asarray(values))


def _without_tensors(values: Any) -> Any:
    """A tensor of PyTorch's as an array, and a list of them as a list of arrays or numbers."""
    torch = sys.modules.get("torch")
    if torch and isinstance(values, torch.Tensor):
        known_to_numpy = values.float() if values.dtype == torch.bfloat16 else values
        return known_to_numpy.to_dense().numpy(force=True)[()]  # the index makes a number of a 0-d array
    if torch and isinstance(values, list | tuple) and any(isinstance(item, torch.Tensor) for item in values):
        return list(map(_without_tensors, values))
    return values


def column_of(name: str, values: pd.Series, apart: bool = False) -> Column:
    """A series as a column. A categorical one stays so."""
    if values.dtype.kind == "c":
        raise SetupError(f"column {quoted(name)} holds complex numbers. Make them real numbers.")
    fields = (values.infer_objects() if values.dtype == object else values).to_numpy()
    if fields.dtype.kind not in "biuf":
        fields = values.astype(object).to_numpy(na_value=None)
    column = Column(name, [fields], named=bool(name) and not PANDAS_UNNAMED.fullmatch(name), apart=apart)
    if values.dtype == "category":
        column.categorical, column.declared = True, "category"
    return column


def read_parquet(path: Path, reading: Reading) -> RawTable:
    """The table in a Parquet file, decoded column by column."""
    arrow = _arrow()
    with arrow.parquet.ParquetFile(path, pre_buffer=False, buffer_size=_BUFFER_BYTES) as file:
        rows, groups = file.metadata.num_rows, list(map(file.metadata.row_group, range(file.num_row_groups)))
        fields = sum(group.column(index).num_values for group in groups for index in range(group.num_columns))
        check_shape(rows, fields // max(rows, 1), typed=True)
        check_limit(sum(group.total_byte_size for group in groups), "array bytes", "unpacked bytes")
        columns = _arrow_columns(file.schema_arrow, _one_by_one(file))
        table = RawTable(list(columns), np.arange(rows) + 1, "row", typed=True)
    arrow.default_memory_pool().release_unused()
    return table


def _one_by_one(file: Any) -> Iterator[Any]:
    earlier = Counter[str]()
    for field in file.schema_arrow:  # a name gives every column that has it
        size = _BATCH_ROWS if field.type.num_fields or hasattr(field.type, "storage_type") else LIMITS["rows"]
        batches = file.iter_batches(size, columns=[field.name], use_threads=False)
        yield _arrow().chunked_array([batch.column(earlier[field.name]) for batch in batches], field.type)
        earlier[field.name] += 1


def read_feather(path: Path, reading: Reading) -> RawTable:
    """The table in a Feather file, which is Arrow's own format."""
    arrow, batches, rows, size = _arrow(), [], 0, 0
    with arrow.OSFile(str(path)) as stored, arrow.ipc.open_file(stored) as file:
        for batch in map(file.get_batch, range(file.num_record_batches)):
            rows, size = rows + len(batch), size + batch.nbytes
            check_shape(rows, batch.num_columns, typed=True)
            check_limit(size, "array bytes", "or more unpacked bytes")
            batches.append(batch)
        table = arrow.Table.from_batches(batches, file.schema)
    return RawTable(list(_arrow_columns(table.schema, table.columns)), np.arange(rows) + 1, "row", typed=True)


def read_json_lines(lines: Iterator[tuple[int, str]], reading: Reading) -> RawTable:
    """The table in a file with one JSON object in each line. A key that a line lacks is a missing value."""
    advice = "Save one object for each row and line, as pandas does by to_json(file, orient='records', lines=True)."
    records: dict[int, dict[str, Any]] = {}
    keys: set[str] = set()
    for number, line in lines:
        if not line.strip():
            continue
        try:
            record = json.loads(line)
        except (ValueError, RecursionError) as error:
            raise SetupError(f"line {number} is not valid JSON ({getattr(error, 'msg', error)}). {advice}") from error
        if not isinstance(record, dict) or all(isinstance(value, dict | list) for value in record.values()):
            raise SetupError(f"line {number} is not one row of a table. {advice}")
        records[number] = record
        keys.update(record)
        check_shape(len(records), max(len(keys), line.count(",") if "[" in line else 0))
    if not records:
        raise SetupError("there is no data in it.")
    frame = pd.DataFrame(list(records.values()), dtype=object)
    columns = [column_of(text_of(str(name)), values) for name, values in frame.items()]
    return RawTable(columns, np.array(list(records)), typed=True)


def _arrow() -> Any:
    try:
        import pyarrow.ipc
        import pyarrow.parquet
    except ImportError as error:
        raise SetupError("Parquet, Feather, Arrow and Polars need pyarrow. Install it: pip install pyarrow") from error
    return pyarrow


def _arrow_columns(schema: Any, arrays: Iterable[Any]) -> Iterator[Column]:
    """What pandas wrote about its frame says which columns were its index, and which were categorical."""
    about = schema.pandas_metadata or {}
    categorical = [entry["field_name"] for entry in about.get("columns", []) if entry["pandas_type"] == "categorical"]
    for name, values in zip(schema.names, arrays, strict=True):
        series = values.to_pandas()
        column = column_of(text_of(name), series.astype("category") if name in categorical else series)
        if name in about.get("index_columns", []) or name.startswith("__index_level_"):
            column.unusable = "it is the index of a pandas frame"
        yield column
