"""A hash by which two files of the same rows are known, however each of them was written."""

from collections.abc import Collection

import numpy as np

from smilebench._files import digest


def fingerprint(features: np.ndarray, labels: np.ndarray, text_columns: Collection[int]) -> str:
    """Equal for the same rows in any order of rows and columns, under any names, and in any units.

    Each value becomes a whole number that none of these change, and each row the sum of its numbers.
    """
    sums = np.zeros(len(labels), np.int64)
    for index, column in enumerate(features.T):
        _, rank = np.unique(column, return_inverse=True)
        if index in text_columns:  # categories have no order, so a value counts how often its class has it
            _, pair, counts = np.unique(rank * len(labels) + labels, return_inverse=True, return_counts=True)
            sums += counts[pair] ** 2
        else:
            sums += rank**2
    by_class = np.split(sums[np.lexsort((sums, labels))], np.cumsum(np.bincount(labels))[:-1])
    return digest([features.shape, sorted(each.tolist() for each in by_class if len(each))])
