"""Integer codes for a column of categories: a text feature or the label."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from smilebench.datasets._user._cells import GAP_WORDS, Cells, Habits
from smilebench.datasets._user._report import Report, listed, quoted
from smilebench.datasets._user._table import text_of

_EXACT_INTEGERS = 2**53  # past this, two codes could round to the same float


class Categories(NamedTuple):
    codes: np.ndarray  # (rows,) indices into `names`; -1 is a gap
    names: list[str]
    numeric: bool


def categorize(cells: Cells, habits: Habits, report: Report) -> Categories:
    column = cells.column
    numbers = _numbers(cells, habits, report)
    keys: list[str] | list[float]
    if numbers is None:
        gaps = _text_gaps(cells, habits, report)
        keys = [text_of(value) for value in column.values]
    else:
        gaps = np.isnan(numbers)
        keys = numbers.tolist()
    ordered = sorted({key for key, gap in zip(keys, gaps, strict=True) if not gap})
    positions = {key: position for position, key in enumerate(ordered)}
    codes = np.array([-1 if gap else positions[key] for key, gap in zip(keys, gaps, strict=True)], dtype=int)
    names = [text_of(key) for key in ordered]
    _warn_of_twins(names, column.name, report)
    return Categories(codes[column.codes], names, numbers is not None)


def _numbers(cells: Cells, habits: Habits, report: Report) -> np.ndarray | None:
    """The values if all are plain numbers, so that 1 and 1.0 are one category and 2 sorts before 10."""
    if not cells.all_numbers or cells.units.any() or (np.abs(cells.readings) >= _EXACT_INTEGERS).any():
        return None
    if cells.column.categorical:  # asked for by name, so "None" is a value and no spelling is refused
        whole = [values for values in cells.readings.T if not np.isnan(values[~cells.gaps]).any()]
        return whole[0] if whole else None
    return habits.values(cells, report)


def _text_gaps(cells: Cells, habits: Habits, report: Report) -> np.ndarray:
    column = cells.column
    if column.categorical:
        return cells.gaps
    inferred = cells.where(habits.gap_words.__contains__)
    if inferred.any():
        report.warnings.append(
            f"In {column.first(inferred)} is read as a gap, as it is in the numeric columns. "
            "If it is a real value, list the column in `categorical`."
        )
    if (kept := cells.where(GAP_WORDS.__contains__) & ~inferred).any():
        report.warnings.append(
            f"In {column.first(kept)} is read as a real value. If it marks a gap, list it in `missing`."
        )
    if cells.numbers.any() and cells.words.any():
        rarer = min(cells.numbers, cells.words, key=column.count)
        report.warnings.append(f"A column that mixes numbers and words is read as text; see {column.first(rarer)}.")
    return cells.gaps | inferred


def _warn_of_twins(names: list[str], column: str, report: Report) -> None:
    spellings = defaultdict(list)
    for name in names:
        spellings[name.casefold().rstrip(".,;:!")].append(name)
    groups = [group for group in spellings.values() if len(group) > 1]
    if clashes := [" and ".join(map(quoted, group)) for group in groups]:
        punctuation = any(len({name.casefold() for name in group}) > 1 for group in groups)
        how = "case or closing punctuation" if punctuation else "case"
        report.warnings.append(
            f"Column {quoted(column)} has values that differ only in {how}, and they are kept apart: {listed(clashes)}."
        )
