"""Columns that name the rows rather than describe them. In a sorted table, such a column gives the label away."""

import re
from enum import Enum, auto

import numpy as np

from smilebench.datasets.dataset import ColumnType

_THING = "row|record|case|obs|observation|sample|specimen|subject|patient|participant|user|customer"
_SURE_NAME = re.compile(
    rf"(?i:^(#|idx|index|key|serial|level_0|row\W?names?|({_THING})(id)?)$|(^|[\W_])(uu|gu)?id$|^id[\W_])|[a-z]I[dD]$"
)
_LIKELY_NAME = re.compile(r"(?i)(^|[\W_])(index|idx|key|no|nr|number|row)\.?$")  # but so is a Reynolds number
_TIME_NAME = re.compile(r"(?i)(^|[\W_])(time|timestamp|date|datetime|epoch|created)($|[\W_])")
_ENOUGH_ROWS = 10  # in fewer, any column may happen to have no repeats
_NEARLY_ALL = 0.9
_LONGEST_CYCLE = 31  # the hours of a day and the days of a month count up and start again too


class Finding(Enum):
    """What a column's name and values show, from the weakest sign of an identifier to the strongest."""

    FEATURE = auto()
    SORTS_THE_ROWS = auto()  # as an identifier with wide gaps would, or a measurement by which the table was sorted
    DOUBTFUL = auto()
    IDENTIFIER = auto()


def has_identifiers_name(name: str) -> bool:
    """Whether a column is called `id`, `patient` or the like."""
    return bool(_SURE_NAME.search(name))


def examine(kind: ColumnType, column: np.ndarray) -> Finding:
    """Whether a column is an identifier. The labels have no say, so one that merely predicts well is a feature."""
    values = column[~np.isnan(column)]
    if len(values) < max(_ENOUGH_ROWS, len(column) / 2) or (values != np.round(values)).any():
        return Finding.FEATURE
    n_distinct = len(np.unique(values))
    is_unique = n_distinct >= _NEARLY_ALL * len(values)
    if kind.categories:
        return Finding.IDENTIFIER if is_unique else Finding.FEATURE
    if is_unique:
        return _of_unique_numbers(kind.name, values, n_distinct)
    if not _counts_rows(values):
        return Finding.FEATURE
    if has_identifiers_name(kind.name) or _LIKELY_NAME.search(kind.name):  # it starts again, as in joined files
        return Finding.IDENTIFIER
    return Finding.DOUBTFUL if n_distinct > max(_LONGEST_CYCLE, len(values) / 4) else Finding.FEATURE


def _of_unique_numbers(name: str, values: np.ndarray, n_distinct: int) -> Finding:
    if has_identifiers_name(name) or _counts_rows(values):
        return Finding.IDENTIFIER
    steps = np.diff(values)
    is_sorted = bool((steps > 0).all() or (steps < 0).all())
    # So many measurements within this span would be without a repeat less than once in a million.
    never_repeats = n_distinct == len(values) and len(values) ** 2 > 30 * (np.ptp(values) + 1)
    has_likely_name = bool(_LIKELY_NAME.search(name))
    if sum([is_sorted, bool(never_repeats), has_likely_name]) >= 2 or (is_sorted and _TIME_NAME.search(name)):
        return Finding.IDENTIFIER
    if never_repeats or has_likely_name:
        return Finding.DOUBTFUL
    return Finding.SORTS_THE_ROWS if is_sorted else Finding.FEATURE


def _counts_rows(values: np.ndarray) -> bool:
    steps = np.diff(values)
    return bool(max(np.mean(steps == 1), np.mean(steps == -1)) >= _NEARLY_ALL)
