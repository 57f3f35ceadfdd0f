"""Sort a column's cells into gaps, numbers and words, and settle the decimal mark."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

import numpy as np

from smilebench._errors import SetupError
from smilebench.datasets._user._numbers import MARKS, parse
from smilebench.datasets._user._report import Report
from smilebench.datasets._user._table import Column, folded

UNSAVED_FORMULA = "#UNCALCULATED!"

_ALWAYS_GAPS = frozenset({"", "?", "#n/a"})
# Among numbers these are gaps. Among words they may be meant: NA is North America, and None a dose.
GAP_WORDS = frozenset({"na", "n/a", "n.a.", "<na>", "nan", "null", "\\n"})
_GAPS_AMONG_NUMBERS = GAP_WORDS | {"none", "missing", ".", "-", "--", "–", "—"}
_ERROR = re.compile(r"#(div/0!|value!|ref!|name\?|num!|null!|spill!|calc!|#{3,})")


@dataclass(frozen=True)
class Cells:
    """Every array has an entry for each of the column's distinct values."""

    column: Column
    readings: np.ndarray  # (values, 2) the number under each of MARKS; NaN for a gap or a word
    units: np.ndarray
    gaps: np.ndarray  # whatever the column's type
    words: np.ndarray  # neither a number nor a gap among numbers

    @classmethod
    def of(cls, column: Column, missing: Sequence[str]) -> "Cells":
        numbers = [parse(value) for value in column.values]
        readings = np.array([number[:2] for number in numbers]).reshape(-1, 2)
        units = np.array([number.unit for number in numbers], dtype=object)
        sentinels = [parse(marker).with_point for marker in missing]  # -999 also stands for -999.0
        gaps = np.isin(np.where(np.isnan(readings[:, 0]), readings[:, 1], readings[:, 0]), sentinels)
        words = np.zeros_like(gaps)
        markers = _ALWAYS_GAPS | set(map(folded, missing))
        for index in range(len(gaps)) if missing else np.flatnonzero(np.isnan(readings).all(axis=1)):
            text = folded(column.values[index])
            gaps[index] |= text in markers
            words[index] = text not in _GAPS_AMONG_NUMBERS
        readings[gaps] = np.nan
        return cls(column, readings, units, gaps, words & ~gaps & np.isnan(readings).all(axis=1))

    @property
    def numbers(self) -> np.ndarray:
        return ~np.isnan(self.readings).all(axis=1)

    @property
    def all_numbers(self) -> bool:
        return bool(self.numbers.any() and not self.words.any())

    def where(self, test: Callable[[str], object]) -> np.ndarray:
        """The values, other than numbers and sure gaps, whose folded text passes a test."""
        found = ~self.numbers & ~self.gaps
        found[found] = [bool(test(folded(self.column.values[index]))) for index in np.flatnonzero(found)]
        return found

    def needing(self, mark: str) -> np.ndarray:
        """The values that are numbers only with this decimal mark."""
        return self.numbers & np.isnan(self.readings[:, 1 - MARKS.index(mark)])

    def refuse_errors(self) -> None:
        if (unsaved := self.where(UNSAVED_FORMULA.casefold().__eq__)).any():
            place = self.column.first(unsaved).rpartition(":")[0]
            raise SetupError(
                f"{place} is a formula without a saved result. Open the workbook in a spreadsheet program "
                "and save it, or leave the column out with `drop`."
            )
        if (errors := self.where(_ERROR.fullmatch)).any():
            raise SetupError(
                f"{self.column.first(errors)} is a spreadsheet error. Correct it, or list it in `missing`."
            )


@dataclass(frozen=True)
class Habits:
    """How the file's numeric columns are written, which settles what one column alone leaves open."""

    chosen_mark: str | None  # by the user
    usual_mark: str | None  # in this format
    marks: Collection[str]
    gap_words: Collection[str]

    @classmethod
    def of(cls, columns: Sequence[Cells], chosen_mark: str | None, usual_mark: str | None) -> "Habits":
        numeric = [cells for cells in columns if cells.all_numbers]
        marks = [mark for mark in MARKS if any(cells.needing(mark).any() for cells in numeric)]
        gap_words = {
            folded(cells.column.values[index])
            for cells in numeric
            for index in np.flatnonzero(cells.where(GAP_WORDS.__contains__))
        }
        return cls(chosen_mark, usual_mark, marks, gap_words)

    def values(self, cells: Cells, report: Report) -> np.ndarray:
        """The number that each distinct value stands for; NaN for the rest."""
        mark = self.chosen_mark or self._mark(cells, report)
        other = MARKS[1 - MARKS.index(mark)]
        if (misfits := cells.needing(other)).any():
            source = "`decimal` is" if self.chosen_mark else "the column's other cells have the decimal mark"
            raise SetupError(
                f"{cells.column.first(misfits)} is not a number, as {source} {mark!r}. "
                "Correct the cell, or list the column in `categorical`."
            )
        return cells.readings[:, MARKS.index(mark)]

    def _mark(self, cells: Cells, report: Report) -> str:
        votes = {mark: cells.column.count(cells.needing(mark)) for mark in MARKS}
        with_point, with_comma = cells.readings.T
        doubtful = cells.numbers & (with_point != with_comma)
        if any(votes.values()) or not doubtful.any():
            return max(MARKS, key=votes.__getitem__)
        if len(self.marks) == 1:
            return next(iter(self.marks))
        usual = None if self.marks else self.usual_mark
        if usual and all(usual in str(cells.column.values[index]) for index in np.flatnonzero(doubtful)):
            report.warnings.append(
                f"In {cells.column.first(doubtful)} is read as a decimal. If {usual!r} sets off thousands, "
                "set `decimal` to the other mark."
            )
            return usual
        raise SetupError(
            f"{cells.column.first(doubtful)} is ambiguous, as its mark may set off decimals or thousands. "
            "Set `decimal` to '.' or ','."
        )
