"""Decide what each column is, and turn it into a feature, the classes, the groups or the sides of a split."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from smilebench._errors import SetupError
from smilebench.datasets.dataset import ColumnType
from smilebench.datasets.readers.fields import MISSING_WORDS, Fields, Habits
from smilebench.datasets.readers.numbers import MARKS
from smilebench.datasets.readers.reading import CATEGORICAL, Reading, check_limit, counted, flag, listed, quoted
from smilebench.datasets.readers.table import folded, plain, text_of

_EXACT_INTEGERS = 2**53  # past this, two codes could round to the same float
_SMALL_CLASS = 10  # the default number of folds
_MANY_CLASSES = 20


def coded(fields: Fields, kind: ColumnType) -> np.ndarray:
    """Each row's number, or the code of its category: NaN for a missing value, and -1 for a category that is new."""
    if not kind.categories:
        return _measurements(fields, kind)
    exact = {name: code for code, name in enumerate(kind.categories)}
    loose = {_loosely(name): code for name, code in exact.items()}
    codes = np.full(len(fields.values), np.nan)
    for index, (name, is_missing) in enumerate(zip(*_names(fields, kind), strict=True)):
        codes[index] = exact.get(name, np.nan if is_missing else loose.get(_loosely(name), -1))
    return codes[fields.codes]


def _loosely(name: str) -> str:
    """On their way through pandas or NumPy, TRUE may become True or 1, and 1 may become 1.0."""
    return {"true": "1", "false": "0"}.get(folded(name), folded(name).removesuffix(".0"))


def _names(fields: Fields, kind: ColumnType) -> tuple[np.ndarray, np.ndarray]:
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


def _category_type(fields: Fields, habits: Habits, reading: Reading) -> ColumnType:
    mark = _mark_of_categories(fields, habits)
    inferred = [] if mark or fields.column.categorical else _missing_words(fields, habits, reading)
    kind = ColumnType(fields.column.name, decimal=mark, missing=(*reading.missing, *inferred))
    each, missing = _names(fields, kind)
    names = tuple(sorted(set(each[~missing]), key=float if mark else str))

    spellings = defaultdict(list)
    for name in names:
        spellings[name.casefold().rstrip(".,;:!")].append(quoted(name))
    if twins := listed(" and ".join(group) for group in spellings.values() if len(group) > 1):
        fault = "values that differ only in case or closing punctuation, and they are kept apart"
        reading.warnings.append(f"Column {quoted(fields.column.name)} has {fault}: {twins}.")
    return replace(kind, categories=names)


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


def _missing_words(fields: Fields, habits: Habits, reading: Reading) -> list[str]:
    if (inferred := fields.where(habits.missing_words.__contains__)).any():
        how = "is read as a missing value, as it is in the numeric columns"
        reading.warnings.append(f"In {fields.first(inferred)} {how}. If it is a real value, {CATEGORICAL}.")
    if (kept := fields.where(MISSING_WORDS.__contains__) & ~inferred).any():
        reading.warnings.append(f"In {fields.first(kept)} is read as a real value. If it is not, list it in `missing`.")
    if fields.numbers.any() and fields.words.any():
        rarer = min(fields.numbers, fields.words, key=fields.count)
        reading.warnings.append(f"A column that mixes numbers and words is read as text; see {fields.first(rarer)}.")
    return sorted(habits.missing_words)


def read_labels(fields: Fields, habits: Habits, reading: Reading) -> tuple[dict[str, Any], np.ndarray]:
    """The user's own value for the name of each class, and each row's code: NaN where it has no label."""
    name = quoted(fields.column.name)
    fields.refuse_errors()
    kind = _category_type(fields, habits, reading)
    classes = kind.categories
    if len(classes) < 2:
        found = f"only the class {quoted(classes[0])}" if classes else "no values"
        raise SetupError(f"the label column {name} has {found}. Two or more classes are needed.")

    codes = coded(fields, kind)
    counts = np.bincount(codes[codes >= 0].astype(int))
    sizes = np.array([f"{quoted(title)} ({count:,})" for title, count in zip(classes, counts, strict=True)])
    reading.notes.append(f"{counts.sum():,} rows in {len(counts):,} classes of {name}: {listed(sizes)}.")
    advice = "Check `label`."
    if kind.decimal and _looks_continuous(classes, counts):
        advice = f"The label {name} looks continuous, and each number is a class. Group them, or check `label`."
        reading.warnings.append(advice)
    elif small := listed(sizes[counts < _SMALL_CLASS]):
        reading.warnings.append(f"Very small classes may be absent from a split's training rows: {small}.")
    check_limit(len(counts), "classes", f"classes in column {name}", advice)

    if len(unlabelled := fields.rows[np.isnan(codes)]):
        places = listed(map(fields.table.place, unlabelled))
        reading.notes.append(f"Left out {counted(len(unlabelled), 'row')} without a label: {places}.")
    if kind.decimal and (spelled := ~fields.numbers & ~fields.missing).any():
        reading.warnings.append(f"In {fields.first(spelled)} is read as no label. If it is a class, {CATEGORICAL}.")
    elif (share := len(unlabelled) / len(fields.rows)) > 0.1:
        reading.warnings.append(f"{share:.0%} of the rows have no label. If that means a class, write the class in.")
    if classes[:3] == ("-1", "0", "1") and not fields.column.categorical:
        advice = f"If it means no label, set `missing` (--missing=-1), which holds in every column. Else {CATEGORICAL}."
        reading.warnings.append(f"The label -1 is read as a class. {advice}")
    return dict(zip(classes, _label_values(fields, kind, codes), strict=True)), codes


def _label_values(fields: Fields, kind: ColumnType, codes: np.ndarray) -> Iterable[Any]:
    """The classes as they were stored. From text, numbers are numbers, as they would be in a frame."""
    if fields.table.typed:
        first_rows = fields.rows[np.unique(codes, return_index=True)[1][: len(kind.categories)]]
        values = map(plain, np.concatenate(fields.column.parts, dtype=object)[first_rows])
        return (value if isinstance(value, int | float) else str(value) for value in values)
    return map(json.loads, kind.categories) if kind.decimal else kind.categories


def _looks_continuous(numbers: tuple[str, ...], counts: np.ndarray) -> bool:
    fractions = any(not float(number).is_integer() for number in numbers)
    many, thin = len(counts) > _MANY_CLASSES, bool(np.median(counts) < _SMALL_CLASS)
    return (many and thin) or (fractions and (many or (thin and len(counts) > 2)))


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


def read_feature(fields: Fields, habits: Habits, reading: Reading) -> tuple[ColumnType, np.ndarray] | None:
    """The column's type and values, or None if it is left out."""
    column, name = fields.column, quoted(fields.column.name)
    fields.refuse_errors()
    if (fields.missing if column.categorical else ~fields.numbers & ~fields.words).all():
        if column.named:
            reading.notes.append(f"Left out the empty column {name}.")
        return None
    if reason := column.unusable or ("" if column.categorical else _reason_to_leave_out(fields)):
        reading.warnings.append(f"Left out column {name}: {reason}.")
        return None
    kind = (_numeric_type if _is_numeric(fields) else _text_type)(fields, habits, reading)
    values = coded(fields, kind)
    if _is_identifier(kind, values[~np.isnan(values)]):
        risk = "can leak the order of the rows or drown the other columns"
        reading.warnings.append(f"Column {name} looks like an identifier, and {risk}. If it is one, `drop` it.")
    elif not column.named:
        reading.warnings.append(f"{name} has no name and is used. `drop` takes that name.")
    return kind, values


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
    kind = _category_type(fields, habits, reading)
    advice = "If it is an identifier or free text, leave it out with `drop`."
    check_limit(len(kind.categories), "categories", f"categories in column {quoted(fields.column.name)}", advice)
    measurements = fields.where(_MEASUREMENT.fullmatch)
    if not fields.column.categorical and measurements.sum() > max(_ENOUGH_ROWS, len(kind.categories) / 2):
        reading.warnings.append(f"Numbers with text attached are read as categories; see {fields.first(measurements)}.")
    return kind


def _is_identifier(kind: ColumnType, values: np.ndarray) -> bool:
    if len(values) < _ENOUGH_ROWS or (values != np.round(values)).any() or len(np.unique(values)) < 0.9 * len(values):
        return False
    steps, span = np.diff(values), np.ptp(values) + 1
    counts_rows = (steps > 0).all() or (steps < 0).all() or span == len(values)
    # So many measurements within this span would repeat a value at least 99 times in 100.
    never_repeats = len(values) ** 2 > 10 * span and len(np.unique(values)) == len(values)
    return bool(kind.categories or counts_rows or never_repeats or _IDENTIFIER_NAME.search(kind.name))


def read_groups(fields: Fields, habits: Habits, reading: Reading) -> np.ndarray:
    """The code of each row's group."""
    fields.column.categorical = True
    fields.refuse_errors()
    fields.refuse(fields.missing, f"is a missing value, but {flag('group')} needs every row's group.")
    kind = _category_type(fields, habits, reading)
    reading.notes.append(f"Column {quoted(kind.name)} puts the rows into {len(kind.categories):,} groups.")
    return coded(fields, kind).astype(int)


def read_sides(fields: Fields) -> np.ndarray:
    """Whether each row is a test row."""
    is_test = fields.where(("test", "testing").__contains__)
    is_train = fields.where(("train", "training").__contains__)
    fields.refuse(~is_test & ~is_train, f"is neither train nor test, as {flag('split_column')} needs.")
    return is_test[fields.codes]


def check_split(is_test: np.ndarray, codes: np.ndarray, classes: list[str], reading: Reading) -> None:
    """Refuse a given split with an empty side, and describe any other."""
    if is_test.all() or not is_test.any():
        raise SetupError(f"{flag(reading.splits[0])} gives a side without labelled rows.")
    reading.notes.append(f"The split is given: {(~is_test).sum():,} training rows and {is_test.sum():,} test rows.")
    if unseen := listed(quoted(classes[code]) for code in np.setdiff1d(codes[is_test], codes[~is_test])):
        reading.warnings.append(f"Some classes are only in the test rows, so no method can predict them: {unseen}.")
