"""A table of raw cells: the form that every format is read into."""

import math
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, Literal, NamedTuple

import numpy as np

from smilebench._errors import SetupError, suggest
from smilebench.datasets.readers.reading import quoted

RawCell = str | float  # a float is a number that the format stores as one, so no decimal mark applies to it

PANDAS_UNNAMED = re.compile(r"Unnamed: \d+")
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\u2060\u00ad"))
_FULL_WIDTH = {code + 0xFEE0: code for code in range(0x21, 0x7F)}  # ASCII as East Asian keyboards type it
_PLAIN = _INVISIBLE | _FULL_WIDTH


class Row(NamedTuple):
    line: int
    cells: Sequence[RawCell]

    def at(self, index: int) -> RawCell:
        return self.cells[index] if index < len(self.cells) else ""

    def filled(self) -> list[RawCell]:
        return [cell for cell in self.cells if cell != ""]


@dataclass(eq=False)
class Column:
    name: str
    parts: list[np.ndarray]  # runs of rows: of numeric dtype, where NaN is a missing value, or else of any cells
    named: bool = True
    categorical: bool = False
    declared: Literal["numeric", "nominal", "category", None] = None  # by an ARFF file, or a frame's dtype
    unusable: str = ""  # why it is no feature, unless it is listed as categorical
    apart: bool = False  # given beside the table, as y is beside X


@dataclass
class RawTable:
    columns: list[Column]
    lines: np.ndarray  # where each row of the parts is in its file
    unit: str = "line"  # or "row"
    label: str | None = None  # the column of classes, where the file says which it is
    usual_decimal: str | None = "."  # the mark to assume when no cell shows which is meant
    sparse: bool = False  # a column that it lacks is all zeros
    test_start: float = math.inf  # the first row of the parts that is from the test file
    typed: bool = False  # its cells were stored as values, and not as text or a sheet

    def place(self, row: int) -> str:
        return f"{self.unit} {self.lines[row]}{' of the test file' if row >= self.test_start else ''}"

    def find(self, name: str, option: str) -> list[Column]:
        names = [column.name for column in self.columns if not column.apart or name != "last"]
        return [self.columns[index] for index in look_up(name, names, option, "column")]


def cell_of(value: Any) -> RawCell:
    """What a library has read, as a cell."""
    value = plain(value)
    if isinstance(value, bool):
        return str(value).upper()  # as Excel shows it and writes it to CSV
    if isinstance(value, float) and math.isfinite(value):
        return value
    if isinstance(value, int | Decimal) and -(2**53) < value < 2**53:
        return float(value)
    return "" if value is None or (isinstance(value, float) and math.isnan(value)) else text_of(str(value))


def plain(value: Any) -> Any:
    """Python's own value for one of NumPy's, and text for bytes."""
    value = value.item() if isinstance(value, np.generic) else value
    return value.decode(errors="backslashreplace") if isinstance(value, bytes) else value


def text_of(cell: RawCell) -> str:
    """A cell as it looks on screen: one spelling for each number, accent and run of spaces."""
    if isinstance(cell, float):
        return repr(cell + 0.0).removesuffix(".0")  # adding 0.0 turns -0.0 into 0.0
    if not cell.isascii():
        cell = unicodedata.normalize("NFC", cell.translate(_PLAIN))
    return " ".join(cell.split())


def folded(cell: RawCell) -> str:
    return text_of(cell).casefold()


def matches(name: str, names: Sequence[str]) -> list[int]:
    """Where `name` is among `names`. Letter case counts only if it tells two of them apart."""
    wanted = text_of(name)
    exact = [index for index, other in enumerate(names) if text_of(other) == wanted]
    loose = exact or [index for index, other in enumerate(names) if folded(other) == wanted.casefold()]
    positions = list(range(len(names)))
    return loose or {"first": positions[:1], "last": positions[-1:]}.get(wanted.casefold(), [])


def look_up(name: str, names: Sequence[str], option: str, noun: str) -> list[int]:
    if found := matches(name, names):
        return found
    raise SetupError(f"{option} names {quoted(name)}, but there is no such {noun}. {suggest(name, names)}")
