"""Rows that are equal in every feature, and whether chance explains them.

With a few columns of few values, different cases are often equal. Shuffling each column within its class keeps such
repeats, and breaks up true copies.
"""

from collections.abc import Callable, Iterable, Iterator

import numpy as np

from smilebench.datasets.dataset import Dataset

_TIMES_CHANCE = 3  # how many times more repeats than after shuffling are copies


def copy_groups(dataset: Dataset) -> np.ndarray | None:
    """A code for each row, which equal rows share. None if no row repeats, or if chance explains the repeats."""
    return _beyond_chance(dataset, lambda codes: len(codes) - len(np.unique(codes)))


def copied_test_rows(dataset: Dataset, is_test: np.ndarray) -> int:
    """How many test rows equal a training row. 0 if chance explains them."""

    def count(codes: np.ndarray) -> int:
        return int(np.isin(codes[is_test], codes[~is_test]).sum())

    codes = _beyond_chance(dataset, count)
    return 0 if codes is None else count(codes)


def _beyond_chance(dataset: Dataset, count: Callable[[np.ndarray], int]) -> np.ndarray | None:
    """The rows' codes, if shuffling makes their `count` of repeats fall to under a third."""
    n_rows = len(dataset.labels)
    codes = _row_codes(dataset.features.T, n_rows)
    found = count(codes)
    if found and _TIMES_CHANCE * count(_row_codes(_shuffled_columns(dataset), n_rows)) < found:
        return codes
    return None


def _row_codes(columns: Iterable[np.ndarray], n_rows: int) -> np.ndarray:
    """Codes from 0, in the order of the rows' first appearance. Two missing values count as equal."""
    codes = np.zeros(n_rows, dtype=np.int64)
    tied = np.arange(n_rows)  # the rows that no column so far has told from all others
    for column in columns:
        values = np.unique(column[tied], return_inverse=True)[1]
        pairs = codes[tied] * n_rows + values
        _, first, same, sizes = np.unique(pairs, return_index=True, return_inverse=True, return_counts=True)
        codes[tied] = tied[first][same]  # a row is known by the first that equals it
        tied = tied[sizes[same] > 1]
        if not len(tied):
            break
    return np.unique(codes, return_inverse=True)[1]


def _shuffled_columns(dataset: Dataset) -> Iterator[np.ndarray]:
    random = np.random.RandomState(0)  # whether rows are copies is a fact of the data, whatever the run's seed
    by_class = np.argsort(dataset.labels, kind="stable")
    for column in dataset.features.T:
        shuffled = np.empty_like(column)
        shuffled[by_class] = column[np.lexsort((random.random_sample(len(column)), dataset.labels))]
        yield shuffled
