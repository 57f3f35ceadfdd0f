"""A table of raw fields: the form that every format is read into."""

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

RawField = str | float  # a float is a number that the format stores as one, so no decimal mark applies to it

PANDAS_UNNAMED = re.compile(r"Unnamed: \d+")
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\u2060\u00ad"))
_FULL_WIDTH = {code + 0xFEE0: code for code in range(0x21, 0x7F)}  # ASCII as East Asian keyboards type it
_PLAIN = _INVISIBLE | _FULL_WIDTH


class Row(NamedTuple):
    """A row of a text file or a sheet, and where it is."""

    line: int
    fields: Sequence[RawField]

    def at(self, index: int) -> RawField:
        return self.fields[index] if index < len(self.fields) else ""

    def filled(self) -> list[RawField]:
        return [field for field in self.fields if field != ""]


@dataclass(eq=False)
class Column:
    """A column's raw fields, and what the format or the user says of it."""

    name: str
    parts: list[np.ndarray]  # runs of rows: of numeric dtype, where NaN is a missing value, or else of any fields
    named: bool = True
    categorical: bool = False
    declared: Literal["numeric", "nominal", "category", None] = None  # by an ARFF file, or a frame's dtype
    unusable: str = ""  # why it is no feature, unless it is listed in `categorical` or `keep`
    kept: bool = False  # listed in `keep`
    apart: bool = False  # given beside the table, as y is beside X


@dataclass
class RawTable:
    """Columns of raw fields, before anything is decided about their types."""

    columns: list[Column]
    lines: np.ndarray  # where each row of the parts is in its file
    unit: str = "line"  # or "row"
    label: str | None = None  # the column of classes, where the file says which it is
    usual_decimal: str | None = "."  # the mark to assume when no field shows which is meant
    sparse: bool = False  # a column that it lacks is all zeros
    test_start: float = math.inf  # the first row of the parts that is from the test file
    typed: bool = False  # its fields were stored as values, and not as text or a sheet

    def place(self, row: int) -> str:
        return f"{self.unit} {self.lines[row]}{' of the test file' if row >= self.test_start else ''}"

    def find(self, name: str, option: str) -> list[Column]:
        names = [column.name for column in self.columns if not column.apart or name != "last"]
        return [self.columns[index] for index in look_up(name, names, option, "column")]


def field_of(value: Any) -> RawField:
    """What a library has read, as a field."""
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


def text_of(field: RawField) -> str:
    """A field as it looks on screen: one spelling for each number, accent and run of spaces."""
    if isinstance(field, float):
        return repr(field + 0.0).removesuffix(".0")  # adding 0.0 turns -0.0 into 0.0
    if not field.isascii():
        field = unicodedata.normalize("NFC", field.translate(_PLAIN))
    return " ".join(field.split())


def folded(field: RawField) -> str:
    """A field's text for comparing, whatever its letter case."""
    return text_of(field).casefold()


def uncommented(name: str) -> str:
    """The first name of a header without the `#` that NumPy's savetxt puts before it."""
    return name.removeprefix("#").lstrip()


def matches(name: str, names: Sequence[str]) -> list[int]:
    """Where `name` is among `names`. Letter case counts only if it tells two of them apart."""
    wanted = text_of(name)
    exact = [index for index, other in enumerate(names) if text_of(other) == wanted]
    loose = exact or [index for index, other in enumerate(names) if folded(other) == wanted.casefold()]
    positions = list(range(len(names)))
    return loose or {"first": positions[:1], "last": positions[-1:]}.get(wanted.casefold(), [])


def look_up(name: str, names: Sequence[str], option: str, noun: str) -> list[int]:
    """Where the name that an option gives is among `names`. One that is not there is refused."""
    if found := matches(name, names):
        return found
    raise SetupError(f"{option} names {quoted(name)}, but there is no such {noun}. {suggest(name, names)}")
