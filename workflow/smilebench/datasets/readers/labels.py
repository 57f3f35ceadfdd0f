"""The columns that are no features: the classes, the groups and the sides of a given split."""

import json
from collections.abc import Iterable
from typing import Any

import numpy as np

from smilebench._errors import SetupError
from smilebench.datasets.dataset import ColumnType
from smilebench.datasets.readers.columns import category_names, category_type, coded, respelt
from smilebench.datasets.readers.fields import MISSING_WORDS, Fields, Habits
from smilebench.datasets.readers.reading import CATEGORICAL, Reading, check_limit, counted, flag, listed, quoted
from smilebench.datasets.readers.table import plain

_SMALL_CLASS = 10
_MANY_CLASSES = 20
_NEVER_A_CLASS = ("nan", "<na>", "\\n")  # only programs write these


def read_labels(fields: Fields, habits: Habits, reading: Reading) -> tuple[dict[str, Any], np.ndarray]:
    """The user's own value for the name of each class, and each row's code: NaN where it has no label."""
    name, is_declared = quoted(fields.column.name), fields.column.categorical
    fields.refuse_errors()
    kind = category_type(fields, habits, (*reading.missing, *(() if is_declared else _NEVER_A_CLASS)))
    if not is_declared:
        _refuse_doubtful_words(fields, kind)
        kind = _in_one_spelling(fields, kind, reading)
    classes = kind.categories
    if len(classes) < 2:
        found = f"only the class {quoted(classes[0])}" if classes else "no values"
        raise SetupError(f"the label column {name} has {found}. Two or more classes are needed.")

    codes = coded(fields, kind)
    counts = np.bincount(codes[codes >= 0].astype(int))
    if kind.decimal and not is_declared:
        _check_numbers(name, classes, counts, reading)
    check_limit(len(counts), "classes", f"classes in column {name}", "Check `label`.")
    sizes = np.array([f"{quoted(title)} ({count:,})" for title, count in zip(classes, counts, strict=True)])
    reading.notes.append(f"{counts.sum():,} rows in {len(counts):,} classes of {name}: {listed(sizes)}.")
    if small := listed(sizes[counts < _SMALL_CLASS]):
        reading.notes.append(f"Classes of under {_SMALL_CLASS} rows: {small}.")
    if len(unlabelled := fields.rows[np.isnan(codes)]):
        places = listed(map(fields.table.place, unlabelled))
        reading.decisions.append(f"Left out {counted(len(unlabelled), 'row')} without a label: {places}.")
    return dict(zip(classes, _label_values(fields, kind, codes), strict=True)), codes


def _refuse_doubtful_words(fields: Fields, kind: ColumnType) -> None:
    """NA may be North America, None a stage before 1 and 2, and a lone O among 0 and 1 a slip."""
    doubtful = {"none"} if kind.decimal else MISSING_WORDS.difference(_NEVER_A_CLASS)
    options = f"If it means no label, list it in {flag('missing')}. If it is a class, {CATEGORICAL}."
    fields.refuse(fields.where(doubtful.__contains__), f"may be a class, or a missing label. {options}")
    if fields.numbers.any() and fields.words.any():
        rarer, usual = sorted([fields.numbers, fields.words], key=fields.count)
        if fields.count(rarer) < min(_SMALL_CLASS, np.median(fields.counts[usual]) / 4):
            others = "numbers" if usual is fields.numbers else "words"
            fields.refuse(rarer, f"stands among labels that are {others}. If it is a slip, correct it. {options}")


def _in_one_spelling(fields: Fields, kind: ColumnType, reading: Reading) -> ColumnType:
    kind, doubtful = respelt(fields, kind, reading)
    if doubtful:
        raise SetupError(
            f"column {quoted(kind.name)} has values that differ only in case, which may carry meaning: {doubtful}. "
            f"To keep them apart, {CATEGORICAL}. If they mean the same, spell them alike."
        )
    return kind


def _check_numbers(name: str, classes: tuple[str, ...], counts: np.ndarray, reading: Reading) -> None:
    """Numbers may be measurements rather than classes, and -1 may mark the rows without a label."""
    numbers, usual_size = np.array(classes, dtype=float), np.median(counts)
    is_varied = len(counts) > _MANY_CLASSES or (len(counts) > 2 and usual_size < 3)
    if is_varied and (numbers != np.round(numbers)).any():
        raise SetupError(
            f"the label {name} looks continuous: it has {len(counts):,} values, with fractions. "
            f"Check `label`, or group them into ranges. If each is a class, {CATEGORICAL}."
        )
    are_codes = numbers[0] in (0, 1) and (np.diff(numbers) == 1).all()
    if len(counts) > _MANY_CLASSES and usual_size < _SMALL_CLASS and not are_codes:
        reading.decisions.append(f"Each of the {len(counts):,} numbers in {name} is a class; their order is not used.")
    if classes == ("-1", "0", "1"):
        reading.decisions.append(f"The label -1 is a class, opposite to 1. If it means none, set {flag('missing')}.")
    elif classes[:3] == ("-1", "0", "1"):
        raise SetupError(
            f"in the label {name}, -1 may mark the rows without a class. If so, set `missing` (--missing=-1), "
            f"which holds in every column. If it is a class, {CATEGORICAL}."
        )


def _label_values(fields: Fields, kind: ColumnType, codes: np.ndarray) -> Iterable[Any]:
    """The classes as they were stored. From text, numbers are numbers, as they would be in a frame."""
    if fields.table.typed:
        classes = set(kind.categories)
        is_respelt = np.array([name not in classes for name in category_names(fields, kind)[0]])
        as_named = np.where(is_respelt[fields.codes], np.nan, codes)
        first_rows = fields.rows[np.unique(as_named, return_index=True)[1][: len(kind.categories)]]
        values = map(plain, np.concatenate(fields.column.parts, dtype=object)[first_rows])
        return (value if isinstance(value, int | float) else str(value) for value in values)
    return map(json.loads, kind.categories) if kind.decimal else kind.categories


def read_groups(fields: Fields, habits: Habits, reading: Reading) -> np.ndarray:
    """The code of each row's group."""
    is_declared = fields.column.categorical
    fields.column.categorical = True  # so that NA is a subject's initials, and no number's spelling is refused
    fields.refuse_errors()
    fields.refuse(fields.missing, f"is a missing value, but {flag('group')} needs every row's group.")
    kind = category_type(fields, habits, reading.missing)
    if not is_declared:
        kind = _in_one_spelling(fields, kind, reading)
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
        reading.notes.append(f"Some classes are only in the test rows: {unseen}.")
