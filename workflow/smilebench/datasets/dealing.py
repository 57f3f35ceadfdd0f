"""Deal a dataset's units to the two sides of a split, and to folds. A unit is rows that must stay together."""

import warnings
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from sklearn.model_selection import KFold, StratifiedKFold, train_test_split

from smilebench._errors import SetupError
from smilebench.config.protocol import Protocol
from smilebench.datasets.copies import copy_groups
from smilebench.datasets.dataset import MOST_CLASSES, Dataset

_SMALL_CLASS = 5  # rows; from here on, a stratified 60/40 split leaves two to test
_SPARE_GROUPS, _MOST_BRANCHES = 500, 1000  # bound the search for an exchange; seconds would depend on the machine


@dataclass(frozen=True)
class Units:
    """A dataset's classes if they are to be unseen; else its groups or its rows, joined where they hold copies."""

    of_row: np.ndarray  # (rows,) each row's unit, from 0
    labels: np.ndarray  # (units,) each unit's commonest class
    are_rows: bool = False
    n_copies: int = 0  # the rows that repeat an earlier one, if these made units larger

    @classmethod
    def of(cls, dataset: Dataset, protocol: Protocol) -> "Units":
        groups = dataset.groups if protocol.predicts else dataset.labels
        plain = np.arange(len(dataset.labels)) if groups is None else np.unique(groups, return_inverse=True)[1]
        is_test = dataset.is_test
        if is_test is not None and (shared := len(np.intersect1d(plain[is_test], plain[~is_test]))):
            raise SetupError(f"The given split has {shared} of the groups on both sides. Mend it, or remove `group`.")
        copies = copy_groups(dataset) if protocol.group_copies and protocol.predicts else None
        if copies is not None:
            copies = copies if is_test is None else 2 * copies + is_test  # a given split stays as it is
            joined = _joined(plain, copies)
            if joined.max() < plain.max():
                return cls(joined, _commonest(dataset.labels, joined), n_copies=len(copies) - len(np.unique(copies)))
        return cls(plain, _commonest(dataset.labels, plain), are_rows=groups is None)


def _joined(units: np.ndarray, copies: np.ndarray) -> np.ndarray:
    """Each row's unit, once all that share a copy are one."""
    holds = sparse.csr_array((np.ones(len(units)), (units, copies)))
    n_units = holds.shape[0]
    graph = sparse.block_array([[sparse.csr_array((n_units, n_units)), holds], [holds.T, None]])
    return np.unique(connected_components(graph, directed=False)[1][units], return_inverse=True)[1]


def _commonest(labels: np.ndarray, units: np.ndarray) -> np.ndarray:
    pairs, counts = np.unique(np.column_stack([units, labels]), axis=0, return_counts=True)
    commonest_first = pairs[np.lexsort((-counts, pairs[:, 0]))]
    return commonest_first[np.unique(commonest_first[:, 0], return_index=True)[1], 1]


def divide(labels: np.ndarray, protocol: Protocol, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """The places among `labels` that train and those that test, each in a random order."""
    fraction, places = protocol.train_fraction, np.arange(len(labels))
    size = round(fraction * len(labels))
    if not 2 <= size < len(labels):
        raise SetupError(
            f"train_fraction {fraction} of {len(labels)} rows or groups leaves too few to train or test on."
        )
    if protocol.stratify and not _has_room_for_each_class(labels, fraction):
        random = np.random.RandomState(seed)
        order = random.permutation(len(labels))
        train = order[stratified_sample(labels[order], size, seed)]
        return train, order[~np.isin(order, train)]
    classes = labels if protocol.stratify else None
    train, test = train_test_split(places, train_size=size, stratify=classes, random_state=seed)
    return train, test


def are_duplicates(labels: np.ndarray) -> bool:
    """Whether the classes are very many and very small. To stratify those would part every row from its partners."""
    sizes = np.unique(labels, return_counts=True)[1]
    return len(sizes) > MOST_CLASSES and bool(np.median(sizes) < _SMALL_CLASS)


def _has_room_for_each_class(labels: np.ndarray, fraction: float) -> bool:
    """On both sides, as scikit-learn's stratified split demands."""
    counts, size = np.unique(labels, return_counts=True)[1], round(fraction * len(labels))
    return counts.min() > 1 and min(size, len(labels) - size) >= len(counts)


def stratified_sample(labels: np.ndarray, size: int, seed: int) -> np.ndarray:
    """`size` places among `labels`, ascending. A larger sample of the same seed holds a smaller one.

    Each class's rows are spread over [0, 1) in random order, so that even the rarest has one at 0.
    """
    random, position = np.random.RandomState(seed), np.empty(len(labels))
    counts = np.unique(labels, return_counts=True)[1]
    position[np.argsort(labels, kind="stable")] = np.concatenate([random.permutation(n) / n for n in counts])
    return np.sort(np.argsort(position, kind="stable")[:size])


def training_units(units: Units, labels: np.ndarray, protocol: Protocol, seed: int) -> np.ndarray:
    """Those that train in a random split: its share of the rows if copies made the units, and else of the units."""
    if units.n_copies:
        return _by_share_of_rows(units, protocol, seed)
    by_class = protocol.stratify and _has_room_for_each_class(units.labels, protocol.train_fraction)
    drawn = divide(units.labels, replace(protocol, stratify=by_class), seed)[0]
    if not protocol.stratify:
        return drawn
    # The units were drawn by their commonest class, and are exchanged if a side still lacks a class.
    holds = (sparse.csr_array((np.ones(len(labels)), (labels, units.of_row))) > 0).astype(int)  # classes x units
    holds = holds[np.flatnonzero(holds.sum(axis=1) > 1)]  # a class of one unit cannot be on both sides
    in_training = np.isin(np.arange(len(units.labels)), drawn)
    lacking = (holds @ in_training == 0) | (holds @ ~in_training == 0)
    return np.flatnonzero(_exchanged(in_training, holds, lacking, seed)) if lacking.any() else drawn


def _by_share_of_rows(units: Units, protocol: Protocol, seed: int) -> np.ndarray:
    """The rows are divided as if they were free, and each unit goes where its first row went.

    Then units change sides, the largest first, wherever that brings their class nearer to its share.
    """
    sizes, n_rows = np.bincount(units.of_row), len(units.of_row)
    if sizes.max() > n_rows * max(protocol.train_fraction, 1 - protocol.train_fraction):
        raise SetupError(
            f"Copies tie {sizes.max():,} of its {n_rows:,} rows together, which is more than a side of a split holds. "
            "Remove the copies or, if equal rows are different cases, set group_copies: false."
        )
    strata = units.labels if protocol.stratify else np.zeros_like(units.labels)
    row_strata = strata[units.of_row]
    free = np.isin(np.arange(n_rows), divide(row_strata, protocol, seed)[0])
    in_training = free[np.unique(units.of_row, return_index=True)[1]]
    totals, wanted = np.bincount(row_strata), np.bincount(row_strata, free)
    held = np.bincount(strata, sizes * in_training)

    def misfit(stratum: int, n_training: float) -> tuple[bool, float]:
        return n_training in (0, totals[stratum]), abs(n_training - wanted[stratum])

    for unit in np.lexsort((np.random.RandomState(seed).rand(len(sizes)), -sizes)):
        stratum = strata[unit]
        after = held[stratum] + (-sizes[unit] if in_training[unit] else sizes[unit])
        if misfit(stratum, after) < misfit(stratum, held[stratum]):
            held[stratum], in_training[unit] = after, not in_training[unit]
    return np.flatnonzero(in_training)


def _exchanged(in_training: np.ndarray, holds: sparse.csr_array, lacking: np.ndarray, seed: int) -> np.ndarray:
    """The nearest choice of as many groups that has the most classes on both sides, by an integer program.

    Its variables say for each group whether it trains, and for each class whether it is excused.
    """
    from scipy.optimize import Bounds, LinearConstraint, milp

    n_classes, n_groups = holds.shape
    move_costs = np.random.RandomState(seed).uniform(1, 2, n_groups)  # random, so that no group is favoured
    costs = np.concatenate([np.where(in_training, -move_costs, move_costs), np.full(n_classes, move_costs.sum())])
    movable = (lacking @ holds > 0) | (move_costs.argsort().argsort() < _SPARE_GROUPS)
    bounds = Bounds(
        np.r_[in_training & ~movable, np.zeros(n_classes)], np.r_[in_training | movable, np.ones(n_classes)]
    )
    excused, size = sparse.eye_array(n_classes), in_training.sum()
    constraints = [
        LinearConstraint(np.arange(len(costs)) < n_groups, size, size),
        LinearConstraint(sparse.hstack([holds, excused]), lb=1),
        LinearConstraint(sparse.hstack([holds, -excused]), ub=holds.sum(axis=1) - 1),
    ]
    best = milp(costs, integrality=1, bounds=bounds, constraints=constraints, options={"node_limit": _MOST_BRANCHES})
    return in_training if best.x is None else best.x[:n_groups] > 0.5


def outer_folds(labels: np.ndarray, protocol: Protocol, seed: int) -> np.ndarray:
    """The split that tests each unit. Units are dealt in turn, class after class if they are to be stratified."""
    if len(labels) < max(protocol.n_splits, 4):  # each of two folds needs two units to tune on
        raise SetupError(f"{len(labels)} rows or groups are too few for the {protocol.n_splits} folds of n_splits.")
    order = np.random.RandomState(seed).permutation(len(labels))
    if protocol.stratify:
        order = order[np.argsort(labels[order], kind="stable")]
    return np.argsort(order) % protocol.n_splits


def tuning_folds(labels: np.ndarray, count: int, seed: int) -> np.ndarray:
    """Each training unit's fold, stratified unless every class has fewer units than there are folds."""
    kind = StratifiedKFold if np.bincount(labels).max() >= count and not are_duplicates(labels) else KFold
    folds = np.empty(len(labels), dtype=np.int64)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The least populated class")  # it is absent from some folds, harmlessly
        for fold, (_, held) in enumerate(kind(count, shuffle=True, random_state=seed).split(labels, labels)):
            folds[held] = fold
    return folds
