"""The second stage: splits and folds. They and all seeds come from (seed, split, purpose), and from nothing else."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from pathlib import Path

import numpy as np

from smilebench._errors import SetupError
from smilebench._files import replacing, stored_arrays
from smilebench.config.protocol import Protocol
from smilebench.datasets.dataset import Dataset
from smilebench.datasets.dealing import (
    Units,
    are_duplicates,
    divide,
    outer_folds,
    stratified_sample,
    training_units,
    tuning_folds,
)
from smilebench.datasets.preprocess import Preprocessor
from smilebench.datasets.split_checks import (
    partnerless_rows,
    require_few_classes,
    require_separable_classes,
    unseen_test_classes,
)
from smilebench.datasets.split_warnings import lost_to_unit_norm, one_sided_classes, parted_copies, untested_classes
from smilebench.metrics import is_retrieval

_PARTS = ("train", "test", "folds")


class Purpose(IntEnum):
    """What a seed is for. Each use of randomness has its own, so that a new one changes no other."""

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
    TRAIN_ROWS = 11


def derive_seed(seed: int, split: int, purpose: Purpose, *more: int) -> int:
    """The seed for one purpose in one split. It is below 2³¹, so that any library or language accepts it."""
    return int(np.random.SeedSequence(seed, spawn_key=(split, purpose, *more)).generate_state(1)[0] >> 1)


@dataclass(frozen=True)
class Split:
    """The rows that train and test, and the folds for tuning."""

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
    label_names: tuple[str, ...] = ()  # of the class codes
    origins: tuple[int, ...] = ()  # for each column, the dataset's that it comes from; -1 for noise and after pca

    def seed_for(self, purpose: Purpose, *more: int) -> int:
        return derive_seed(self.seed, self.split, purpose, *more)


def make_split(dataset: Dataset, protocol: Protocol, number: int) -> Split:
    """One of the protocol's splits of a dataset."""
    return _split_of_units(Units.of(dataset, protocol), dataset, protocol, number)


def _split_of_units(units: Units, dataset: Dataset, protocol: Protocol, number: int) -> Split:
    protocol = _as_it_applies(protocol, dataset)
    seed = derive_seed(protocol.seed, number, Purpose.SPLIT)
    is_test = dataset.is_test
    if is_test is None and protocol.splitting == "folds":
        shared_seed = derive_seed(protocol.seed, 0, Purpose.SPLIT)
        is_test = outer_folds(units.labels, protocol, shared_seed)[units.of_row] == number
    if is_test is not None:
        train, test = _shuffled_sides(is_test, protocol, number)
        train_units = np.unique(units.of_row[train])
    elif units.are_rows:
        train, test = divide(dataset.labels, protocol, seed)
        train_units = train
    else:
        train_units = training_units(units, dataset.labels, protocol, seed)
        train, test = _shuffled_sides(~np.isin(units.of_row, train_units), protocol, number)
    if protocol.train_rows and protocol.train_rows < len(train):
        train = train[_kept_rows(dataset.labels[train], protocol.train_rows, protocol, number)]
        train_units = train_units[np.isin(train_units, units.of_row[train])]
    if len(train_units) < 2:
        raise SetupError("A split leaves too few rows or groups to train on.")
    fold_of_unit = np.full(len(units.labels), -1)
    seed = derive_seed(protocol.seed, number, Purpose.FOLDS)
    most_folds = len(train_units) if protocol.predicts else max(2, len(train_units) // 2)  # retrieval needs two classes
    fold_of_unit[train_units] = tuning_folds(units.labels[train_units], min(protocol.cv_folds, most_folds), seed)
    return Split(number, train, test, fold_of_unit[units.of_row[train]])


def _as_it_applies(protocol: Protocol, dataset: Dataset) -> Protocol:
    can_stratify = protocol.predicts and not are_duplicates(dataset.labels)
    return replace(protocol, stratify=protocol.stratify and can_stratify)


def _kept_rows(labels: np.ndarray, count: int, protocol: Protocol, number: int) -> np.ndarray:
    if count < (n_classes := len(np.unique(labels))):
        raise SetupError(f"train_rows is {count}, which is fewer than the {n_classes} classes to train on.")
    return stratified_sample(labels, count, derive_seed(protocol.seed, number, Purpose.TRAIN_ROWS))


def _shuffled_sides(is_test: np.ndarray, protocol: Protocol, number: int) -> tuple[np.ndarray, np.ndarray]:
    """The earliest of equally near rows wins, so in the order of a sorted file its first class would win every tie."""
    rows = np.random.RandomState(derive_seed(protocol.seed, number, Purpose.ORDER)).permutation(len(is_test))
    return rows[~is_test[rows]], rows[is_test[rows]]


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
    origins = [column if column < dataset.features.shape[1] else -1 for column in preprocessor.raw_columns().tolist()]
    if any(step.startswith("pca_") for step in protocol.preprocessing):
        origins = [-1] * X_train.shape[1]
    return replace(task, label_names=tuple(map(str, dataset.classes)), origins=tuple(origins)), preprocessor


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


@dataclass(frozen=True)
class Splits:
    """All splits of a dataset, and what there is to say of them."""

    each: list[Split]
    warnings: list[str]  # these stand with the scores
    notes: list[str]

    def save(self, path: Path) -> None:
        arrays = {f"{part}_{split.number}": getattr(split, part) for split in self.each for part in _PARTS}
        arrays |= {"warnings": np.array(self.warnings, dtype=str), "notes": np.array(self.notes, dtype=str)}
        with replacing(path) as temporary:
            np.savez(temporary, count=len(self.each), **arrays)

    @classmethod
    def load(cls, path: Path) -> "Splits":
        with stored_arrays(path) as stored:
            each = [Split(n, *(stored[f"{part}_{n}"] for part in _PARTS)) for n in range(stored["count"])]
            return cls(each, stored["warnings"].tolist(), list(map(str, stored.get("notes", []))))


def split(dataset: Dataset, protocol: Protocol, metrics: Sequence[str] = ()) -> Splits:
    """All of the protocol's splits of a dataset. The run's `metrics` decide only what is refused, and what is said."""
    retrieves = not protocol.predicts or any(map(is_retrieval, metrics))
    require_few_classes(dataset, metrics, retrieves)
    if not protocol.predicts:
        require_separable_classes(dataset, protocol)
    units = Units.of(dataset, protocol)
    each = [_split_of_units(units, dataset, protocol, number) for number in range(protocol.n_splits)]
    notes = list(unseen_test_classes(dataset, protocol))
    notes += partnerless_rows(dataset, protocol, [split.test for split in each]) if retrieves else []
    train = each[0].train
    rows = with_noise_columns(dataset.features[train], protocol, 0, Purpose.TRAINING_NOISE)
    warnings = [
        *one_sided_classes(dataset, _as_it_applies(protocol, dataset), [(split.train, split.test) for split in each]),
        *([] if retrieves else untested_classes(dataset, [split.test for split in each])),
        *parted_copies(dataset, protocol, train, each[0].test),
        *lost_to_unit_norm(replace(dataset, features=rows, labels=dataset.labels[train]), protocol),
    ]
    where = "split and fold" if dataset.is_test is None else "fold"
    note = f"Copies of a row stay on one side of every {where}; {units.n_copies:,} of the rows repeat an earlier one."
    return Splits(each, warnings, [note, *notes] if units.n_copies else notes)
