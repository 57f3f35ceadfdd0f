"""Integer codes for a column of categories: a text feature, the groups or the classes."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from smilebench._errors import SetupError
from smilebench.datasets.readers import limits
from smilebench.datasets.readers.cells import MISSING_WORDS, Cells, Habits
from smilebench.datasets.readers.reading import CATEGORICAL, Reading, counted, listed, quoted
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
    limits.check(len(counts), limits.MAX_CLASSES, f"classes in column {name}", advice)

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
