"""Decide what each column is, and turn it into a feature."""

import re
from typing import NamedTuple

import numpy as np

from smilebench._errors import SetupError
from smilebench.datasets._user import _limits
from smilebench.datasets._user._categories import categorize
from smilebench.datasets._user._cells import Cells, Habits
from smilebench.datasets._user._report import Report, counted, quoted

_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DAY = (
    r"\d{4}([-/.])\d\d?\2\d\d?|\d\d?([-/.])\d\d?\3(\d\d|\d{4})"
    rf"|\d\d?\.?[- ]{_MONTH}([- ]\d{{2,4}})?|([a-z]+, )?{_MONTH}[- ](\d\d?,? )?\d{{2,4}}"
)
_TIME = r"\d\d?:\d\d(:\d\d([.,]\d+)?)?( ?[ap]m)?( ?(z|utc|[-+]\d\d:?\d\d))?"
_DATE_OR_TIME = re.compile(rf"({_DAY})(,?[ t]{_TIME})?|{_TIME}")
_MEASUREMENT = re.compile(r"[<>~≤≥]? ?[-+]?\d+([.,]\d+)? ?[^\d]{0,12}")
_IDENTIFIER_NAME = re.compile(r"(?i:(^|[\W_])(id|index|key|no|nr|number|row)\.?$|^id[\W_])|[a-z]I[dD]$")
_ENOUGH_ROWS = 10  # in fewer, any column may happen to have no repeats


class Feature(NamedTuple):
    name: str
    values: np.ndarray  # (rows,)
    categories: int = 0  # none in a numeric column


def read_feature(cells: Cells, habits: Habits, report: Report) -> Feature | None:
    """None for a column that is left out."""
    column = cells.column
    cells.refuse_errors()
    if (cells.gaps if column.categorical else ~cells.numbers & ~cells.words).all():
        if column.named:
            report.notes.append(f"Left out the empty column {quoted(column.name)}.")
        return None
    if reason := _reason_to_leave_out(cells):
        report.warnings.append(f"Left out column {quoted(column.name)}: {reason}.")
        return None
    if column.categorical or not _is_numeric(cells):
        feature = _text_feature(cells, habits, report)
    else:
        feature = _numeric_feature(cells, habits, report)
    if _is_identifier(feature):
        report.warnings.append(
            f"Column {quoted(column.name)} looks like an identifier, and can leak the order of the rows or "
            "drown the other columns. If it is one, leave it out with `drop`."
        )
    elif not column.named:
        report.warnings.append(f"{quoted(column.name)} has no name and is used. `drop` takes that name.")
    return feature


def _reason_to_leave_out(cells: Cells) -> str:
    column = cells.column
    rows = len(column.codes)
    if column.categorical:
        return ""
    if not column.named:
        if column.count(cells.gaps) > rows / 2:
            return "it has no name and is mostly empty, like remarks beside a table"
        values = cells.readings[column.codes, 0]
        if values[0] in (0, 1) and np.array_equal(values, np.round(values)) and (np.diff(values) > 0).all():
            return "it has no name and only numbers the rows"
    dates = column.count(cells.where(_DATE_OR_TIME.fullmatch))
    if dates > column.count(cells.words) / 2 and not cells.numbers.any():
        return "it holds dates or times. To use them, make them numbers or list the column in `categorical`"
    return ""


def _is_numeric(cells: Cells) -> bool:
    """Whether numbers are meant. Counting distinct values too catches a column that is mostly "unknown"."""
    numbers, words, count = cells.numbers, cells.words, cells.column.count
    if not numbers.any():
        return False
    # Excel turns 5.1 into 5 January where the comma is the decimal mark.
    dates = cells.where(_DATE_OR_TIME.fullmatch)
    return count(numbers | dates) >= count(words & ~dates) or numbers.sum() > words.sum()


def _numeric_feature(cells: Cells, habits: Habits, report: Report) -> Feature:
    column = cells.column
    if cells.words.any():
        raise SetupError(
            f"{column.first(cells.words)} is not a finite number, in a column of "
            f"{counted(column.count(cells.numbers), 'number')} and "
            f"{counted(column.count(cells.words), 'other cell')}. Correct it, list it in `missing` if it "
            "marks a gap, or list the column in `categorical` or `drop`."
        )
    values = habits.values(cells, report)
    if unit := _shared_unit(cells, values):
        reading = "as fractions" if unit == "%" else "without it"
        report.notes.append(f"Column {quoted(column.name)} has the unit {unit!r}, and is read {reading}.")
    if (marked := ~cells.numbers & ~cells.gaps).any():
        report.notes.append(f"In {column.first(marked)} is read as a gap, as is every cell like it.")
    return Feature(column.name, values[column.codes])


def _shared_unit(cells: Cells, values: np.ndarray) -> str:
    sized = cells.numbers & (values != 0)  # zero is the same in every unit
    units = set(cells.units[sized])
    if "%" not in units:  # a bare 5 among prices is a price, but among percentages it could be 5% or 500%
        units.discard("")
    unit = max(sorted(units), key=lambda unit: cells.column.count(cells.units == unit), default="")
    if len(units) > 1:
        odd = sized & np.isin(cells.units, list(units - {unit}))
        raise SetupError(
            f"{cells.column.first(odd)} has another unit than {quoted(unit) if unit else 'the bare numbers'} "
            "in the same column. Use one unit, or list the column in `categorical`."
        )
    return unit


def _text_feature(cells: Cells, habits: Habits, report: Report) -> Feature:
    column = cells.column
    codes, names, _ = categorize(cells, habits, report)
    _limits.check(
        len(names),
        _limits.MAX_CATEGORIES,
        f"categories in column {quoted(column.name)}",
        "If it is an identifier or free text, leave it out with `drop`.",
    )
    measurements = cells.where(_MEASUREMENT.fullmatch)
    if not column.categorical and measurements.sum() > max(_ENOUGH_ROWS, len(names) / 2):
        report.warnings.append(
            f"Numbers with text attached are read as categories; see {column.first(measurements)}. "
            "To read numbers, remove the text."
        )
    return Feature(column.name, np.where(codes < 0, np.nan, codes), len(names))


def _is_identifier(feature: Feature) -> bool:
    values = feature.values[~np.isnan(feature.values)]
    if len(values) < _ENOUGH_ROWS or len(np.unique(values)) < 0.9 * len(values):
        return False
    if feature.categories:
        return True
    steps = np.diff(values)
    counts_rows = (steps > 0).all() or (steps < 0).all() or np.ptp(values) == len(values) - 1
    whole = np.array_equal(values, np.round(values))
    return bool(whole and (counts_rows or _IDENTIFIER_NAME.search(feature.name)))
