"""Decide what each column is, and turn it into a feature, the classes, the groups or the sides of a split."""

import re
from collections import defaultdict
from typing import NamedTuple

import numpy as np

from smilebench._errors import SetupError
from smilebench.datasets.readers.cells import MISSING_WORDS, Cells, Habits
from smilebench.datasets.readers.reading import CATEGORICAL, Reading, check_limit, counted, flag, listed, quoted
from smilebench.datasets.readers.table import text_of

_EXACT_INTEGERS = 2**53  # past this, two codes could round to the same float
_SMALL_CLASS = 10  # the default number of folds
_MANY_CLASSES = 20


class Categories(NamedTuple):
    codes: np.ndarray  # (rows,) indices into `names`; -1 is a missing value
    names: tuple[str, ...]
    numeric: bool


def categorize(cells: Cells, habits: Habits, reading: Reading) -> Categories:
    numbers = _numbers(cells, habits)
    keys = np.array(list(map(text_of, cells.values)), dtype=object) if numbers is None else numbers
    present = ~_missing_text(cells, habits, reading) if numbers is None else ~np.isnan(numbers)
    codes = np.full(len(keys), -1)
    ordered, codes[present] = np.unique(keys[present], return_inverse=True)
    names = tuple(map(text_of, ordered.tolist()))

    spellings = defaultdict(list)
    for name in names:
        spellings[name.casefold().rstrip(".,;:!")].append(quoted(name))
    if twins := listed(" and ".join(group) for group in spellings.values() if len(group) > 1):
        fault = "values that differ only in case or closing punctuation, and they are kept apart"
        reading.warnings.append(f"Column {quoted(cells.column.name)} has {fault}: {twins}.")
    return Categories(codes[cells.codes], names, numbers is not None)


def _numbers(cells: Cells, habits: Habits) -> np.ndarray | None:
    """The values if all are plain numbers, so that 1 and 1.0 are one category and 2 sorts before 10."""
    if not cells.all_numbers or cells.units.any() or (np.abs(cells.readings) >= _EXACT_INTEGERS).any():
        return None
    if not cells.column.categorical:
        return habits.numbers(cells)
    for numbers in cells.readings.T:  # asked for by name, so "None" is a value and no spelling is refused
        present = numbers[~cells.missing]
        merges_declared = cells.column.declared == "nominal" and len(set(present)) < len(present)
        if not np.isnan(present).any() and not merges_declared:
            return numbers
    return None


def _missing_text(cells: Cells, habits: Habits, reading: Reading) -> np.ndarray:
    if cells.column.categorical:
        return cells.missing
    if (inferred := cells.where(habits.missing_words.__contains__)).any():
        how = "is read as a missing value, as it is in the numeric columns"
        reading.warnings.append(f"In {cells.first(inferred)} {how}. If it is a real value, {CATEGORICAL}.")
    if (kept := cells.where(MISSING_WORDS.__contains__) & ~inferred).any():
        reading.warnings.append(f"In {cells.first(kept)} is read as a real value. If it is not, list it in `missing`.")
    if cells.numbers.any() and cells.words.any():
        rarer = min(cells.numbers, cells.words, key=cells.count)
        reading.warnings.append(f"A column that mixes numbers and words is read as text; see {cells.first(rarer)}.")
    return cells.missing | inferred


def read_labels(cells: Cells, habits: Habits, reading: Reading) -> Categories:
    name = quoted(cells.column.name)
    cells.refuse_errors()
    labels = categorize(cells, habits, reading)
    if len(labels.names) < 2:
        found = f"only the class {quoted(labels.names[0])}" if labels.names else "no values"
        raise SetupError(f"the label column {name} has {found}. Two or more classes are needed.")

    counts = np.bincount(labels.codes[labels.codes >= 0])
    sizes = np.array([f"{quoted(title)} ({count:,})" for title, count in zip(labels.names, counts, strict=True)])
    reading.notes.append(f"{counts.sum():,} rows in {len(counts):,} classes of {name}: {listed(sizes)}.")
    advice = "Check `label`."
    if labels.numeric and _looks_continuous(labels.names, counts):
        advice = f"The label {name} looks continuous, and each number is a class. Group them, or check `label`."
        reading.warnings.append(advice)
    elif small := listed(sizes[counts < _SMALL_CLASS]):
        reading.warnings.append(f"Very small classes may be absent from a split's training rows: {small}.")
    check_limit(len(counts), "classes", f"classes in column {name}", advice)

    if len(unlabelled := cells.rows[labels.codes < 0]):
        places = listed(map(cells.table.place, unlabelled))
        reading.notes.append(f"Left out {counted(len(unlabelled), 'row')} without a label: {places}.")
    if labels.numeric and (spelled := ~cells.numbers & ~cells.missing).any():
        reading.warnings.append(f"In {cells.first(spelled)} is read as no label. If it is a class, {CATEGORICAL}.")
    elif (share := len(unlabelled) / len(cells.rows)) > 0.1:
        reading.warnings.append(f"{share:.0%} of the rows have no label. If that means a class, write the class in.")
    return labels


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
    check_limit(len(names), "categories", f"categories in column {quoted(cells.column.name)}", advice)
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


def read_groups(cells: Cells, habits: Habits, reading: Reading) -> np.ndarray:
    cells.refuse_errors()
    if cells.missing.any():
        raise SetupError(
            f"{cells.first(cells.missing)} is a missing value, but {flag('group')} needs every row's group."
        )
    codes, names, _ = categorize(cells, habits, reading)
    reading.notes.append(f"Column {quoted(cells.column.name)} puts the rows into {len(names):,} groups.")
    return codes


def read_sides(cells: Cells) -> np.ndarray:
    is_test = cells.where(("test", "testing").__contains__)
    if (other := ~is_test & ~cells.where(("train", "training").__contains__)).any():
        raise SetupError(f"{cells.first(other)} is neither train nor test, as {flag('split_column')} needs.")
    return is_test[cells.codes]


def check_split(is_test: np.ndarray, labels: Categories, reading: Reading) -> None:
    if is_test.all() or not is_test.any():
        raise SetupError(f"{flag('test' if reading.test else 'split_column')} gives a side without labelled rows.")
    reading.notes.append(f"The split is given: {(~is_test).sum():,} training rows and {is_test.sum():,} test rows.")
    codes = labels.codes[labels.codes >= 0]
    if unseen := listed(quoted(labels.names[code]) for code in np.setdiff1d(codes[is_test], codes[~is_test])):
        reading.warnings.append(f"Some classes are only in the test rows, so no method can predict them: {unseen}.")
