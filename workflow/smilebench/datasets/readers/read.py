"""From a file to a dataset."""

from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from smilebench._errors import SetupError
from smilebench.datasets.dataset import Dataset
from smilebench.datasets.readers.cells import Cells, Habits
from smilebench.datasets.readers.columns import Feature, check_split, read_feature, read_groups, read_labels, read_sides
from smilebench.datasets.readers.formats import read_table
from smilebench.datasets.readers.leaks import leak_warnings
from smilebench.datasets.readers.reading import Reading, check_limit, check_shape, counted, flag, listed, quoted
from smilebench.datasets.readers.table import Column, RawTable, folded


def read_user_file(path: Path, label: str | None = None, **options: Any) -> Dataset:
    """Read a table whose column `label` holds the classes. The options are the fields of `Reading`.

    Missing values stay NaN and text becomes integer codes, since imputing and one-hot coding must see training
    rows only. Every refusal is a SetupError that names the file.
    """
    reading = Reading(label, **options)
    at_fault = path
    try:
        if reading.decimal not in (None, "", ".", ","):
            raise SetupError(f"`decimal` is {reading.decimal!r}. Give '.' or ','.")
        if reading.test and reading.split_column:
            raise SetupError(f"{flag('test')} and {flag('split_column')} both give a split. Set only one.")
        table = read_table(path, reading)
        if reading.test:
            table = _joined(table, read_table(at_fault := Path(reading.test), reading), reading)
            at_fault = path
        dataset = _dataset(table, reading)
    except SetupError as error:
        raise SetupError(f"{at_fault}: {error}") from error
    return replace(dataset, notes=tuple(reading.notes), warnings=(*reading.warnings, *leak_warnings(dataset)))


def _joined(train: RawTable, test: RawTable, reading: Reading) -> RawTable:
    """One table, so that both files are typed and coded alike. Columns are paired by name."""
    ours, theirs = _keyed(train), _keyed(test)
    check_shape(len(train.lines) + len(test.lines), len(ours | theirs))
    columns, lone = [], []
    for key, column in (ours | theirs | ours).items():  # in the training file's order, and with its declarations
        used = column.named or any((part != "").any() for part in column.parts)
        if used and (key in ours) != (key in theirs) and key[0] not in map(folded, reading.drop):
            lone.append(f"{quoted(column.name)} (only in the {'training' if key in ours else 'test'} file)")
        first = ours[key].parts if key in ours else [np.full(len(train.lines), 0 if train.sparse else np.nan)]
        second = theirs[key].parts if key in theirs else [np.full(len(test.lines), 0 if test.sparse else np.nan)]
        columns.append(replace(column, parts=first + second))
    if lone and not (train.sparse and test.sparse):
        raise SetupError(f"{flag('test')} needs the same columns in both files: {listed(lone)}.")
    return replace(train, columns=columns, lines=np.concatenate([train.lines, test.lines]), test_start=len(train.lines))


def _keyed(table: RawTable) -> dict[tuple[str, int], Column]:
    """Keyed by the folded name and a rank, which keeps apart `x` and `X`, or two columns of one name."""
    keys, seen = {}, Counter[str]()
    for column in sorted(table.columns, key=lambda column: column.name):
        seen[folded(column.name)] += 1
        keys[column] = folded(column.name), seen[folded(column.name)]
    return {keys[column]: column for column in table.columns}


def _take_columns(table: RawTable, reading: Reading) -> list[Column | None]:
    """Take out the columns of labels, groups and sides, in that order, and those to drop. Features remain."""
    for name in reading.categorical:
        for column in table.find(name, flag("categorical")):
            column.categorical = True
    dropped = [column for name in reading.drop for column in table.find(name, "`drop`")]
    if dropped:
        reading.notes.append(f"Dropped as asked: {listed(quoted(column.name) for column in dropped)}.")
    roles = {
        "`label`": table.label or reading.label,
        flag("group"): reading.group,
        flag("split_column"): reading.split_column,
    }
    taken: list[Column | None] = []
    for option, wanted in roles.items():
        found = table.find(wanted, option) if wanted else []
        if len(found) > 1:
            raise SetupError(f"{option} is ambiguous: {len(found)} columns are named {wanted!r}. Rename all but one.")
        if found and found[0] in taken:
            raise SetupError(f"{option} names {wanted!r}, which another option names too.")
        taken.append(found[0] if found else None)
    if taken[0] in dropped:
        raise SetupError("`drop` names the label column.")
    table.columns = [column for column in table.columns if column not in {*taken, *dropped}]
    return taken


def _dataset(table: RawTable, reading: Reading) -> Dataset:
    label, group, side = _take_columns(table, reading)
    if not label:
        raise SetupError("set `label` to the column that holds the classes.")
    if not len(table.lines):
        raise SetupError("there are no rows below the header.")
    rows = np.lexsort((table.lines, np.arange(len(table.lines)) >= table.test_start))

    def cells_of(column: Column, rows: np.ndarray) -> Cells:
        if column not in (label, group, side) and not column.categorical:
            cells = Cells(table, column, rows, reading, in_bulk=True)
            if all(part.dtype == object for part in column.parts) or not (cells.words.any() or cells.units.any()):
                return cells
        return Cells(table, column, rows, reading, in_bulk=False)

    label_cells, *columns = (cells_of(column, rows) for column in (label, *table.columns))
    labels = read_labels(label_cells, Habits([label_cells, *columns], reading), reading)
    labelled = labels.codes >= 0
    rows = rows[labelled]
    check_limit(len(rows), "rows")
    if not labelled.all():  # a subtotal or a remark must have no say in a column's type
        columns = [cells_of(column, rows) for column in table.columns]
    habits = Habits([label_cells, *columns], reading)

    features = []
    for cells in columns:
        if feature := read_feature(cells, habits, reading):
            features.append(feature)
        cells.column.parts.clear()  # or a large table would be in memory three times
    _check_and_describe(features, habits, reading)
    is_test = read_sides(cells_of(side, rows)) if side else rows >= table.test_start
    if side or reading.test:
        check_split(is_test, labels, reading)
    if group:
        group.categorical = True
    return Dataset(
        features=np.column_stack([feature.values for feature in features]),
        labels=labels.codes[labelled],
        classes=labels.names,
        text_columns=tuple(index for index, feature in enumerate(features) if feature.categories),
        columns=tuple(feature.name for feature in features),
        categories=tuple(feature.categories for feature in features if feature.categories),
        groups=read_groups(cells_of(group, rows), habits, reading) if group else None,
        is_test=is_test if is_test.any() else None,
    )


def _check_and_describe(features: list[Feature], habits: Habits, reading: Reading) -> None:
    if not features:
        raise SetupError("no column is left besides the label. Empty, dropped and date columns are not used.")
    width = sum(len(feature.categories) or 1 for feature in features)
    widest = max(features, key=lambda feature: len(feature.categories))
    advice = f"Column {quoted(widest.name)} has the most categories; `drop` leaves it out."
    check_limit(width, "features", "features after one-hot coding", advice)
    check_limit(width * len(widest.values), "coded cells", "cells after one-hot coding", advice)

    if numeric := [quoted(name) for name, _, categories in features if not categories]:
        reading.notes.append(f"{counted(len(numeric), 'numeric column')}: {listed(numeric)}.")
    if text := [f"{quoted(name)} ({len(categories)})" for name, _, categories in features if categories]:
        reading.notes.append(f"{counted(len(text), 'text column')}, with the number of categories: {listed(text)}.")
    if len(habits.marks) > 1:
        reading.warnings.append("Some columns have decimal points and others decimal commas.")
    elif reading.decimal == "," or "," in habits.marks:
        reading.notes.append("The decimal mark is a comma.")
    missing = [(name, int(np.isnan(values).sum())) for name, values, _ in features]
    if places := listed(f"{quoted(name)} ({count:,})" for name, count in missing if count):
        total = counted(sum(count for _, count in missing), "missing value")
        reading.notes.append(f"{total}, filled from each split's training rows: {places}.")
    if repeated := listed(quoted(name) for name, count in Counter(name for name, _ in missing).items() if count > 1):
        reading.warnings.append(f"Several columns share a name, and all are used: {repeated}.")
