"""Nearest neighbours with fixed tie rules: the lower row wins equal distances, the lower class equal votes.

scikit-learn promises no order among equal distances, and the authors' outputs depend on one.
"""

import numpy as np

from smilebench.learners.kernels.neighbors import search


def nearest_rows(queries: np.ndarray, references: np.ndarray, k: int) -> np.ndarray:
    """Indices (queries, k) of the nearest references, nearest first."""
    if queries.shape[1] != references.shape[1]:
        raise ValueError(f"Queries have {queries.shape[1]} columns and training rows {references.shape[1]}.")
    return search(queries, references, k)


def nearest_others(rows: np.ndarray, k: int) -> np.ndarray:
    """Each row's k nearest among the rest. Its duplicates count; the row itself does not."""
    nearest = nearest_rows(rows, rows, k + 1)
    itself = nearest == np.arange(len(rows))[:, None]
    itself[~itself.any(axis=1), -1] = True  # crowded out by its duplicates
    return nearest[~itself].reshape(len(rows), k)


def tally(codes: np.ndarray, n_classes: int) -> np.ndarray:
    """Each class's votes (queries, n_classes), from the neighbours' class codes (queries, k)."""
    places = codes + n_classes * np.arange(len(codes))[:, None]
    return np.bincount(places.ravel(), minlength=len(codes) * n_classes).reshape(len(codes), n_classes)


def vote(codes: np.ndarray) -> np.ndarray:
    """The commonest class code in each row of (queries, k). Its memory does not grow with the number of classes."""
    if (n_classes := codes.max(initial=0) + 1) <= 4 * codes.shape[1]:
        return tally(codes, n_classes).argmax(axis=1)
    ordered, places = np.sort(codes, axis=1), np.arange(codes.shape[1])
    starts_run = np.diff(ordered, axis=1, prepend=-1) != 0
    earlier_equals = places - np.maximum.accumulate(places * starts_run, axis=1)
    return ordered[np.arange(len(codes)), earlier_equals.argmax(axis=1)]


def prototype_margins(rows: np.ndarray, prototypes: np.ndarray, prototype_codes: np.ndarray) -> np.ndarray:
    """How much nearer each class's nearest prototype is than any other class's, in squared distance.

    The shape is that of a `decision_function`: (rows, classes), or the second class's column of two.
    """
    squares = np.empty((len(rows), prototype_codes.max() + 1))
    for code in range(squares.shape[1]):
        own = prototypes[prototype_codes == code]
        squares[:, code] = np.square(rows - own[nearest_rows(rows, own, 1)[:, 0]]).sum(axis=1)
    nearest, runner_up = np.hsplit(np.partition(squares, 1, axis=1)[:, :2], 2)
    margins = np.where(squares == nearest, runner_up, nearest) - squares
    return margins[:, 1] if margins.shape[1] == 2 else margins
