"""The formats in which the built-in texts and their labels are published. An encoder gets each text as it is."""

import csv
import json
from collections.abc import Iterator, Sequence

import numpy as np

from smilebench._errors import SetupError
from smilebench.datasets.readers.reading import Reading
from smilebench.datasets.readers.table import Column, RawTable

_CLINC_PARTS = ("train", "val", "test")  # its other lists are the queries that are out of scope


def _read_banking77(lines: Iterator[tuple[int, str]], reading: Reading) -> RawTable:
    """CSV with a header, whose texts may begin with a space or a line break."""
    try:
        rows = [row for row in csv.reader(line for _, line in lines) if row]
    except csv.Error as error:
        raise SetupError(f"it is not CSV ({error}).") from error
    return _table(rows[1:], ["text", "label"])


def _read_clinc150(lines: Iterator[tuple[int, str]], reading: Reading) -> RawTable:
    """One JSON object, with lists of pairs."""
    try:
        lists = json.loads("".join(line for _, line in lines))
        rows = [list(map(str, pair)) for part in _CLINC_PARTS for pair in lists[part]]
    except (ValueError, TypeError, KeyError) as error:
        raise SetupError(f"it is not a JSON object with the lists {', '.join(_CLINC_PARTS)}.") from error
    return _table(rows, ["text", "label"])


def _read_trec(lines: Iterator[tuple[int, str]], reading: Reading) -> RawTable:
    """On each line a label, a space and a text."""
    return _table([line.strip().split(" ", 1)[::-1] for _, line in lines if line.strip()], ["text", "label"])


def _read_lines(lines: Iterator[tuple[int, str]], reading: Reading) -> RawTable:
    """One column, with a value on each line."""
    return _table([[line.strip()] for _, line in lines if line.strip()], ["line"])


FORMATS = {"banking77": _read_banking77, "clinc150": _read_clinc150, "trec": _read_trec, "lines": _read_lines}


def _table(rows: Sequence[Sequence[str]], names: list[str]) -> RawTable:
    values = np.array(rows, dtype=object)
    if values.shape[1:] != (len(names),):
        raise SetupError(f"each of its rows needs these values, and no others: {', '.join(names)}.")
    columns = [Column(name, [column]) for name, column in zip(names, values.T, strict=True)]
    return RawTable(columns, np.arange(len(values)) + 1, "row")
