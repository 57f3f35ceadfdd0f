"""Formats that a library loads as arrays: NumPy's .npz, MATLAB's .mat, Parquet and LIBSVM."""

import io
import math
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from smilebench._errors import SetupError
from smilebench.datasets._user import _limits
from smilebench.datasets._user._reading import Reading, listed, quoted
from smilebench.datasets._user._table import Column, Table, matches


def read_npz(path: Path, reading: Reading) -> Table:
    def shape(member: str) -> tuple[int, ...]:
        with archive.zip.open(member) as file:
            first_version = np.lib.format.read_magic(file) == (1, 0)
            return (np.lib.format.read_array_header_1_0 if first_version else np.lib.format.read_array_header_2_0)(
                file
            )[0]

    def load(name: str) -> np.ndarray:
        try:
            return archive[name]
        except ValueError as error:
            advice = "Nothing is unpickled, so save text with .astype(str)."
            raise SetupError(f"array {quoted(name)} cannot be read ({error}). {advice}") from error

    with np.load(path, allow_pickle=False) as archive:
        return _from_arrays({name: shape(f"{name}.npy") for name in archive}, load, reading)


def read_mat(path: Path, reading: Reading) -> Table:
    from scipy import io, sparse

    def load(name: str) -> np.ndarray:
        array = io.loadmat(str(path), variable_names=[name], squeeze_me=True)[name]
        return array.toarray() if sparse.issparse(array) else np.asarray(array)

    if io.matlab.matfile_version(str(path))[0] == 2:
        raise SetupError("it is a MATLAB file of version 7.3, which is not read. Save it with the option -v7.")
    return _from_arrays({name: shape for name, shape, _ in io.whosmat(str(path))}, load, reading)


def _from_arrays(shapes: dict[str, tuple[int, ...]], load: Callable[[str], np.ndarray], reading: Reading) -> Table:
    contents = f"The arrays are: {listed(f'{quoted(name)} {shape}' for name, shape in shapes.items())}."

    def find(name: str | None, option: str) -> str:
        if not (found := matches(name or "", list(shapes))):
            raise SetupError(f"set {option} to the name of an array. {contents}")
        return list(shapes)[found[0]]

    def checked(name: str, columns: int) -> np.ndarray:
        _limits.check_shape(rows, columns)
        array = load(name)
        nested = array.dtype == object and any(isinstance(cell, np.ndarray) and cell.size for cell in array.flat)
        if array.size != rows * columns or array.dtype.kind in "cV" or nested:
            raise SetupError(
                f"array {quoted(name)} needs one real number or text for each of {rows:,} rows. {contents}"
            )
        return array.astype(str) if array.dtype.kind in "SM" else array

    label = find(reading.label, "`label`")
    rows = max(shapes[label], default=0)
    others = {"`group` (--group)": reading.group, "`split_column` (--split-column)": reading.split_column}
    vectors = [label, *(find(name, option) for option, name in others.items() if name)]
    matrices = [name for name, shape in shapes.items() if len(shape) == 2 and rows in shape and name not in vectors]
    matrices = [name for name in matrices if math.prod(shapes[name]) > rows] or matrices
    name = find(reading.features or (matrices[0] if len(matrices) == 1 else None), "`features` (--features)")
    if name in vectors or len(shapes[name]) > 2 or rows not in shapes[name]:
        raise SetupError(f"`features` (--features) needs a matrix with a row for each of {rows:,} labels. {contents}")
    matrix = checked(name, math.prod(shapes[name]) // max(rows, 1))
    by_row = shapes[name][0] == rows
    reading.notes.append(f"The features are the array {quoted(name)}{'' if by_row else ', transposed'}.")
    by_column = matrix.reshape(rows, -1).T if by_row else matrix.reshape(-1, rows)
    columns = [Column(str(index + 1), [values]) for index, values in enumerate(by_column)]
    columns += [Column(name, [checked(name, 1).ravel()]) for name in dict.fromkeys(vectors)]
    return Table(columns, np.arange(rows) + 1, "row", label)


def read_parquet(path: Path, reading: Reading) -> Table:
    try:
        import pyarrow.parquet
    except ImportError as error:
        raise SetupError("reading Parquet needs pyarrow. Install it with: pip install pyarrow") from error

    with pyarrow.parquet.ParquetFile(path) as file:
        rows, width = file.metadata.num_rows, file.metadata.num_columns
        _limits.check_shape(rows, width)
        groups = [file.metadata.row_group(index) for index in range(file.num_row_groups)]
        _limits.check(sum(group.total_byte_size for group in groups), _limits.MAX_FILE_BYTES, "unpacked bytes")
        cells = sum(group.column(index).num_values for group in groups for index in range(width))
        _limits.check_shape(rows, cells // max(rows, 1))
        columns = []
        for name in file.schema_arrow.names:
            array = file.read([name], use_threads=False).column(0)
            values = np.array(array.to_pylist(), dtype=object) if pyarrow.types.is_temporal(array.type) else None
            values = array.to_pandas().to_numpy() if values is None else values
            if pyarrow.types.is_nested(array.type) and name not in reading.drop:  # an embedding, as one list a row
                if len({np.shape(cell) for cell in values}) != 1 or np.ndim(values[0]) != 1:
                    raise SetupError(f"column {quoted(name)} is nested, but not lists of one length. `drop` it.")
                columns += [Column(f"{name} {index + 1}", [part]) for index, part in enumerate(np.stack(values).T)]
            else:
                unusable = "it is the index that pandas saved" if name.startswith("__index_level_") else ""
                columns.append(Column(name, [values], unusable=unusable))
    return Table(columns, np.arange(rows) + 1, "row")


def read_libsvm(lines: Iterator[tuple[int, str]], reading: Reading) -> Table:
    """Columns are named by their indices in the file."""
    records = []
    for number, line in lines:
        if record := line.partition("#")[0].strip():
            records.append((number, record.encode()))
            _limits.check_shape(len(records), record.count(":"))
    if not records:
        raise SetupError("there is no data in it.")
    if reading.label:
        reading.notes.append(f"`label` ({quoted(reading.label)}) is unused in this format.")
    matrix, labels = _load_libsvm(records)
    first = 0 if (matrix.indices == 0).any() else 1
    _limits.check_shape(len(records), matrix.shape[1] - first + 1)
    columns = [Column(str(index), [values]) for index, values in enumerate(matrix.toarray().T)][first:]
    numbers = np.array([number for number, _ in records])
    return Table([Column("label", [labels]), *columns], numbers, label="label", sparse=True)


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
