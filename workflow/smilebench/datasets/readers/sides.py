"""What decides a row's side of a split: its group, a column of train and test, or a second file."""

from collections import Counter
from dataclasses import replace

import numpy as np

from smilebench._errors import SetupError
from smilebench.datasets.readers.categories import Categories, categorize
from smilebench.datasets.readers.cells import Cells, Habits
from smilebench.datasets.readers.limits import check_shape
from smilebench.datasets.readers.reading import GROUP, SPLIT_COLUMN, TEST, Reading, listed, quoted
from smilebench.datasets.readers.table import Column, Table, folded


def joined(train: Table, test: Table, reading: Reading) -> Table:
    """One table, so that both files are typed and coded alike. Columns are paired by name."""
    ours, theirs = _by_name(train), _by_name(test)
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
        raise SetupError(f"{TEST} needs the same columns in both files: {listed(lone)}.")
    return replace(train, columns=columns, lines=np.concatenate([train.lines, test.lines]), test_start=len(train.lines))


def _by_name(table: Table) -> dict[tuple[str, int], Column]:
    """Keyed by the folded name and a rank, which keeps apart `x` and `X`, or two columns of one name."""
    keys, seen = {}, Counter[str]()
    for column in sorted(table.columns, key=lambda column: column.name):
        seen[folded(column.name)] += 1
        keys[column] = folded(column.name), seen[folded(column.name)]
    return {keys[column]: column for column in table.columns}


def read_groups(cells: Cells, habits: Habits, reading: Reading) -> np.ndarray:
    cells.refuse_errors()
    if cells.missing.any():
        raise SetupError(f"{cells.first(cells.missing)} is a missing value, but {GROUP} needs every row's group.")
    codes, names, _ = categorize(cells, habits, reading)
    reading.notes.append(f"Column {quoted(cells.column.name)} puts the rows into {len(names):,} groups.")
    return codes


def read_is_test(cells: Cells) -> np.ndarray:
    is_test = cells.where(("test", "testing").__contains__)
    if (other := ~is_test & ~cells.where(("train", "training").__contains__)).any():
        raise SetupError(f"{cells.first(other)} is neither train nor test, as {SPLIT_COLUMN} needs.")
    return is_test[cells.codes]


def check_split(is_test: np.ndarray, labels: Categories, reading: Reading) -> None:
    if is_test.all() or not is_test.any():
        raise SetupError(f"{TEST if reading.test else SPLIT_COLUMN} gives a side without labelled rows.")
    reading.notes.append(f"The split is given: {(~is_test).sum():,} training rows and {is_test.sum():,} test rows.")
    codes = labels.codes[labels.codes >= 0]
    if unseen := listed(quoted(labels.names[code]) for code in np.setdiff1d(codes[is_test], codes[~is_test])):
        reading.warnings.append(f"Some classes are only in the test rows, so no method can predict them: {unseen}.")
