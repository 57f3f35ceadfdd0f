"""The sparse LIBSVM format, through scikit-learn."""

import io
from typing import Any

import numpy as np

from smilebench._errors import SetupError
from smilebench.datasets._user._encoding import Text
from smilebench.datasets._user._limits import check_shape
from smilebench.datasets._user._table import Column, Table, number_cell


def read_libsvm(text: Text) -> Table:
    """Columns are named by their indices in the file."""
    records, numbers = [], []
    for number, line in enumerate(text.lines(), start=1):
        if record := line.partition("#")[0].strip():
            records.append(record)
            numbers.append(number)
            check_shape(len(records), record.count(":"))
    if not records:
        raise SetupError("there is no data in it.")

    matrix, labels = _load(records, numbers)
    first = 0 if (matrix.indices == 0).any() else 1
    check_shape(len(records), matrix.shape[1] - first + 1)
    lines = np.array(numbers)

    def column(name: str, values: np.ndarray) -> Column:
        distinct, codes = np.unique(values, return_inverse=True)
        return Column(name, [number_cell(value) for value in distinct.tolist()], codes, lines)

    dense = matrix.toarray()
    features = [column(str(index), dense[:, index]) for index in range(first, dense.shape[1])]
    return Table(features, column("label", labels))


def _load(records: list[str], numbers: list[int]) -> Any:
    from sklearn.datasets import load_svmlight_file  # here, since its import takes a second

    try:
        return load_svmlight_file(io.BytesIO("\n".join(records).encode()), zero_based=True)
    except (ValueError, OverflowError) as error:
        if len(records) > 1:  # scikit-learn names no line, so halve the file until one is left
            half = len(records) // 2
            _load(records[:half], numbers[:half])
            _load(records[half:], numbers[half:])
        raise SetupError(
            f"line {numbers[0]} is not valid LIBSVM ({error}). "
            "Expected a numeric label, then index:value pairs with rising indices."
        ) from error
