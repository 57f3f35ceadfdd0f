"""The classes."""

import numpy as np

from smilebench._errors import SetupError
from smilebench.datasets._user import _limits
from smilebench.datasets._user._categories import Categories, categorize
from smilebench.datasets._user._cells import Cells, Habits
from smilebench.datasets._user._report import Report, counted, listed, located, quoted

_SMALL_CLASS = 10  # the default number of folds
_MANY_CLASSES = 20


def read_labels(cells: Cells, habits: Habits, report: Report) -> Categories:
    column = cells.column
    name = quoted(column.name)
    cells.refuse_errors()
    labels = categorize(cells, habits, report)
    if len(labels.names) < 2:
        found = f"only the class {quoted(labels.names[0])}" if labels.names else "no values"
        raise SetupError(f"the label column {name} has {found}. Two or more classes are needed.")

    unlabelled = column.lines[labels.codes < 0]
    counts = np.bincount(labels.codes[labels.codes >= 0])
    continuous = ""
    if _looks_continuous(labels, counts):
        continuous = (
            f"The label {name} looks continuous: it has {len(counts):,} different numbers in "
            f"{counts.sum():,} rows, and each counts as a class. Group them into ranges, or check `label`."
        )
        report.warnings.append(continuous)
    _limits.check(len(counts), _limits.MAX_CLASSES, f"classes in column {name}", continuous or "Check `label`.")

    sizes = [f"{quoted(title)} ({count:,})" for title, count in zip(labels.names, counts, strict=True)]
    report.notes.append(f"{counts.sum():,} rows in {len(counts):,} classes of {name}: {listed(sizes)}.")
    if len(unlabelled):
        report.notes.append(
            f"Left out {counted(len(unlabelled), 'row')} without a label: {located(column.unit, unlabelled)}."
        )
    if len(unlabelled) > len(column.lines) / 10:
        report.warnings.append(
            f"{len(unlabelled) / len(column.lines):.0%} of the rows have no label and are left out. "
            "If an empty label means a class, write that class in."
        )
    small = [size for size, count in zip(sizes, counts, strict=True) if count < _SMALL_CLASS]
    if small and not continuous:
        report.warnings.append(
            f"Very small classes, of under {_SMALL_CLASS} rows, may be absent from a split's training rows: "
            f"{listed(small)}."
        )
    return labels


def _looks_continuous(labels: Categories, counts: np.ndarray) -> bool:
    if not labels.numeric:
        return False
    fractions = any(not float(name).is_integer() for name in labels.names)
    many, thin = len(counts) > _MANY_CLASSES, bool(np.median(counts) < _SMALL_CLASS)
    return (many and thin) or (fractions and (many or (thin and len(counts) > 2)))
