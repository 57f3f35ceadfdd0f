"""Weka's ARFF, dense or sparse, through liac-arff."""

import csv
import re
from collections.abc import Iterator
from dataclasses import replace

import arff
import numpy as np

from smilebench._errors import SetupError
from smilebench.datasets._user._encoding import Text
from smilebench.datasets._user._limits import check_shape
from smilebench.datasets._user._table import Column, Table, find_label, text_of

_KEYWORD = re.compile(r"^\s*(@\w+)\s+")
_TYPED_ATTRIBUTE = re.compile(
    r"""^(@attribute (?:'.*?'|".*?"|\S+))\s+(?:numeric|real|integer|date)\b.*""", re.IGNORECASE
)
_RELATION = re.compile(r"^@relation\b.*", re.IGNORECASE)  # liac-arff is strict about a name that is not used
_CAUSES = {
    arff.BadDataFormat: "it does not have one value for each attribute",
    arff.BadLayout: "expected @relation, @attribute lines, @data, then values with balanced quotes",
}


def read_arff(text: Text, label: str) -> Table:
    line = 0

    def lines() -> Iterator[str]:
        # Numbers and dates are read as strings and parsed like any other format's. liac-arff would truncate
        # 1.5 in an integer attribute, refuse dates, and not name the column of a bad number.
        nonlocal line
        for content in text.lines():
            line += 1
            content = _RELATION.sub("@relation data", _KEYWORD.sub(r"\1 ", content).strip())
            yield _TYPED_ATTRIBUTE.sub(r"\1 string", content)

    rows, numbers = [], []
    try:
        decoded = arff.load(lines(), return_type=arff.DENSE_GEN)
        for row in decoded["data"]:
            rows.append(row)
            numbers.append(line)
            check_shape(len(rows), len(row))
    except (arff.ArffException, csv.Error, ValueError, IndexError, TypeError) as error:
        raise SetupError(f"line {line} is not valid ARFF: {_cause(error).rstrip('.')}.") from error

    places = np.array(numbers, dtype=int)
    columns = []
    for index, (name, kind) in enumerate(decoded["attributes"]):
        column = Column.of(text_of(name), (row[index] or "" for row in rows), places)
        columns.append(replace(column, categorical=isinstance(kind, list)))
    return Table.of(columns, find_label(label, [column.name for column in columns]))


def _cause(error: Exception) -> str:
    if isinstance(error, arff.ArffException):
        # Not str(error), which fails when the data in the message holds a percent sign.
        return _CAUSES.get(type(error)) or error.message.partition(", at line")[0].replace(" at line %d,", ":")
    return str(error)
