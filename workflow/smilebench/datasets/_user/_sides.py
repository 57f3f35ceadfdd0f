"""What decides a row's side of a split: its group, a column of train and test, or a second file."""

from dataclasses import replace

import numpy as np

from smilebench._errors import SetupError
from smilebench.datasets._user._categories import categorize
from smilebench.datasets._user._cells import Cells, Habits
from smilebench.datasets._user._limits import check_shape
from smilebench.datasets._user._reading import Reading, listed, quoted
from smilebench.datasets._user._table import Column, Table, folded


def joined(train: Table, test: Table, reading: Reading) -> Table:
    """One table, so that both files are typed and coded alike. Columns are paired by name."""
    unpaired = list(test.columns)
    pairs: list[tuple[Column | None, Column | None]] = []
    for column in train.columns:
        namesakes = (index for index, other in enumerate(unpaired) if folded(other.name) == folded(column.name))
        index = min(namesakes, key=lambda index: unpaired[index].name != column.name, default=None)
        pairs.append((column, None if index is None else unpaired.pop(index)))
    pairs += [(None, column) for column in unpaired]
    check_shape(len(train.lines) + len(test.lines), len(pairs))

    columns, lone = [], []
    for ours, theirs in pairs:
        column = ours or theirs or Column("", [])
        needed = column.named or any((part != "").any() for part in column.parts)
        if not (ours and theirs) and needed and folded(column.name) not in map(folded, reading.drop):
            lone.append(f"{quoted(column.name)} (only in the {'training' if ours else 'test'} file)")
        first = ours.parts if ours else [np.full(len(train.lines), 0 if train.sparse else np.nan)]
        second = theirs.parts if theirs else [np.full(len(test.lines), 0 if test.sparse else np.nan)]
        columns.append(replace(column, parts=first + second))
    if lone and not (train.sparse and test.sparse):
        raise SetupError(f"`test` (--test) names a file with other columns: {listed(lone)}.")
    return replace(train, columns=columns, lines=np.concatenate([train.lines, test.lines]), test_start=len(train.lines))


def read_groups(cells: Cells, habits: Habits, reading: Reading) -> np.ndarray:
    cells.refuse_errors()
    codes, names, _ = categorize(cells, habits, reading)
    if cells.missing.any():
        raise SetupError(f"{cells.first(cells.missing)} is a missing value, but `group` (--group) needs every row's.")
    reading.notes.append(f"Column {quoted(cells.column.name)} puts the rows into {len(names):,} groups.")
    return codes


def read_is_test(cells: Cells) -> np.ndarray:
    is_test = cells.where(("test", "testing").__contains__)
    if (other := ~is_test & ~cells.where(("train", "training").__contains__)).any():
        raise SetupError(f"{cells.first(other)} is neither train nor test, as `split_column` (--split-column) needs.")
    return is_test[cells.codes]
