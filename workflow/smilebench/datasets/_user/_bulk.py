"""Hand the regular lines of a long text file to pandas, so that their numbers never become Python objects."""

import csv
import io
import re
from collections.abc import Iterator

import numpy as np

from smilebench.datasets._user._cells import MISSING_AMONG_NUMBERS
from smilebench.datasets._user._layout import FOOTER_ROWS
from smilebench.datasets._user._numbers import MARKS, parse
from smilebench.datasets._user._reading import Reading
from smilebench.datasets._user._table import Row, Table, folded, matches

_BATCH_CELLS = 1_000_000


class Bulk:
    """The first rows stay text. They show which columns hold numbers, and how the file writes them."""

    def __init__(self, separator: str, names: list[str], first_rows: list[Row], reading: Reading) -> None:
        self.separator, self.width, self.count = separator, len(names), 0
        self.waiting: list[tuple[int, str]] = []
        self.batches: list[tuple[np.ndarray, list[np.ndarray]]] = []  # line numbers and columns
        self.quoted_cell = re.compile(rf'"(?<![^{re.escape(separator)}]")(?:[^"]|"")*+"(?={re.escape(separator)}|$)')
        self.missing: dict[int, list[str]] = {}  # for each numeric column, its spellings of a missing value
        marks: set[str] = set()
        categories = {index for name in reading.category_columns() for index in matches(name, names)}
        for index in set(range(self.width)) - categories:
            numbers = {cell: parse(cell) for cell in {row.at(index) for row in first_rows if len(row.cells) > 1}}
            others = [str(cell) for cell, number in numbers.items() if not number.marks or number.unit]
            if len(others) < len(numbers) and MISSING_AMONG_NUMBERS.issuperset(map(folded, others)):
                self.missing[index] = ["", "?", *others]
                marks.update(number.marks for number in numbers.values() if number.marks in MARKS)
        # While the mark is in doubt, only whole numbers may be parsed: pandas gets a mark that no number has.
        self.decimal = reading.decimal or (marks.pop() if len(marks) == 1 else "\x01")

    def accepts(self, number: int, line: str) -> bool:
        """Take a line if it is one whole row, with the right number of cells and no stray quote."""
        bare = self.quoted_cell.sub("", line) if '"' in line else line
        if '"' in bare or bare.count(self.separator) != self.width - 1 or not line.strip(f'{self.separator}" \t\n'):
            return False
        if len(line) > csv.field_size_limit() and max(map(len, line.split(self.separator))) > csv.field_size_limit():
            return False
        self.waiting.append((number, line))
        self.count += 1
        if len(self.waiting) * self.width > _BATCH_CELLS:
            self.finish()
        return True

    def finish(self) -> Iterator[tuple[int, str]]:
        """Parse the waiting lines, and give back the last few, since they may be a footer."""
        batch, self.waiting = self.waiting[:-FOOTER_ROWS], self.waiting[-FOOTER_ROWS:]
        if batch:
            numbers, lines = zip(*batch, strict=True)
            self.batches.append((np.array(numbers), self._columns("".join(lines).encode())))
        return iter(self.waiting)

    def added_to(self, table: Table) -> Table:
        for lines, parts in self.batches:
            table.lines = np.concatenate([table.lines, lines])
            for column, part in zip(table.columns, parts, strict=True):
                column.parts.append(part)
        return table

    def _columns(self, data: bytes) -> list[np.ndarray]:
        import pandas as pd

        # From 3.1 on, pandas rounds every number correctly without being asked.
        exact = {"float_precision": "round_trip"} if pd.__version__.startswith(("2.", "3.0.")) else {}
        text = {index: object for index in range(self.width) if index not in self.missing}
        layout = {"sep": self.separator, "header": None, "skipinitialspace": True, "low_memory": False}
        values = {"decimal": self.decimal, "dtype": text, "na_values": self.missing, "keep_default_na": False}
        return [column.to_numpy() for _, column in pd.read_csv(io.BytesIO(data), **layout, **values, **exact).items()]
