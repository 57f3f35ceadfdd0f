"""Decide what each column is, and turn it into a feature."""

import re
from typing import NamedTuple

import numpy as np

from smilebench._errors import SetupError
from smilebench.datasets.readers import limits
from smilebench.datasets.readers.categories import categorize
from smilebench.datasets.readers.cells import Cells, Habits
from smilebench.datasets.readers.reading import CATEGORICAL, Reading, counted, quoted

_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DAY = (
    r"\d{4}([-/.])\d\d?\2\d\d?|\d\d?([-/.])\d\d?\3(\d\d|\d{4})"
    rf"|\d\d?\.?[- ]{_MONTH}([- ]\d{{2,4}})?|([a-z]+, )?{_MONTH}[- ](\d\d?,? )?\d{{2,4}}"
)
_TIME = r"(-?\d+ days?,? \+?|-)?\d+:\d\d(:\d\d([.,]\d+)?)?( ?[ap]m)?( ?(z|utc|[-+]\d\d:?\d\d))?"  # or a duration
_DATE_OR_TIME = re.compile(rf"({_DAY})(,?[ t]{_TIME})?|{_TIME}")
_MEASUREMENT = re.compile(r"[<>~≤≥]? ?[-+]?\d+([.,]\d+)? ?[^\d]{0,12}")
_IDENTIFIER_NAME = re.compile(r"(?i:(^|[\W_])(id|index|key|no|nr|number|row)\.?$|^id[\W_])|[a-z]I[dD]$")
_ENOUGH_ROWS = 10  # in fewer, any column may happen to have no repeats


class Feature(NamedTuple):
    name: str
    values: np.ndarray  # (rows,)
    categories: tuple[str, ...] = ()  # none in a numeric column


def read_feature(cells: Cells, habits: Habits, reading: Reading) -> Feature | None:
    """None for a column that is left out."""
    column, name = cells.column, quoted(cells.column.name)
    cells.refuse_errors()
    if (cells.missing if column.categorical else ~cells.numbers & ~cells.words).all():
        if column.named:
            reading.notes.append(f"Left out the empty column {name}.")
        return None
    if not column.categorical and (reason := column.unusable or _reason_to_leave_out(cells)):
        reading.warnings.append(f"Left out column {name}: {reason}.")
        return None
    feature = (_numeric_feature if _is_numeric(cells) else _text_feature)(cells, habits, reading)
    if _is_identifier(feature):
        risk = "can leak the order of the rows or drown the other columns"
        reading.warnings.append(f"Column {name} looks like an identifier, and {risk}. If it is one, `drop` it.")
    elif not column.named:
        reading.warnings.append(f"{name} has no name and is used. `drop` takes that name.")
    return feature


def _reason_to_leave_out(cells: Cells) -> str:
    if not cells.column.named:
        if cells.count(cells.missing) > len(cells.rows) / 2:
            return "it has no name and is mostly empty, like remarks beside a table"
        # A test file's numbers may start again.
        values = cells.by_row(cells.readings[:, 0])[cells.rows < cells.table.test_start]
        if np.isin(values[:1], (0, 1)).all() and (values == np.round(values)).all() and (np.diff(values) > 0).all():
            return "it has no name and only numbers the rows"
    if not cells.numbers.any() and cells.count(cells.where(_DATE_OR_TIME.fullmatch)) > cells.count(cells.words) / 2:
        return f"it holds dates, times or durations. To use them, make them numbers or {CATEGORICAL}"
    return ""


def _is_numeric(cells: Cells) -> bool:
    """Whether numbers are meant. Counting distinct values too catches a column that is mostly "unknown"."""
    if cells.column.categorical or cells.column.declared:
        return not cells.column.categorical
    numbers, words = cells.numbers, cells.words
    dates = cells.where(_DATE_OR_TIME.fullmatch)  # Excel turns 5.1 into 5 January where the mark is a comma
    mostly_numbers = cells.count(numbers | dates) >= cells.count(words & ~dates) or numbers.sum() > words.sum()
    return bool(numbers.any() and mostly_numbers)


def _numeric_feature(cells: Cells, habits: Habits, reading: Reading) -> Feature:
    if cells.words.any():
        raise SetupError(
            f"{cells.first(cells.words)} is not a finite number, in a column of "
            f"{counted(cells.count(cells.numbers), 'number')} and {counted(cells.count(cells.words), 'other cell')}. "
            f"Correct it, list it in `missing` if it marks a missing value, or {CATEGORICAL} or `drop`."
        )
    numbers = habits.numbers(cells)
    sized = cells.numbers & (numbers != 0)  # zero is the same in every unit
    units = set(cells.units[sized])
    if "%" not in units:  # a bare 5 among prices is a price, but among percentages it could be 5% or 500%
        units.discard("")
    unit = max(sorted(units), key=lambda unit: cells.count(cells.units == unit), default="")
    if len(units) > 1:
        odd = cells.first(sized & np.isin(cells.units, list(units - {unit})))
        raise SetupError(f"{odd} has another unit than the rest of its column. Use one unit, or {CATEGORICAL}.")
    if unit:
        how = "as fractions" if unit == "%" else "without it"
        reading.notes.append(f"Column {quoted(cells.column.name)} has the unit {unit!r}, and is read {how}.")
    return Feature(cells.column.name, cells.by_row(numbers))


def _text_feature(cells: Cells, habits: Habits, reading: Reading) -> Feature:
    codes, names, _ = categorize(cells, habits, reading)
    advice = "If it is an identifier or free text, leave it out with `drop`."
    limits.check(len(names), limits.MAX_CATEGORIES, f"categories in column {quoted(cells.column.name)}", advice)
    measurements = cells.where(_MEASUREMENT.fullmatch)
    if not cells.column.categorical and measurements.sum() > max(_ENOUGH_ROWS, len(names) / 2):
        reading.warnings.append(f"Numbers with text attached are read as categories; see {cells.first(measurements)}.")
    return Feature(cells.column.name, np.where(codes < 0, np.nan, codes), names)


def _is_identifier(feature: Feature) -> bool:
    values = feature.values[~np.isnan(feature.values)]
    if len(values) < _ENOUGH_ROWS or (values != np.round(values)).any() or len(np.unique(values)) < 0.9 * len(values):
        return False
    steps = np.diff(values)
    counts_rows = (steps > 0).all() or (steps < 0).all() or np.ptp(values) == len(values) - 1
    return bool(feature.categories or counts_rows or _IDENTIFIER_NAME.search(feature.name))
