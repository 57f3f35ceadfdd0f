"""Where a protocol that the user chose, or the data itself, makes the scores mean less than they seem to."""

from collections.abc import Iterator

import numpy as np
from sklearn.metrics import euclidean_distances

from smilebench.config.protocol import Protocol
from smilebench.datasets.copies import copy_groups
from smilebench.datasets.dataset import Dataset
from smilebench.datasets.preprocess import Preprocessor

_CLASSES_NAMED = 12
_ROWS_COMPARED = 2000
_NOTABLE = 0.1  # a share of the rows


def one_sided_classes(
    dataset: Dataset, protocol: Protocol, sides: list[tuple[np.ndarray, np.ndarray]]
) -> Iterator[str]:
    """A warning of the classes that `stratify` could not put in both the training and the test rows of `sides`."""
    if not (protocol.stratify and protocol.predicts) or dataset.is_test is not None:
        return
    if protocol.splitting == "folds" and dataset.groups is None:  # each row is still tested once
        return
    lone = [np.setxor1d(dataset.labels[train], dataset.labels[test]) for train, test in sides]
    if names := _named(dataset, np.unique(np.concatenate(lone))):
        units = "distinct rows" if dataset.groups is None else "groups"
        yield f"These classes have too few {units} to be on both sides of every split: {names}."


def untested_classes(dataset: Dataset, test_sides: list[np.ndarray]) -> Iterator[str]:
    """A warning of the classes of which nothing is known, since no split tests them."""
    untested = np.setdiff1d(dataset.labels, dataset.labels[np.concatenate(test_sides)])
    if len(untested):
        yield f"No split tests these classes, so no score says how they fare: {_named(dataset, untested)}."


def _named(dataset: Dataset, codes: np.ndarray) -> str:
    names = [repr(dataset.classes[code]) for code in codes[:_CLASSES_NAMED]]
    return ", ".join(names) + (", ..." if len(codes) > _CLASSES_NAMED else "")


def parted_copies(dataset: Dataset, protocol: Protocol, train: np.ndarray, test: np.ndarray) -> Iterator[str]:
    """A warning if many of a random split's test rows are copies of its training rows."""
    if protocol.group_copies or not protocol.predicts or dataset.is_test is not None:
        return
    codes = copy_groups(dataset)
    if codes is not None and (share := np.isin(codes[test], codes[train]).mean()) > _NOTABLE:
        yield (
            f"About {share:.0%} of the test rows are copies of training rows, so the scores are too high. "
            "`group_copies: true` keeps copies on one side."
        )


def lost_to_unit_norm(training: Dataset, protocol: Protocol) -> Iterator[str]:
    """A warning if unit_norm destroys what tells these training rows, or their classes, apart."""
    steps = protocol.preprocessing
    if "unit_norm" not in steps:
        return
    earlier_steps = Preprocessor(steps[: steps.index("unit_norm")], training.text_columns)
    before = earlier_steps.fit_transform(training.features)[:_ROWS_COMPARED]
    after, labels = Preprocessor(["unit_norm"]).fit_transform(before), training.labels[:_ROWS_COMPARED]
    n_before, n_after = len(np.unique(before, axis=0)), len(np.unique(after.round(12), axis=0))
    was_right, is_right = _nearest_agrees(before, labels), _nearest_agrees(after, labels)
    n_lost = was_right.sum() - is_right.sum()
    is_beyond_chance = n_lost > 3 * np.sqrt((was_right != is_right).sum())  # McNemar's test
    advice = "It discards each row's length; `preprocessing: [standardize, unit_scale]` keeps it."
    if n_after < (1 - _NOTABLE) * n_before:
        yield f"unit_norm merges {n_before:,} distinct training rows into {n_after:,}. {advice}"
    elif before.shape[1] == 2:
        yield f"unit_norm leaves only an angle of two features. {advice}"
    elif is_beyond_chance and n_lost > _NOTABLE * len(labels):
        fall = f"from {was_right.mean():.0%} to {is_right.mean():.0%}"
        yield f"unit_norm lowers the accuracy of 1-NN among the training rows {fall}. {advice}"


def _nearest_agrees(rows: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Whether each row has the class of the nearest other."""
    distances = euclidean_distances(rows, squared=True)
    np.fill_diagonal(distances, np.inf)
    return labels[distances.argmin(axis=1)] == labels
