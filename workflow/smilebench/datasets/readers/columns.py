"""Decide what a column holds, and turn it into a feature: numbers, or the codes of categories."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from smilebench.datasets.dataset import ColumnType
from smilebench.datasets.readers.fields import MISSING_WORDS, Fields, Habits
from smilebench.datasets.readers.identifiers import has_identifiers_name
from smilebench.datasets.readers.numbers import MARKS
from smilebench.datasets.readers.reading import CATEGORICAL, DROP, Reading, counted, listed, quoted
from smilebench.datasets.readers.spellings import are_one_value, by_stem, stem
from smilebench.datasets.readers.table import text_of

_EXACT_INTEGERS = 2**53  # past this, two codes could round to the same float
_TRUTH_VALUES = {"true": "1", "false": "0", "1": "true", "0": "false"}  # NumPy and pandas turn one into the other


def coded(fields: Fields, kind: ColumnType) -> np.ndarray:
    """Each row's number, or the code of its category: NaN for a missing value, and -1 for a category that is new."""
    if not kind.categories:
        return _measurements(fields, kind)
    exact: dict[str | None, int] = {name: code for code, name in enumerate(kind.categories)}
    stems = by_stem(kind.categories)
    codes = np.full(len(fields.values), np.nan)
    for index, (name, is_missing) in enumerate(zip(*category_names(fields, kind), strict=True)):
        if name in exact or not is_missing:
            codes[index] = exact.get(name if name in exact else _category_meant(name, stems), -1)
    return codes[fields.codes]


def _category_meant(name: str, stems: dict[str, list[str]]) -> str | None:
    """The one category of which `name` is clearly another spelling."""
    match stems.get(stem(name)) or stems.get(_TRUTH_VALUES.get(stem(name), "")):
        case [category] if stem(category) != stem(name) or are_one_value(name, category, stems.keys()):
            return category
    return None


def category_names(fields: Fields, kind: ColumnType) -> tuple[np.ndarray, np.ndarray]:
    """Each distinct value as the name of a category, and whether it is a missing value."""
    names = np.array(list(map(text_of, fields.values)), dtype=object)
    if not kind.decimal:
        return names, fields.missing | fields.where(kind.missing.__contains__)
    names[fields.numbers] = list(map(text_of, fields.under(kind.decimal)[fields.numbers].tolist()))
    return names, ~fields.numbers & ~fields.words


def _measurements(fields: Fields, kind: ColumnType) -> np.ndarray:
    n_numbers, n_words = fields.count(fields.numbers), fields.count(fields.words)
    tally = f"{counted(n_numbers, 'number')} and {counted(n_words, 'other value')}"
    advice = f"Correct it, list it in `missing` if it marks a missing value, or {CATEGORICAL} or `drop`."
    fields.refuse(fields.words, f"is not a finite number, in a column of {tally}. {advice}")
    numbers = fields.under(kind.decimal)
    odd = fields.numbers & (numbers != 0) & (fields.units != kind.unit)  # zero is the same in every unit
    if kind.unit != "%":  # a bare 5 among prices is a price, but among percentages it could be 5% or 500%
        odd &= fields.units != ""
    if fields.units.any():
        fields.refuse(odd, f"has another unit than the rest of its column. Use one unit, or {CATEGORICAL}.")
    return fields.by_row(numbers)


def category_type(fields: Fields, habits: Habits, missing: Iterable[str]) -> ColumnType:
    """A column as categories, with each spelling apart. The words in `missing` are none of them."""
    mark = _mark_of_categories(fields, habits)
    kind = ColumnType(fields.column.name, decimal=mark, missing=tuple(missing))
    names, is_missing = category_names(fields, kind)
    return replace(kind, categories=tuple(sorted(set(names[~is_missing]), key=float if mark else str)))


def respelt(fields: Fields, kind: ColumnType, reading: Reading) -> tuple[ColumnType, str]:
    """The categories, each in its commonest spelling. If case may carry meaning, all stay, and those are listed."""
    sizes = Counter[str]()
    for name, count in zip(category_names(fields, kind)[0], fields.counts, strict=True):
        sizes[name] += count
    stems = by_stem(sorted(kind.categories, key=sizes.__getitem__, reverse=True))
    twins = [names for names in stems.values() if len(names) > 1]
    doubtful = [names for names in twins if not all(are_one_value(names[0], name, stems.keys()) for name in names)]
    if doubtful or not twins:
        return kind, _sets(doubtful)
    advice = f"To keep them apart, {CATEGORICAL}."
    reading.decisions.append(f"In column {quoted(kind.name)} these are read as one value: {_sets(twins)}. {advice}")
    return replace(kind, categories=tuple(sorted(names[0] for names in stems.values()))), ""


def _sets(spellings: list[list[str]]) -> str:
    return listed((" and ".join(map(quoted, names)) for names in spellings), most=4)


def _mark_of_categories(fields: Fields, habits: Habits) -> str:
    """The decimal mark if all are plain numbers, so that 1 and 1.0 are one category and 2 sorts before 10."""
    if not fields.all_numbers or fields.units.any() or (np.abs(fields.readings) >= _EXACT_INTEGERS).any():
        return ""
    texts = fields.numbers & [isinstance(value, str) for value in fields.values]
    if fields.table.typed and len(set(np.fmax(*fields.readings[texts].T))) < texts.sum():
        return ""  # stored as text, "1.1" and "1.10" are two values
    if not fields.column.categorical:
        return habits.mark(fields)
    for mark, numbers in zip(MARKS, fields.readings.T, strict=True):
        present = numbers[~fields.missing]  # asked for by name, so "None" is a value and no spelling is refused
        merges_declared = fields.column.declared in ("nominal", "category") and len(set(present)) < len(present)
        if not np.isnan(present).any() and not merges_declared:
            return mark
    return ""


_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DAY = (
    r"\d{4}([-/.])\d\d?\2\d\d?|\d\d?([-/.])\d\d?\3(\d\d|\d{4})"
    rf"|\d\d?\.?[- ]{_MONTH}([- ]\d{{2,4}})?|([a-z]+, )?{_MONTH}[- ](\d\d?,? )?\d{{2,4}}"
)
_TIME = r"(-?\d+ days?,? \+?|-)?\d+:\d\d(:\d\d([.,]\d+)?)?( ?[ap]m)?( ?(z|utc|[-+]\d\d:?\d\d))?"  # or a duration
_DATE_OR_TIME = re.compile(rf"({_DAY})(,?[ t]{_TIME})?|{_TIME}")
_MEASUREMENT = re.compile(r"[<>~≤≥]? ?[-+]?\d+([.,]\d+)? ?[^\d]{0,12}")
_FEW_VALUES = 10


def read_feature(fields: Fields, habits: Habits, reading: Reading) -> tuple[ColumnType, np.ndarray] | None:
    """The column's type and values, or None if it is left out."""
    column, name = fields.column, quoted(fields.column.name)
    fields.refuse_errors()
    if (fields.missing if column.categorical else ~fields.numbers & ~fields.words).all():
        if column.named:
            reading.notes.append(f"Left out the empty column {name}.")
        return None
    is_asked_for = column.categorical or column.kept
    if reason := column.unusable or ("" if is_asked_for else _reason_to_leave_out(fields)):
        reading.decisions.append(f"Left out column {name}: {reason}.")
        return None
    kind = (_numeric_type if _is_numeric(fields) else _text_type)(fields, habits, reading)
    return kind, coded(fields, kind)


def _reason_to_leave_out(fields: Fields) -> str:
    if not fields.column.named:
        if fields.count(fields.missing) > len(fields.rows) / 2:
            return "it has no name and is mostly empty, like remarks beside a table"
        # A test file's numbers may start again.
        values = fields.by_row(fields.readings[:, 0])[fields.rows < fields.table.test_start]
        if np.isin(values[:1], (0, 1)).all() and (values == np.round(values)).all() and (np.diff(values) > 0).all():
            return "it has no name and only numbers the rows"
    dates = fields.where(_DATE_OR_TIME.fullmatch)
    if not fields.numbers.any() and fields.count(dates) > fields.count(fields.words) / 2:
        return f"it holds dates, times or durations. To use them, make them numbers or {CATEGORICAL}"
    return ""


def _is_numeric(fields: Fields) -> bool:
    """Whether numbers are meant. Counting distinct values too catches a column that is mostly "unknown"."""
    if fields.column.categorical or fields.column.declared:
        return not fields.column.categorical
    numbers, words = fields.numbers, fields.words
    dates = fields.where(_DATE_OR_TIME.fullmatch)  # Excel turns 5.1 into 5 January where the mark is a comma
    mostly_numbers = fields.count(numbers | dates) >= fields.count(words & ~dates) or numbers.sum() > words.sum()
    return bool(numbers.any() and mostly_numbers)


def _numeric_type(fields: Fields, habits: Habits, reading: Reading) -> ColumnType:
    units = set(fields.units[fields.numbers & (fields.readings != 0).all(axis=1)])
    if "%" not in units:
        units.discard("")
    unit = max(sorted(units), key=lambda unit: fields.count(fields.units == unit), default="")
    if unit:
        how = "as fractions" if unit == "%" else "without it"
        reading.notes.append(f"Column {quoted(fields.column.name)} has the unit {unit!r}, and is read {how}.")
    mark = "." if fields.words.any() else habits.mark(fields)  # a word is the fault to name first
    return ColumnType(fields.column.name, (), mark, unit, tuple(reading.missing))


def _text_type(fields: Fields, habits: Habits, reading: Reading) -> ColumnType:
    if fields.column.categorical:
        return category_type(fields, habits, reading.missing)
    kind = category_type(fields, habits, [*reading.missing, *sorted(habits.missing_words)])
    measurements = fields.where(_MEASUREMENT.fullmatch)
    if measurements.sum() > max(_FEW_VALUES, len(kind.categories) / 2) and not has_identifiers_name(kind.name):
        advice = f"Make them plain numbers, or {CATEGORICAL} or {DROP}."
        fields.refuse(measurements, f"is a number with text attached, as are most of its column. {advice}")
    _tell_of_odd_words(fields, habits, reading)
    kind, doubtful = respelt(fields, kind, reading)
    if doubtful:  # as categories of their own they can cost a little accuracy, but never add any
        reading.decisions.append(f"In column {quoted(kind.name)} case may carry meaning, so it counts: {doubtful}.")
    return kind


def _tell_of_odd_words(fields: Fields, habits: Habits, reading: Reading) -> None:
    if (inferred := fields.where(habits.missing_words.__contains__)).any():
        how = "is read as a missing value, as it is in the numeric columns"
        reading.decisions.append(f"In {fields.first(inferred)} {how}. If it is a real value, {CATEGORICAL}.")
    if (kept := fields.where(MISSING_WORDS.__contains__) & ~inferred).any():
        how = "is read as a real value"
        reading.decisions.append(f"In {fields.first(kept)} {how}. If it is not, list it in `missing`.")
    if fields.numbers.any() and fields.words.any():
        rarer = min(fields.numbers, fields.words, key=fields.count)
        reading.decisions.append(f"A column of mostly words is read as text, also in {fields.first(rarer)}.")
