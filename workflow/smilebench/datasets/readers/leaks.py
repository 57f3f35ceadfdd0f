"""Signs that a table will give a higher accuracy than new data would."""

import numpy as np

from smilebench.datasets.dataset import Dataset
from smilebench.datasets.readers.reading import quoted

_ROWS, _COLUMNS, _PROBES = 100_000, 64, 200  # the sample in which near-copies are looked for
_MOST_COPIES = 200


def leak_warnings(dataset: Dataset) -> list[str]:
    """Warnings of columns that are the label in other words, and of near-copies among rows without groups."""
    warnings = [
        f"Column {quoted(name)} alone determines the label. If it is a recoded copy, leave it out with `drop` (--drop)."
        for name, values in zip(dataset.columns, dataset.features.T, strict=True)
        if _determines(values, dataset.labels)
    ][:3]
    if dataset.groups is None and (share := _copied_share(dataset)):
        warnings.append(
            f"About {share:.0%} of the rows have near-copies, so test rows will have near-copies in training and the "
            "scores will be too high. If they come from one subject, name the column of subjects in `group` (--group)."
        )
    return warnings


def _determines(values: np.ndarray, labels: np.ndarray) -> bool:
    most = 3 * (int(labels.max()) + 1)  # more values could do it by chance
    if len(np.unique(values[: 2 * most])) > most + 1:  # settles most columns at a glance
        return False
    present = ~np.isnan(values)
    distinct = len(np.unique(values[present]))
    if distinct > most or present.sum() < max(distinct + 15, len(values) / 2) or not np.ptp(labels[present]):
        return False
    return len(np.unique(values[present] + 1j * labels[present])) == distinct  # pairs, as complex numbers


def _copied_share(dataset: Dataset) -> float:
    """The share of rows with near-copies, or 0 if columns of few values, or few independent columns, explain it."""
    random = np.random.default_rng(0)
    rows = random.permutation(len(dataset.labels))[:_ROWS]
    columns = random.permutation(dataset.features.shape[1])[:_COLUMNS]
    sample = np.ma.masked_invalid(dataset.features[np.ix_(rows, columns)], copy=False)
    points, labels = ((sample - sample.mean(axis=0)) / sample.std(axis=0)).filled(0), dataset.labels[rows]
    is_test = None if dataset.is_test is None else dataset.is_test[rows]
    share = _clumped_share(points, labels, is_test)
    if share < 0.2:
        return 0
    principal_axes = np.linalg.eigh(points.T @ points).eigenvectors
    for shuffled in (points @ principal_axes, points):  # the first keeps dependent columns dependent
        for label in np.unique(labels):  # shuffling each column keeps a class's values and breaks up the copies
            shuffled[labels == label] = random.permuted(shuffled[labels == label], axis=0)
        if share <= 3 * _clumped_share(shuffled, labels, is_test):
            return 0
    return share


def _clumped_share(points: np.ndarray, labels: np.ndarray, is_test: np.ndarray | None) -> float:
    """The share of rows whose few nearest neighbours are at most half as far away as the next one."""
    training = points if is_test is None else points[~is_test]
    lengths = (training**2).sum(axis=1)
    probes = np.arange(len(points)) if is_test is None else np.flatnonzero(is_test)
    clumped = []
    for row in probes[:_PROBES]:
        few = min(_MOST_COPIES, (labels == labels[row]).sum() // 3)  # a larger clump is just a class
        squares = np.sort(lengths - 2 * np.einsum("ij,j", training, points[row]) + points[row] @ points[row]) + 1e-9
        nearest = (squares[1:] if is_test is None else squares)[: few + 1]
        clumped.append((nearest[1:] > 4 * nearest[:-1]).any())
    return float(np.mean(clumped)) if len(clumped) >= 20 else 0
