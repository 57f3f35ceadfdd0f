"""A table of raw cells: the form that every format is read into."""

import math
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from smilebench._errors import SetupError, suggest
from smilebench.datasets._user._report import quoted

# A float is a number that the format itself stores as one, so no decimal mark applies to it.
Cell = str | float

_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\u2060\u00ad"))
_FULL_WIDTH = {code + 0xFEE0: code for code in range(0x21, 0x7F)}  # ASCII as East Asian keyboards type it
_PLAIN = _INVISIBLE | _FULL_WIDTH


class Row(NamedTuple):
    line: int
    cells: Sequence[Cell]

    def filled(self) -> list[Cell]:
        return [cell for cell in self.cells if cell != ""]


def number_cell(number: float) -> Cell:
    return float(number) if math.isfinite(number) else str(number)


def text_of(cell: Cell) -> str:
    """A cell as it looks on screen: one spelling for each number, accent and run of spaces."""
    if isinstance(cell, float):
        return repr(cell + 0.0).removesuffix(".0")  # adding 0.0 turns -0.0 into 0.0
    if not cell.isascii():
        cell = unicodedata.normalize("NFC", cell.translate(_PLAIN))
    return " ".join(cell.split())


def folded(cell: Cell) -> str:
    return text_of(cell).casefold()


def matches(name: str, names: Sequence[str]) -> list[int]:
    """Where `name` is among `names`. Letter case counts only if it tells two of them apart."""
    wanted = text_of(name)
    exact = [index for index, other in enumerate(names) if text_of(other) == wanted]
    return exact or [index for index, other in enumerate(names) if folded(other) == wanted.casefold()]


def find_columns(name: str, names: Sequence[str], option: str) -> list[int]:
    if found := matches(name, names):
        return found
    raise SetupError(f"`{option}` names {quoted(name)}, but there is no such column. {suggest(name, names)}")


def find_label(label: str, names: Sequence[str]) -> int:
    first, *others = find_columns(label, names, "label")
    if others:
        raise SetupError(
            f"columns {first + 1} and {others[0] + 1} are both named {quoted(names[first])}, "
            "so the label is ambiguous. Rename one."
        )
    return first


@dataclass(frozen=True)
class Column:
    """Each distinct cell is kept once, so that it is parsed once."""

    name: str
    values: list[Cell]
    codes: np.ndarray  # (rows,) indices into `values`
    lines: np.ndarray  # (rows,) where each row is in the file
    unit: str = "line"  # or "row", in a workbook
    named: bool = True
    categorical: bool = False

    @classmethod
    def of(cls, name: str, cells: Iterable[Cell], lines: np.ndarray, unit: str = "line") -> "Column":
        seen: dict[Cell, int] = {}
        codes = np.array([seen.setdefault(cell, len(seen)) for cell in cells], dtype=np.int32)
        values = [cell if isinstance(cell, float) else text_of(cell) for cell in seen]
        return cls(name, values, codes, lines, unit)

    def take(self, rows: np.ndarray) -> "Column":
        used, codes = np.unique(self.codes[rows], return_inverse=True)
        return replace(self, values=[self.values[i] for i in used], codes=codes, lines=self.lines[rows])

    def count(self, among: np.ndarray) -> int:
        """The number of rows that hold one of the values marked in `among`."""
        return int(among[self.codes].sum())

    def first(self, among: np.ndarray) -> str:
        """The place and content of the first cell that holds one of the values marked in `among`."""
        row = among[self.codes].argmax()
        cell = quoted(text_of(self.values[self.codes[row]]))
        return f"{self.unit} {self.lines[row]}, column {quoted(self.name)}: {cell}"


@dataclass(frozen=True)
class Table:
    features: list[Column]
    label: Column
    usual_decimal: str | None = "."  # the mark to assume when no cell shows which is meant

    @classmethod
    def of(cls, columns: list[Column], label: int, usual_decimal: str | None = ".") -> "Table":
        return cls(columns[:label] + columns[label + 1 :], columns[label], usual_decimal)
