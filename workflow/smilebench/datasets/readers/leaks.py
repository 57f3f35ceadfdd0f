"""What would give a higher score than new data: identifiers, the label in other words, and copies of rows."""

from collections.abc import Container
from dataclasses import replace

import numpy as np

from smilebench._errors import SetupError
from smilebench.datasets.copies import copied_test_rows, copy_groups
from smilebench.datasets.dataset import ColumnType, Dataset
from smilebench.datasets.readers.identifiers import Finding, examine, has_identifiers_name
from smilebench.datasets.readers.reading import DROP, KEEP, Reading, counted, flag, listed, quoted

_ROWS, _COLUMNS, _PROBES = 100_000, 64, 200  # the sample in which near-copies are looked for
_MOST_COPIES = 200
_ENOUGH_ROWS = 15  # beyond one for each value; with fewer, a column may match the label by chance
_ENOUGH_SUBJECTS = 10
_FEW_COPIES = 4  # one shuffle cannot tell so few from chance
_SLIPS = 0.02  # the share of rows in which a copy of the label may differ from it


def without_leaks(dataset: Dataset, kept: Container[str], reading: Reading) -> Dataset:
    """Leave out what is clearly a leak, refuse what may be one, and warn of what cannot be known.

    The columns that are `kept` are features, whatever they look like.
    """
    dataset = _without_identifiers(dataset, kept, reading)
    for kind, values in zip(dataset.types, dataset.features.T, strict=True):
        if kind.name not in kept:
            _refuse_label_in_disguise(kind, values, dataset)
    _refuse_one_hot_label(dataset, kept)
    if dataset.is_test is not None:
        _refuse_copied_test_side(dataset, dataset.is_test, reading)
    if dataset.groups is None and (share := _copied_share(dataset)):
        remedy = "`group` names their subjects" if dataset.is_test is None else "they are different cases"
        rows = "rows have near-copies" if dataset.is_test is None else "test rows have near-copies in training"
        reading.warnings.append(f"About {share:.0%} of the {rows}, so the scores may be too high unless {remedy}.")
    return dataset


def _without_identifiers(dataset: Dataset, kept: Container[str], reading: Reading) -> Dataset:
    used = []
    for index, (kind, values) in enumerate(zip(dataset.types, dataset.features.T, strict=True)):
        finding = Finding.FEATURE if kind.name in kept else _finding(kind, values, dataset.is_test)
        name = quoted(kind.name)
        if finding is Finding.IDENTIFIER:
            reading.decisions.append(f"Left out column {name}: it is an identifier. {KEEP} makes it a feature.")
            continue
        if finding is Finding.DOUBTFUL:
            fault = f"column {name} looks like an identifier, which can give the label away"
            raise SetupError(f"{fault}. If it is one, list it in {DROP}. If it is a feature, list it in {KEEP}.")
        if finding is Finding.SORTS_THE_ROWS and _come_in_runs(dataset.labels):
            order = f"The rows are in the order of {name} and of their classes"
            reading.warnings.append(f"{order}, so the scores are too high if that column only numbers them.")
        used.append(index)
    if len(used) == len(dataset.types):
        return dataset
    if not used:
        names = listed(map(quoted, dataset.columns))
        raise SetupError(f"no column is left besides the label and identifiers: {names}. {KEEP} makes one a feature.")
    types = tuple(dataset.types[index] for index in used)
    text_columns = tuple(index for index, kind in enumerate(types) if kind.categories)
    return replace(dataset, features=dataset.features.take(used, axis=1), types=types, text_columns=text_columns)


def _finding(kind: ColumnType, values: np.ndarray, is_test: np.ndarray | None) -> Finding:
    """The test rows' numbers may start again, so the training rows are also examined alone."""
    findings = [examine(kind, values)] + ([] if is_test is None else [examine(kind, values[~is_test])])
    return max(findings, key=lambda finding: finding.value)


def _come_in_runs(labels: np.ndarray) -> bool:
    """Whether the class changes from row to row less than half as often as in a random order."""
    by_chance = 1 - ((np.bincount(labels) / len(labels)) ** 2).sum()
    return bool(np.mean(np.diff(labels) != 0) < by_chance / 2)


def _refuse_label_in_disguise(kind: ColumnType, values: np.ndarray, dataset: Dataset) -> None:
    name, or_else = quoted(kind.name), f"If it is a true feature, list it in {KEEP}."
    if dataset.groups is None and has_identifiers_name(kind.name) and _are_subjects(values, dataset.labels):
        fault = f"column {name} seems to name subjects, whose rows share their class"
        raise SetupError(f"{fault}. Set {flag('group')} to it, or list it in {DROP}. {or_else}")
    if (slips := _slips_of_a_copy(values, dataset.labels, len(dataset.classes))) is not None:
        but = f", but for {counted(slips, 'row')}" if slips else ""
        fault = f"column {name} alone determines the label{but}"
        raise SetupError(f"{fault}. If it is a copy of the label, or made from it, list it in {DROP}. {or_else}")


def _are_subjects(values: np.ndarray, labels: np.ndarray) -> bool:
    present = ~np.isnan(values)
    values, labels = values[present], labels[present]
    repeats = _ENOUGH_SUBJECTS <= len(np.unique(values)) <= len(values) - _ENOUGH_ROWS
    return repeats and _foretells(_misses(values, labels), labels)


def _slips_of_a_copy(values: np.ndarray, labels: np.ndarray, n_classes: int) -> int | None:
    """In how many rows a recoded copy of the label differs from it. None if the column is no such copy."""
    most_values = min(3 * n_classes, max(n_classes, len(values) // 5))  # more could match the label by chance
    if len(np.unique(values[: 2 * most_values])) > most_values + 1:  # settles most columns at a glance
        return None
    present = ~np.isnan(values)
    sizes = np.unique(values[present], return_counts=True)[1]
    if len(sizes) > most_values or present.sum() < max(len(sizes) + _ENOUGH_ROWS, len(values) / 2):
        return None
    slips, most_slips = _misses(values[present], labels[present]), max(1, _SLIPS * len(values))
    # A finer scale that nearly gives the label is just a good feature. A slip may be a value of its own.
    has_a_value_for_each_class = np.sort(sizes)[:-n_classes].sum() <= most_slips
    is_copy = slips == 0 or (slips <= most_slips and has_a_value_for_each_class)
    return slips if is_copy and _foretells(slips, labels[present]) else None


def _misses(values: np.ndarray, labels: np.ndarray) -> int:
    """How many rows are not of the commonest class among the rows of their value."""
    pairs, sizes = np.unique(values + 1j * labels, return_counts=True)  # complex numbers sort as pairs
    starts = np.unique(pairs.real, return_index=True)[1]
    return len(values) - int(np.maximum.reduceat(sizes, starts).sum())


def _foretells(misses: int, labels: np.ndarray) -> bool:
    """Whether so few misses are a twentieth of those of always naming the largest class, or less."""
    of_largest_class = len(labels) - np.bincount(labels).max()
    return bool(of_largest_class and 20 * misses <= of_largest_class)


def _refuse_one_hot_label(dataset: Dataset, kept: Container[str]) -> None:
    """A column that marks one class may be a true feature, as milk is of mammals. One for each class is not."""
    labels, sizes = dataset.labels, np.bincount(dataset.labels)
    marking: dict[int, str] = {}
    for name, values in zip(dataset.columns, dataset.features.T, strict=True):
        if values[0] in (0, 1) and name not in kept:
            marked = labels[values != 0]
            if len(marked) and not np.ptp(marked) and len(marked) == sizes[marked[0]] and np.isin(values, (0, 1)).all():
                marking[marked[0]] = name
    if len(marking) >= max(2, len(sizes) - 1) and len(labels) >= len(sizes) + _ENOUGH_ROWS:
        fault = f"the columns {listed(map(quoted, marking.values()))} are the label, one-hot coded"
        raise SetupError(f"{fault}. List them in {DROP}. If they are true features, list them in {KEEP}.")


def _refuse_copied_test_side(dataset: Dataset, is_test: np.ndarray, reading: Reading) -> None:
    n_test, n_copies = int(is_test.sum()), copied_test_rows(dataset, is_test)
    # Among columns of few values chance explains any one copy, but not the whole table in its order.
    if n_test > _ENOUGH_ROWS and 2 * n_test == len(is_test):
        is_same = all(np.array_equal(each[is_test], each[~is_test], equal_nan=True) for each in dataset.features.T)
        n_copies = n_test if is_same else n_copies
    if n_copies > max(n_test / 2, _FEW_COPIES):
        raise SetupError(
            f"{n_copies:,} of the {n_test:,} test rows are copies of training rows, far more than chance explains, so "
            f"a method would score by remembering them. Take them out of one side, or unset {flag(reading.splits[0])}."
        )


def _copied_share(dataset: Dataset) -> float:
    """The share of rows with near-copies, or 0 if columns of few values, or few independent columns, explain it."""
    random = np.random.default_rng(0)
    rows = random.permutation(_without_exact_copies(dataset))[:_ROWS]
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


def _without_exact_copies(dataset: Dataset) -> np.ndarray:
    """The rows to look at. Exact copies can be known, so they are left to the splits, unless those are given."""
    codes = copy_groups(dataset) if dataset.is_test is None else None
    return np.arange(len(dataset.labels)) if codes is None else np.unique(codes, return_index=True)[1]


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
