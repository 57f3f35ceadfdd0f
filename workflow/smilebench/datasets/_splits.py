"""Splits, folds and seeds. All of them come from (seed, split, purpose), and from nothing else."""

import warnings
from dataclasses import dataclass
from enum import IntEnum
from typing import Any

import numpy as np
from sklearn.model_selection import KFold, StratifiedKFold, train_test_split

from smilebench._errors import SetupError
from smilebench.datasets._dataset import Dataset
from smilebench.datasets._preprocess import preprocess


class Purpose(IntEnum):
    SPLIT = 0
    FOLDS = 1
    FIT = 2
    FOLD_FIT = 3
    EXPERIMENT = 4


def derive_seed(seed: int, split: int, purpose: Purpose, *more: int) -> int:
    """Below 2³¹, so that any library or language accepts it."""
    return int(np.random.SeedSequence(seed, spawn_key=(split, purpose, *more)).generate_state(1)[0] >> 1)


@dataclass(frozen=True)
class Task:
    """All that a method may see of a split."""

    X_train: np.ndarray
    y_train: np.ndarray
    folds: np.ndarray  # each training row's fold
    X_test: np.ndarray
    seed: int
    split: int

    def seed_for(self, purpose: Purpose, *more: int) -> int:
        return derive_seed(self.seed, self.split, purpose, *more)


def make_split(dataset: Dataset, protocol: dict[str, Any], split: int) -> tuple[Task, np.ndarray]:
    """A split's task, and its test labels."""
    seed, labels = protocol["seed"], dataset.labels
    train, test = _divide(labels, protocol, derive_seed(seed, split, Purpose.SPLIT))
    X_train, X_test = preprocess(
        dataset.features[train], dataset.features[test], protocol["preprocessing"], dataset.text_columns
    )
    folds = _deal_folds(labels[train], protocol["cv_folds"], derive_seed(seed, split, Purpose.FOLDS))
    return Task(X_train, labels[train], folds, X_test, seed, split), labels[test]


def _divide(labels: np.ndarray, protocol: dict[str, Any], seed: int) -> list[np.ndarray]:
    fraction, rows = protocol["train_fraction"], np.arange(len(labels))
    size = round(fraction * len(rows))
    if not 2 <= size < len(rows):
        raise SetupError(f"train_fraction {fraction} of {len(rows)} rows leaves too few to train or to test on.")
    try:
        classes = labels if protocol["stratify"] else None
        return train_test_split(rows, train_size=size, stratify=classes, random_state=seed)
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
