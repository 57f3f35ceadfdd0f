"""From a file, a frame or arrays to a dataset; and a model's new rows and labels, coded as the dataset's own were."""

from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from smilebench._errors import SetupError, about
from smilebench.datasets.dataset import ColumnType, Dataset
from smilebench.datasets.readers.columns import coded, read_feature
from smilebench.datasets.readers.fields import Fields, Habits, feature_fields
from smilebench.datasets.readers.formats import read_table
from smilebench.datasets.readers.frames import column_of, series_of, table_in_memory
from smilebench.datasets.readers.labels import check_split, read_groups, read_labels, read_sides
from smilebench.datasets.readers.leaks import without_leaks
from smilebench.datasets.readers.reading import KEEP, Reading, check_limit, check_shape, counted, flag, listed, quoted
from smilebench.datasets.readers.table import Column, RawTable, folded, uncommented
from smilebench.datasets.readers.vectors import spread_vectors

_LABEL_AS_GROUP = "the label cannot be its own `group`. For unseen classes set `splitting` (--splitting) to classes."
_LIST_OPTIONS = ("drop", "keep", "categorical", "missing")


def read_user_file(path: Path, label: str | None = None, **options: Any) -> Dataset:
    """Read a table whose column `label` holds the classes. The options are the fields of `Reading`.

    Missing values stay NaN and text becomes integer codes, since imputing and one-hot coding must see training
    rows only. Every refusal is a SetupError that names the file.
    """
    with about(str(path)):
        reading = Reading(label=label or "", **options)
        table = read_table(path, reading)
    if reading.test:
        with about(str(Path(reading.test))):
            table = _joined(table, read_table(Path(reading.test), reading), reading)
    with about(str(path)):
        return _users_dataset(table, reading)


def read_arrays(X: Any, y: Any, **options: Any) -> Dataset:
    """Read an array, a sparse matrix or a frame of pandas, Arrow or Polars as the same table in a file is read.

    The options are `drop`, `keep`, `categorical`, `missing`, `decimal`, `group` and `split_column`. The last two
    name a column of X, or give a value for each row.
    """
    if unknown := options.keys() - {*_LIST_OPTIONS, "decimal", "group", "split_column"}:
        raise SetupError(f"`{min(unknown)}` is no option for data in memory.")
    table = table_in_memory(X)
    options |= {key: list(map(str, np.ravel(options.get(key, [])))) for key in _LIST_OPTIONS}
    for role, name in {"label": "y", "group": "group", "split_column": "split_column"}.items():
        values: Any = y if role == "label" else options.get(role)
        if role == "label" or np.ndim(values):
            series = series_of(name, values, len(table.lines))
            while name in (column.name for column in table.columns):
                name += "_"
            table.columns.append(column_of(name, series, apart=True))
            options[role] = name
        elif values is not None:
            options[role] = str(values)
    reading = Reading(**options)
    spread_vectors(table, [*reading.drop, *reading.category_columns()])
    dataset = _users_dataset(table, reading)
    if len(dataset.labels) < len(table.lines):
        dataset = replace(dataset, decisions=(*dataset.decisions, "The run's row numbers count the labelled rows."))
    return replace(dataset, classes=tuple(map(str, dataset.class_values)))


def _users_dataset(table: RawTable, reading: Reading) -> Dataset:
    dataset = dataset_of(table, reading)
    dataset = without_leaks(dataset, {column.name for column in table.columns if column.kept}, reading)
    _check_size(dataset)
    _describe(dataset, {column.name for column in table.columns if not column.named}, reading)
    return replace(
        dataset, notes=tuple(reading.notes), decisions=tuple(reading.decisions), warnings=tuple(reading.warnings)
    )


def _joined(train: RawTable, test: RawTable, reading: Reading) -> RawTable:
    """One table, so that both files are typed and coded alike. Columns are paired by name."""
    ours, theirs = _keyed(train), _keyed(test)
    check_shape(len(train.lines) + len(test.lines), len(ours | theirs), train.typed)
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
            column.categorical, column.unusable = True, ""
    for name in reading.keep:
        for column in table.find(name, KEEP):
            column.kept, column.unusable = True, ""
    dropped = [column for name in reading.drop for column in table.find(name, "`drop`")]
    if dropped:
        reading.notes.append(f"Dropped as asked: {listed(quoted(column.name) for column in dropped)}.")
    taken: list[Column | None] = []
    roles = {"label": table.label or reading.label, "group": reading.group, "split_column": reading.split_column}
    for role, wanted in roles.items():
        option = "`label`" if role == "label" else flag(role)
        found = table.find(wanted, option) if wanted else []
        if len(found) > 1:
            raise SetupError(f"{option} is ambiguous: {len(found)} columns are named {wanted!r}. Rename all but one.")
        if role == "group" and found == taken:
            raise SetupError(_LABEL_AS_GROUP)
        if found and found[0] in taken:
            raise SetupError(f"{option} names {wanted!r}, which another option names too.")
        taken.append(found[0] if found else None)
    if both := [column for column in dropped if column.kept]:
        raise SetupError(f"`drop` and {KEEP} both list {quoted(both[0].name)}.")
    if taken[0] in dropped:
        raise SetupError("`drop` names the label column.")
    table.columns = [column for column in table.columns if column not in {*taken, *dropped}]
    return taken


def dataset_of(table: RawTable, reading: Reading) -> Dataset:
    """The dataset that a raw table makes. It is not yet checked for leaks or for its size, and has no notes."""
    table_columns = tuple(column.name for column in table.columns if not column.apart)
    label, group, side = _take_columns(table, reading)
    if not label:
        raise SetupError("set `label` to the column that holds the classes.")
    if not len(table.lines):
        raise SetupError("there are no rows below the header.")
    rows = np.lexsort((table.lines, np.arange(len(table.lines)) >= table.test_start))
    label_fields = Fields(table, label, rows, reading.missing)
    columns = [feature_fields(table, column, rows, reading.missing) for column in table.columns]
    classes, codes = read_labels(label_fields, Habits([label_fields, *columns], reading), reading)
    rows, labels = rows[codes >= 0], codes[codes >= 0].astype(int)
    check_limit(len(rows), "rows")
    if len(rows) < len(codes):  # a subtotal or a remark must have no say in a column's type
        columns = [feature_fields(table, column, rows, reading.missing) for column in table.columns]
    habits = Habits([label_fields, *columns], reading)

    types: list[ColumnType] = []
    features = np.empty((len(rows), len(columns)))
    for fields in columns:
        if feature := read_feature(fields, habits, reading):
            kind, features[:, len(types)] = feature
            types.append(kind)
        fields.column.parts.clear()
    features = features[:, : len(types)]
    if not types:
        raise SetupError("no column is left besides the label. Empty, dropped and date columns are not used.")
    if len(habits.marks) > 1:
        reading.decisions.append("Some columns have decimal points and others decimal commas; each is read so.")
    elif reading.decimal == "," or "," in habits.marks:
        reading.notes.append("The decimal mark is a comma.")
    is_test = read_sides(Fields(table, side, rows, reading.missing)) if side else rows >= table.test_start
    if reading.splits:
        check_split(is_test, labels, list(classes), reading)
    return Dataset(
        features=features,
        labels=labels,
        classes=tuple(classes),
        text_columns=tuple(index for index, kind in enumerate(types) if kind.categories),
        label_values=tuple(classes.values()),
        table_columns=table_columns,
        types=tuple(types),
        groups=read_groups(Fields(table, group, rows, reading.missing), habits, reading) if group else None,
        is_test=is_test if is_test.any() else None,
    )


def _check_size(dataset: Dataset) -> None:
    widest = max(dataset.types, key=lambda kind: len(kind.categories))
    name, width = quoted(widest.name), dataset.coded_width
    advice = "If it is an identifier or free text, leave it out with `drop`."
    check_limit(len(widest.categories), "categories", f"categories in column {name}", advice)
    advice = f"Column {name} has the most categories; `drop` leaves it out."
    check_limit(width, "features", "features after one-hot coding", advice)
    check_limit(width * len(dataset.labels), "coded values", "values after one-hot coding", advice)


def _describe(dataset: Dataset, nameless: set[str], reading: Reading) -> None:
    types = dataset.types
    if numeric := [quoted(kind.name) for kind in types if not kind.categories]:
        reading.notes.append(f"{counted(len(numeric), 'numeric column')}: {listed(numeric)}.")
    if text := [f"{quoted(kind.name)} ({len(kind.categories)})" for kind in types if kind.categories]:
        reading.notes.append(f"{counted(len(text), 'text column')}, with the number of categories: {listed(text)}.")
    missing = list(zip(dataset.columns, np.isnan(dataset.features).sum(axis=0).tolist(), strict=True))
    if places := listed(f"{quoted(name)} ({count:,})" for name, count in missing if count):
        total = counted(sum(count for _, count in missing), "missing value")
        reading.notes.append(f"{total}, filled from each split's training rows: {places}.")
    if repeated := listed(quoted(name) for name, count in Counter(dataset.columns).items() if count > 1):
        reading.decisions.append(f"Several columns share a name, and all are used: {repeated}.")
    if used := listed(quoted(name) for name in dataset.columns if name in nameless):
        reading.decisions.append(f"Columns without a name are used, and `drop` knows them as: {used}.")


def rows_like(dataset: Dataset, X: Any) -> np.ndarray:
    """New rows as features, coded as the dataset's own were."""
    table, types = table_in_memory(X), dataset.column_types
    stems = {kind.name.rpartition(" ")[0] for kind in types}
    is_all_features = len(table.columns) == 1 and not dataset.text_columns
    others = [column.name for column in table.columns if column.name not in stems]  # their lists may be ragged
    spread_vectors(table, [] if is_all_features else others)
    rows, features = np.arange(len(table.lines)), np.empty((len(table.lines), len(types)))
    for index, column in enumerate(_paired(table.columns, dataset, hasattr(X, "columns"))):
        column.categorical = bool(types[index].categories)
        if column.parts[0].dtype == bool and not column.categorical:
            column.parts = [column.parts[0].astype(int)]
        features[:, index] = coded(feature_fields(table, column, rows, types[index].missing), types[index])
    return features


def labels_like(dataset: Dataset, y: Any, rows: int) -> np.ndarray:
    """New labels as the dataset's class codes. -1 stands for one that is missing, or is no class of the dataset."""
    column = column_of("y", series_of("y", y, rows))
    fields = Fields(RawTable([column], np.arange(rows) + 1, "row"), column, np.arange(rows), ())
    return np.nan_to_num(coded(fields, ColumnType("y", dataset.classes, decimal="")), nan=-1).astype(int)


def _paired(columns: list[Column], dataset: Dataset, is_frame: bool) -> list[Column]:
    """The column for each feature: by name, or else by its position among the features or in the whole table."""
    wanted, whole = dataset.columns, dataset.table_columns
    names = [column.name if column.name in whole else uncommented(column.name) for column in columns]
    has_names = is_frame and not all(map(str.isdecimal, names))
    lacking = sorted(set(wanted) - set(names), key=wanted.index)
    if lacking and has_names and not all(map(str.isdecimal, wanted)):
        raise SetupError(f"X lacks the column {lacking[0]!r}.")
    if lacking or not (has_names or (is_frame and set(names) <= set(whole))):
        if len(names) not in (len(wanted), len(whole)):
            raise SetupError(f"X has {len(names)} columns, but the dataset has {len(wanted)}.")
        names = list(wanted if len(names) == len(wanted) else whole)
    by_name = defaultdict(list)
    for name, column in zip(names, columns, strict=True):
        by_name[name].append(column)
    return [by_name[name].pop(0) for name in wanted]
