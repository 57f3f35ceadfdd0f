"""The second stage: splits and folds. They and all seeds come from (seed, split, purpose), and from nothing else."""

import warnings
from dataclasses import dataclass, replace
from enum import IntEnum
from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn.model_selection import KFold, StratifiedKFold, train_test_split

from smilebench._errors import SetupError
from smilebench._files import replacing, stored_arrays
from smilebench.config.protocol import Protocol
from smilebench.datasets.dataset import Dataset
from smilebench.datasets.preprocess import Preprocessor

_PARTS = ("train", "test", "folds")
_ROWS_COMPARED = 2000
_SPARE_GROUPS, _MOST_BRANCHES = 500, 1000  # bound the search for an exchange; seconds would depend on the machine


class Purpose(IntEnum):
    SPLIT = 0
    FOLDS = 1
    FIT = 2
    FOLD_FIT = 3
    EXPERIMENT = 4
    SAMPLE = 5
    ORDER = 6
    LABEL_NOISE = 7
    TRAINING_NOISE = 8
    TEST_NOISE = 9
    CLUSTERS = 10


def derive_seed(seed: int, split: int, purpose: Purpose, *more: int) -> int:
    """Below 2³¹, so that any library or language accepts it."""
    return int(np.random.SeedSequence(seed, spawn_key=(split, purpose, *more)).generate_state(1)[0] >> 1)


@dataclass(frozen=True)
class Split:
    number: int
    train: np.ndarray  # row numbers, from 0, in a random order
    test: np.ndarray
    folds: np.ndarray  # each training row's fold


@dataclass(frozen=True)
class Task:
    """All that a method may see of a split."""

    X_train: np.ndarray
    y_train: np.ndarray
    folds: np.ndarray
    X_test: np.ndarray
    seed: int
    split: int
    is_wide: bool = False  # of the whole dataset, so that every split has the same candidates

    def seed_for(self, purpose: Purpose, *more: int) -> int:
        return derive_seed(self.seed, self.split, purpose, *more)


def make_split(dataset: Dataset, protocol: Protocol, number: int) -> Split:
    """What is dealt is units: the classes or the groups where the protocol has any, and else the rows."""
    if not protocol.predicts:
        dataset, protocol = replace(dataset, groups=dataset.labels), replace(protocol, stratify=False)
    units, unit_labels = _units(dataset)
    seed = derive_seed(protocol.seed, number, Purpose.SPLIT)
    is_test = dataset.is_test
    if is_test is None and protocol.splitting == "folds":
        is_test = _outer_folds(unit_labels, protocol)[units] == number
    if is_test is None and dataset.groups is None:
        train, test = _divide(unit_labels, protocol, seed)
        train_units = train
    elif is_test is None:
        train_units = _training_groups(units, unit_labels, dataset.labels, protocol, seed)
        train, test = _shuffled_sides(~np.isin(units, train_units), protocol, number)
    else:
        train, test = _shuffled_sides(is_test, protocol, number)
        train_units = np.unique(units[train])
        if shared := len(np.intersect1d(train_units, units[test])):
            raise SetupError(f"The given split has {shared} of the groups on both sides. Mend it, or remove `group`.")
    if len(train_units) < 2:
        raise SetupError("The given split leaves too few rows or groups to train on.")
    fold_of_unit = np.full(len(unit_labels), -1)
    seed = derive_seed(protocol.seed, number, Purpose.FOLDS)
    most_folds = len(train_units) if protocol.predicts else max(2, len(train_units) // 2)  # retrieval needs two classes
    fold_of_unit[train_units] = _deal_folds(unit_labels[train_units], min(protocol.cv_folds, most_folds), seed)
    return Split(number, train, test, fold_of_unit[units[train]])


def make_task(dataset: Dataset, protocol: Protocol, split: Split) -> Task:
    """The split's rows as a method gets them."""
    task, preprocessor = training_task(dataset, protocol, split)
    test_rows = with_noise_columns(dataset.features[split.test], protocol, split.number)
    return replace(task, X_test=preprocessor.transform(test_rows))


def training_task(dataset: Dataset, protocol: Protocol, split: Split) -> tuple[Task, Preprocessor]:
    """The split's task as yet without test rows, and the preprocessor that was fitted for it."""
    preprocessor = Preprocessor(protocol.preprocessing, dataset.text_columns)
    rows, labels = noisy_training(dataset.features[split.train], dataset.labels[split.train], protocol, split.number)
    X_train = preprocessor.fit_transform(rows)
    task = Task(X_train, labels, split.folds, X_train[:0], protocol.seed, split.number, dataset.is_wide)
    return task, preprocessor


def noisy_training(X: np.ndarray, y: np.ndarray, protocol: Protocol, number: int) -> tuple[np.ndarray, np.ndarray]:
    """A split's raw training rows and their labels, with the protocol's noise.

    The draws do not depend on the share, so a row that is flipped at one share has the same class at any larger.
    """
    classes, codes = np.unique(y, return_inverse=True)
    if protocol.label_noise and len(classes) > 1:
        random = np.random.RandomState(derive_seed(protocol.seed, number, Purpose.LABEL_NOISE))
        is_flipped = random.permutation(len(y)) < round(protocol.label_noise * len(y))
        others = (codes + random.randint(1, len(classes), len(y))) % len(classes)
        y = np.where(is_flipped, classes[others], y)
    return with_noise_columns(X, protocol, number, Purpose.TRAINING_NOISE), y


def with_noise_columns(X: np.ndarray, protocol: Protocol, number: int, use: Purpose = Purpose.TEST_NOISE) -> np.ndarray:
    """Raw rows, and then the protocol's noise. It is drawn column by column, so more columns leave the first alike."""
    random = np.random.RandomState(derive_seed(protocol.seed, number, use))
    noise = random.standard_normal((protocol.noise_features, len(X))).T
    return np.hstack([X, noise]) if protocol.noise_features else X


def _units(dataset: Dataset) -> tuple[np.ndarray, np.ndarray]:
    """Each row's unit, and each unit's commonest class."""
    if dataset.groups is None:
        return np.arange(len(dataset.labels)), dataset.labels
    units = np.unique(dataset.groups, return_inverse=True)[1]
    pairs, counts = np.unique(np.column_stack([units, dataset.labels]), axis=0, return_counts=True)
    commonest_first = pairs[np.lexsort((-counts, pairs[:, 0]))]
    return units, commonest_first[np.unique(commonest_first[:, 0], return_index=True)[1], 1]


def _divide(labels: np.ndarray, protocol: Protocol, seed: int) -> list[np.ndarray]:
    fraction, units = protocol.train_fraction, np.arange(len(labels))
    size = round(fraction * len(units))
    if not 2 <= size < len(units):
        raise SetupError(
            f"train_fraction {fraction} of {len(units)} rows or groups leaves too few to train or test on."
        )
    try:
        classes = labels if protocol.stratify else None
        return train_test_split(units, train_size=size, stratify=classes, random_state=seed)
    except ValueError as error:
        raise SetupError(f"The rows cannot be split with stratify: true. {error}") from error


def _outer_folds(labels: np.ndarray, protocol: Protocol) -> np.ndarray:
    """The split that tests each unit. Units are dealt in turn, class after class if they are to be stratified."""
    if len(labels) < max(protocol.n_splits, 4):  # each of two folds needs two units to tune on
        raise SetupError(f"{len(labels)} rows or groups are too few for the {protocol.n_splits} folds of n_splits.")
    order = np.random.RandomState(derive_seed(protocol.seed, 0, Purpose.SPLIT)).permutation(len(labels))
    if protocol.stratify:
        order = order[np.argsort(labels[order], kind="stable")]
    return np.argsort(order) % protocol.n_splits


def _shuffled_sides(is_test: np.ndarray, protocol: Protocol, number: int) -> tuple[np.ndarray, np.ndarray]:
    """The earliest of equally near rows wins, so in the order of a sorted file its first class would win every tie."""
    rows = np.random.RandomState(derive_seed(protocol.seed, number, Purpose.ORDER)).permutation(len(is_test))
    return rows[~is_test[rows]], rows[is_test[rows]]


def _training_groups(
    groups: np.ndarray, group_labels: np.ndarray, labels: np.ndarray, protocol: Protocol, seed: int
) -> np.ndarray:
    """With `stratify`, groups are drawn by their commonest class, then exchanged if a side still lacks a class."""
    try:
        drawn = _divide(group_labels, protocol, seed)[0]
    except SetupError:  # too few groups of some class to draw by class
        drawn = _divide(group_labels, replace(protocol, stratify=False), seed)[0]
    if not protocol.stratify:
        return drawn
    holds = (sparse.csr_array((np.ones(len(labels)), (labels, groups))) > 0).astype(int)  # classes x groups
    holds = holds[np.flatnonzero(holds.sum(axis=1) > 1)]  # a class of one group cannot be on both sides
    in_training = np.isin(np.arange(len(group_labels)), drawn)
    lacking = (holds @ in_training == 0) | (holds @ ~in_training == 0)
    return np.flatnonzero(_exchanged(in_training, holds, lacking, seed)) if lacking.any() else drawn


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


def _deal_folds(labels: np.ndarray, count: int, seed: int) -> np.ndarray:
    kind = StratifiedKFold if np.bincount(labels).max() >= count else KFold
    folds = np.empty(len(labels), dtype=np.int64)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The least populated class")  # it is absent from some folds, harmlessly
        for fold, (_, held) in enumerate(kind(count, shuffle=True, random_state=seed).split(labels, labels)):
            folds[held] = fold
    return folds


@dataclass(frozen=True)
class Splits:
    each: list[Split]
    warnings: list[str]

    def save(self, path: Path) -> None:
        arrays = {f"{part}_{split.number}": getattr(split, part) for split in self.each for part in _PARTS}
        with replacing(path) as temporary:
            np.savez(temporary, count=len(self.each), warnings=np.array(self.warnings, dtype=str), **arrays)

    @classmethod
    def load(cls, path: Path) -> "Splits":
        with stored_arrays(path) as stored:
            each = [Split(n, *(stored[f"{part}_{n}"] for part in _PARTS)) for n in range(stored["count"])]
            return cls(each, stored["warnings"].tolist())


def split(dataset: Dataset, protocol: Protocol) -> Splits:
    if not protocol.predicts:
        _require_separable_classes(dataset, protocol)
    each = [make_split(dataset, protocol, number) for number in range(protocol.n_splits)]
    if not protocol.predicts and any(np.bincount(dataset.labels[split.test]).max() < 2 for split in each):
        raise SetupError("A split has no two test rows of one class, so there is nothing to retrieve.")
    return Splits(each, [*_one_sided_classes(dataset, protocol, each), *_lost_to_unit_norm(dataset, protocol, each[0])])


def _require_separable_classes(dataset: Dataset, protocol: Protocol) -> None:
    labels, is_test, n_classes = dataset.labels, dataset.is_test, len(dataset.classes)
    n_train = round(protocol.train_fraction * n_classes) if is_test is None else len(set(labels[~is_test]))
    if is_test is not None and (shared := len(np.intersect1d(labels[is_test], labels[~is_test]))):
        raise SetupError(f"splitting is classes, but the given split has {shared} of the classes on both sides.")
    if min(n_train, n_classes - n_train) < 2:
        raise SetupError(
            f"splitting: classes needs two classes on each side, but {n_train} of {n_classes} would train."
        )
    if dataset.groups is not None and len(set(zip(dataset.groups, labels, strict=True))) > len(set(dataset.groups)):
        raise SetupError("A group holds several classes, so splitting: classes would part it. Remove `group`.")


def _one_sided_classes(dataset: Dataset, protocol: Protocol, each: list[Split]) -> list[str]:
    if not (protocol.stratify and protocol.predicts) or dataset.groups is None or dataset.is_test is not None:
        return []
    lone = [np.setxor1d(dataset.labels[split.train], dataset.labels[split.test]) for split in each]
    names = [repr(dataset.classes[code]) for code in np.unique(np.concatenate(lone))]
    if not names:
        return []
    shown = ", ".join(names[:12]) + (", ..." if len(names) > 12 else "")
    where = "In these folds" if protocol.splitting == "folds" else "At this train_fraction"
    return [f"{where} the groups do not let `stratify` put these classes on both sides: {shown}."]


def _lost_to_unit_norm(dataset: Dataset, protocol: Protocol, first: Split) -> list[str]:
    steps = protocol.preprocessing
    if "unit_norm" not in steps:
        return []
    rows = with_noise_columns(dataset.features[first.train], protocol, first.number, Purpose.TRAINING_NOISE)
    before = Preprocessor(steps[: steps.index("unit_norm")], dataset.text_columns).fit_transform(rows)[:_ROWS_COMPARED]
    after = Preprocessor(["unit_norm"]).fit_transform(before)
    n_before, n_after = len(np.unique(before, axis=0)), len(np.unique(after.round(12), axis=0))
    advice = "It discards each row's length; `preprocessing: [standardize, unit_scale]` keeps it."
    if n_after < 0.9 * n_before:
        return [f"unit_norm merges {n_before:,} distinct training rows into {n_after:,}. {advice}"]
    if before.shape[1] == 2:
        return [f"unit_norm leaves only an angle of two features. {advice}"]
    return []
