"""The second stage: splits and folds. They and all seeds come from (seed, split, purpose), and from nothing else."""

import warnings
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path

import numpy as np
from sklearn.model_selection import KFold, StratifiedKFold, train_test_split

from smilebench._errors import SetupError
from smilebench._files import replacing, stored_arrays
from smilebench.config.model import Protocol
from smilebench.datasets.dataset import Dataset
from smilebench.datasets.preprocess import Preprocessor

_PARTS = ("train", "test", "folds")
_ROWS_COMPARED = 2000


class Purpose(IntEnum):
    SPLIT = 0
    FOLDS = 1
    FIT = 2
    FOLD_FIT = 3
    EXPERIMENT = 4
    SAMPLE = 5


def derive_seed(seed: int, split: int, purpose: Purpose, *more: int) -> int:
    """Below 2³¹, so that any library or language accepts it."""
    return int(np.random.SeedSequence(seed, spawn_key=(split, purpose, *more)).generate_state(1)[0] >> 1)


@dataclass(frozen=True)
class Split:
    number: int
    train: np.ndarray  # row numbers, from 0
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

    def seed_for(self, purpose: Purpose, *more: int) -> int:
        return derive_seed(self.seed, self.split, purpose, *more)


def make_split(dataset: Dataset, protocol: Protocol, number: int) -> Split:
    """What is dealt is units: the groups where there are any, and else the rows."""
    units, unit_labels = _units(dataset)
    if dataset.is_test is None:
        sides = _divide(unit_labels, protocol, derive_seed(protocol.seed, number, Purpose.SPLIT))
        train_units = sides[0]
        train, test = sides if dataset.groups is None else (np.flatnonzero(np.isin(units, side)) for side in sides)
    else:
        train, test = np.flatnonzero(~dataset.is_test), np.flatnonzero(dataset.is_test)
        train_units = np.unique(units[train])
        if shared := len(np.intersect1d(train_units, units[test])):
            raise SetupError(f"The given split has {shared} of the groups on both sides. Mend it, or remove `group`.")
    if len(train_units) < 2:
        raise SetupError("The given split leaves too few rows or groups to train on.")
    fold_of_unit = np.full(len(unit_labels), -1)
    seed = derive_seed(protocol.seed, number, Purpose.FOLDS)
    fold_of_unit[train_units] = _deal_folds(unit_labels[train_units], protocol.cv_folds, seed)
    return Split(number, train, test, fold_of_unit[units[train]])


def make_task(dataset: Dataset, protocol: Protocol, split: Split) -> Task:
    preprocessor = Preprocessor(protocol.preprocessing, dataset.text_columns)
    X_train = preprocessor.fit_transform(dataset.features[split.train])
    X_test = preprocessor.transform(dataset.features[split.test])
    return Task(X_train, dataset.labels[split.train], split.folds, X_test, protocol.seed, split.number)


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


def _deal_folds(labels: np.ndarray, count: int, seed: int) -> np.ndarray:
    count = min(count, len(labels))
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
    each = [make_split(dataset, protocol, number) for number in range(protocol.n_splits)]
    return Splits(each, _lost_to_unit_norm(dataset, protocol, each[0]))


def _lost_to_unit_norm(dataset: Dataset, protocol: Protocol, first: Split) -> list[str]:
    steps = protocol.preprocessing
    if "unit_norm" not in steps:
        return []
    rows = dataset.features[first.train]
    before = Preprocessor(steps[: steps.index("unit_norm")], dataset.text_columns).fit_transform(rows)[:_ROWS_COMPARED]
    after = Preprocessor(["unit_norm"]).fit_transform(before)
    n_before, n_after = len(np.unique(before, axis=0)), len(np.unique(after.round(12), axis=0))
    advice = "It discards each row's length; `preprocessing: [standardize, unit_scale]` keeps it."
    if n_after < 0.9 * n_before:
        return [f"unit_norm merges {n_before:,} distinct training rows into {n_after:,}. {advice}"]
    if before.shape[1] == 2:
        return [f"unit_norm leaves only an angle of two features. {advice}"]
    return []
