"""From a file to a dataset."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from smilebench._errors import SetupError
from smilebench.datasets._dataset import Dataset
from smilebench.datasets._user import _limits
from smilebench.datasets._user._cells import Cells, Habits
from smilebench.datasets._user._features import Feature, read_feature
from smilebench.datasets._user._formats import read_table
from smilebench.datasets._user._labels import read_labels
from smilebench.datasets._user._numbers import MARKS
from smilebench.datasets._user._report import Report, counted, listed, quoted
from smilebench.datasets._user._table import Table, find_columns


def read_user_file(
    path: Path,
    label: str | None = None,
    *,
    drop: Sequence[str] = (),
    categorical: Sequence[str] = (),
    missing: Sequence[str] = (),
    sheet: str | None = None,
    format: str | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
) -> Dataset:
    """Read a table whose column `label` holds the classes. docs/your-data.md describes the options.

    Gaps stay NaN and text becomes integer codes, since imputing and one-hot coding must see training rows
    only. Every refusal is a SetupError that names the file.
    """
    report = Report()
    try:
        if decimal and decimal not in MARKS:
            raise SetupError(f"`decimal` is {decimal!r}. Give '.' or ','.")
        table = read_table(path, label, report, format=format, sheet=sheet, separator=separator, encoding=encoding)
        return _dataset(_selected(table, drop, categorical, report), missing, decimal, report)
    except SetupError as error:
        raise SetupError(f"{path}: {error}") from error


def _selected(table: Table, drop: Sequence[str], categorical: Sequence[str], report: Report) -> Table:
    columns = [table.label, *table.features]
    names = [column.name for column in columns]
    dropped = {index for name in drop for index in find_columns(name, names, "drop")}
    if 0 in dropped:
        raise SetupError(f"`drop` names the label column {quoted(names[0])}.")
    if dropped:
        report.notes.append(f"Dropped as asked: {listed(quoted(names[index]) for index in sorted(dropped))}.")
    for name in categorical:
        for index in find_columns(name, names, "categorical"):
            columns[index] = replace(columns[index], categorical=True)
    label, *features = (column for index, column in enumerate(columns) if index not in dropped)
    return replace(table, label=label, features=features)


def _dataset(table: Table, missing: Sequence[str], decimal: str | None, report: Report) -> Dataset:
    if not len(table.label.codes):
        raise SetupError("there are no rows below the header.")
    label_cells = Cells.of(table.label, missing)
    columns = [Cells.of(column, missing) for column in table.features]
    habits = Habits.of([label_cells, *columns], decimal, table.usual_decimal)
    labels = read_labels(label_cells, habits, report)
    labelled = labels.codes >= 0
    _limits.check(int(labelled.sum()), _limits.MAX_ROWS, "rows", "Use a sample of them.")
    if not labelled.all():  # a subtotal or a remark must have no say in a column's type
        for index, cells in enumerate(columns):
            columns[index] = Cells.of(cells.column.take(labelled), missing)
        habits = Habits.of([label_cells, *columns], decimal, table.usual_decimal)

    features = [feature for cells in columns if (feature := read_feature(cells, habits, report))]
    _check_size(features)
    _describe(features, habits, report)
    return Dataset(
        features=np.column_stack([feature.values for feature in features]),
        labels=labels.codes[labelled],
        classes=tuple(labels.names),
        text_columns=tuple(index for index, feature in enumerate(features) if feature.categories),
        notes=tuple(report.notes),
        warnings=tuple(report.warnings),
    )


def _check_size(features: list[Feature]) -> None:
    if not features:
        raise SetupError("no column is left besides the label. Empty, dropped and date columns are not used.")
    width = sum(feature.categories or 1 for feature in features)
    widest = max(features, key=lambda feature: feature.categories)
    advice = f"Column {quoted(widest.name)} has the most categories; `drop` leaves it out."
    _limits.check(width, _limits.MAX_FEATURES, "features after one-hot coding", advice)
    _limits.check(width * len(widest.values), _limits.MAX_CODED_CELLS, "cells after one-hot coding", advice)


def _describe(features: list[Feature], habits: Habits, report: Report) -> None:
    if numeric := [quoted(feature.name) for feature in features if not feature.categories]:
        report.notes.append(f"{counted(len(numeric), 'numeric column')}: {listed(numeric)}.")
    if text := [f"{quoted(feature.name)} ({feature.categories})" for feature in features if feature.categories]:
        report.notes.append(
            f"{counted(len(text), 'text column')}, with the number of categories: {listed(text)}. Each is "
            "one-hot coded from a split's training rows, and a category that they lack becomes all zeros."
        )
    if len(habits.marks) > 1:
        report.warnings.append("Some columns have decimal points and others decimal commas.")
    elif habits.chosen_mark == "," or "," in habits.marks:
        report.notes.append("The decimal mark is a comma.")

    gaps = [(feature.name, int(np.isnan(feature.values).sum())) for feature in features]
    if total := sum(count for _, count in gaps):
        places = listed(f"{quoted(name)} ({count:,})" for name, count in gaps if count)
        report.notes.append(
            f"{counted(total, 'gap')}: {places}. Each is filled from a split's training rows, with the "
            "median of a numeric column or the most frequent category of a text column."
        )
    else:
        report.notes.append("There are no gaps.")
    names = Counter(feature.name for feature in features)
    if repeated := [quoted(name) for name, count in names.items() if count > 1]:
        report.warnings.append(f"Several columns share a name, and all are used: {listed(repeated)}.")
