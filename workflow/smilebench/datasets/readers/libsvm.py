"""LIBSVM's sparse text format. Columns are named by their indices in the file."""

import io
from collections.abc import Iterator
from typing import Any

import numpy as np

from smilebench._errors import SetupError
from smilebench.datasets.readers.reading import Reading, check_shape, quoted
from smilebench.datasets.readers.table import Column, RawTable


def read_libsvm(lines: Iterator[tuple[int, str]], reading: Reading) -> RawTable:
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
