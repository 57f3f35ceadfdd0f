"""Files that hold a matrix and its labels: NumPy's .npz, MATLAB's .mat and LIBSVM's sparse text."""

import io
import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from smilebench._errors import SetupError
from smilebench.datasets.readers.frames import column_of, table_in_memory
from smilebench.datasets.readers.reading import LAYOUTS, Reading, check_limit, check_shape, flag, listed, quoted
from smilebench.datasets.readers.table import Column, RawTable, folded, matches


def read_npz(path: Path, reading: Reading) -> RawTable:
    """The table that the arrays of a NumPy archive make. Nothing is unpickled."""
    arrays = {}
    with np.load(path, allow_pickle=False) as archive:
        for name in archive:
            try:
                arrays[name] = np.asarray(archive[name])
            except ValueError as error:
                fault = f"array {name!r} is unread ({error}). Nothing is unpickled: save it with .astype(str or float)"
                if folded(name) in map(folded, [*reading.category_columns(), reading.features or ""]):
                    raise SetupError(f"{fault}.") from error
                reading.decisions.append(f"Left out: {fault}.")
    return _Arrays(arrays, reading).table()


def read_mat(path: Path, reading: Reading) -> RawTable:
    """The table that the arrays of a MATLAB file make."""
    from scipy.io.matlab import loadmat, matfile_version, whosmat

    if matfile_version(str(path))[0] == 2:
        raise SetupError("it is a MATLAB file of version 7.3, which is not read. Save it with the option -v7.")
    shapes = {name: shape for name, shape, kind in whosmat(str(path)) if kind not in ("struct", "object")}
    if not shapes:
        raise SetupError("it holds no array, and a struct is not read. Save its fields: save(file, '-struct', 'name').")
    check_limit(8 * sum(map(math.prod, shapes.values())), "array bytes", "unpacked bytes")
    stored = loadmat(str(path), variable_names=list(shapes), squeeze_me=True)
    dense = {name: stored[name].toarray() if hasattr(stored[name], "toarray") else stored[name] for name in shapes}
    return _Arrays(dense, reading).table()


def _by_rows(array: np.ndarray, layout: str) -> np.ndarray:
    return np.atleast_2d(array if layout == "columns" else array.T).T


def _may_lie_either_way(matrix: np.ndarray, has_labels: bool) -> bool:
    if not has_labels:
        return len(matrix) <= matrix.shape[1]
    return len(matrix) == matrix.shape[1] and not np.array_equal(matrix, matrix.T)


def _are_row_numbers(matrix: np.ndarray, n_rows: int) -> bool:
    """Whether a matrix may be pairs, triplets or quadruplets among so many rows, counted from 0 or from 1."""
    if matrix.shape[1] > 4 or matrix.dtype.kind not in "iuf":
        return False
    return bool((matrix == np.round(matrix)).all() and matrix.min() >= 0 and n_rows / 2 <= matrix.max() <= n_rows)


class _Arrays:
    """Gives each option its array."""

    def __init__(self, arrays: dict[str, np.ndarray], reading: Reading) -> None:
        self.arrays = {name: np.atleast_1d(np.squeeze(array)) for name, array in arrays.items()}
        self.unused = [name for name, array in self.arrays.items() if array.ndim == 2]
        self.layouts = [reading.examples_in] if reading.examples_in else LAYOUTS
        self.reading = reading

    def table(self) -> RawTable:
        reading, test_start = self.reading, math.inf
        vectors = {} if self._label_is_inside() else dict([self._vector("label")])
        label = next(iter(vectors), None)
        matrix = self._matrix("features", len(vectors[label]) if label else None)
        if reading.test_label or reading.test_features:
            test_start, test_rows = len(matrix), None
            if label:
                vectors[label] = np.concatenate([vectors[label], self._vector("test_label")[1]])
                test_rows = len(vectors[label]) - len(matrix)
            matrix = np.concatenate([matrix, self._matrix("test_features", test_rows, matrix.shape[1])])
        if others := [quoted(name) for name in self.unused if matrix.shape[1] in self.arrays[name].shape]:
            advice = f" To test on one, set {flag('test_label')} or {flag('test_features')}."
            reading.decisions.append(f"Some matrices are not used: {listed(others)}.{'' if reading.splits else advice}")
        for option, name in {"group": reading.group, "split_column": reading.split_column}.items():
            if name and not name.isdecimal():  # a number is a column of the matrix
                vectors.update([self._vector(option, len(matrix))])
        table = table_in_memory(matrix)
        table.columns += [column_of(name, pd.Series(values), apart=True) for name, values in vectors.items()]
        table.label, table.test_start = label, test_start
        return table

    def _label_is_inside(self) -> bool:
        """Whether `label` is a column of the matrix. `first` and `last` may also mean an array of the file."""
        label, lengths = folded(self.reading.label), [(len(self.arrays[name]),) for name in self.unused]
        names_array = any(self.arrays[name].shape in lengths for name in self._named("label"))
        return (label in ("first", "last") or label.isdecimal()) and not names_array and not self.reading.test_label

    def _vector(self, option: str, rows: int | None = None) -> tuple[str, np.ndarray]:
        for name in self._named(option):
            if self._is_plain(name, 1) and rows in (None, len(self.arrays[name])):
                return name, self.arrays[name]
        raise self._refusal(option, "an array with one number or text for each example")

    def _matrix(self, option: str, rows: int | None, width: int | None = None) -> np.ndarray:
        """A row for each example. Examples are taken to be in columns only if no matrix has them in rows."""
        names = self._named(option) if getattr(self.reading, option) else self.unused
        for layout in self.layouts:
            views = {name: _by_rows(self.arrays[name], layout) for name in names if self._is_plain(name, 2)}
            sized = [name for name, view in views.items() if rows in (None, len(view))]
            if fitting := [name for name in sized if width in (None, views[name].shape[1])]:
                break
        if len(fitting) != 1:
            raise self._refusal(option, f"a matrix of real numbers with examples in its {' or '.join(self.layouts)}")
        name, matrix = fitting[0], views[fitting[0]]
        if len(self.layouts) > 1 and _may_lie_either_way(matrix, has_labels=rows is not None):
            doubt = f"{quoted(name)} may have its examples in rows or in columns"
            raise SetupError(f"{doubt}. Say which with {flag('examples_in')}.")
        if option == "features" and not self.reading.features:
            self._refuse_rivals(name, matrix)
        how = ", with the examples in its columns" if layout == "columns" else ""
        self.reading.notes.append(f"The {option.replace('_', ' ')} are the array {quoted(name)}{how}.")
        self.layouts, self.unused = [layout], [other for other in self.unused if other != name]
        return matrix

    def _refuse_rivals(self, name: str, matrix: np.ndarray) -> None:
        """The one matrix that fits the labels may only point to the examples, or stand beside them."""
        advice = f"If {quoted(name)} does hold the features, name it in {flag('features')}."
        for other, array in self.arrays.items():
            if other == name or array.ndim < 2:
                continue
            if _are_row_numbers(matrix, len(array)):
                fault = f"{quoted(name)} seems to hold pairs or triplets of the row numbers of {quoted(other)}"
                raise SetupError(f"{fault}. Those are not taken: give each row its class. {advice}")
            is_turned = array.ndim == 2 and len(self.layouts) > 1 and array.shape[1] == len(matrix)
            is_test_side = self.reading.splits and matrix.shape[1] in array.shape
            if (is_turned and not is_test_side) or (array.ndim > 2 and len(matrix) in array.shape):
                fault = f"more than one array could be meant: {name} {self.arrays[name].shape} or {other} {array.shape}"
                raise SetupError(f"{fault}. Name a matrix in {flag('features')}; flatten any other array first.")

    def _named(self, option: str) -> list[str]:
        names = list(self.arrays)
        return [names[index] for index in matches(getattr(self.reading, option) or "", names)]

    def _is_plain(self, name: str, axes: int) -> bool:
        array = self.arrays[name]
        nested = array.dtype == object and any(isinstance(field, np.ndarray) for field in array.flat)
        return array.ndim <= axes and array.size > 0 and array.dtype.kind not in "cV" and not nested

    def _refusal(self, option: str, wanted: str) -> SetupError:
        given = getattr(self.reading, option)
        fault = f"{flag(option)} names {quoted(given)}, which is not" if given else f"set {flag(option)} to the name of"
        contents = listed(f"{name} {array.shape}" for name, array in self.arrays.items())
        return SetupError(f"{fault} {wanted}. The arrays are: {contents}.")


def read_libsvm(lines: Iterator[tuple[int, str]], reading: Reading) -> RawTable:
    """The table in a LIBSVM file. Columns are named by their indices in it."""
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
    return RawTable([Column("label", [labels], apart=True), *columns], numbers, label="label", sparse=True)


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
