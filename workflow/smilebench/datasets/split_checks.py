"""Whether a dataset's classes suit the way in which it is split and scored: what is refused, and what is said."""

from collections.abc import Iterator, Sequence

import numpy as np

from smilebench._errors import SetupError
from smilebench.config.protocol import Protocol
from smilebench.datasets.dataset import MOST_CLASSES, Dataset
from smilebench.datasets.dealing import are_duplicates


def require_few_classes(dataset: Dataset, metrics: Sequence[str], retrieves: bool) -> None:
    """Refuse more classes than the run's metrics can judge."""
    if (count := len(dataset.classes)) <= MOST_CLASSES:
        return
    fault = f"{count:,} classes exceed the limit of {MOST_CLASSES:,}"
    if not retrieves:
        raise SetupError(
            f"{fault}. Check `label`. If they are sets of duplicates, judge them by retrieval: set splitting: classes "
            "(--splitting classes), or a metric such as map_at_r (--metric)."
        )
    if "nmi" in metrics:
        raise SetupError(f"{fault} for nmi, which finds a cluster for each. Take it out of `metrics`.")


def unseen_test_classes(dataset: Dataset, protocol: Protocol) -> Iterator[str]:
    """A note of a given split's test rows whose class is not there to be learned. If that is all, it is refused."""
    if dataset.is_test is None or not protocol.predicts:
        return
    is_unseen = ~np.isin(dataset.labels[dataset.is_test], dataset.labels[~dataset.is_test])
    if is_unseen.all():
        raise SetupError(
            "No class of the given test rows is among the training rows, so none can be predicted. "
            "Name the classes alike on both sides or, if they are meant to be unseen, set splitting: classes."
        )
    if is_unseen.any():
        yield f"No method can predict {is_unseen.sum():,} of the test rows, since no training row is of their class."


def partnerless_rows(dataset: Dataset, protocol: Protocol, tests: list[np.ndarray]) -> Iterator[str]:
    """A note of the test rows that are alone in their class. Splits that have no others are refused."""
    n_test = [len(test) for test in tests]
    n_alone = [int((np.bincount(dataset.labels[test]) == 1).sum()) for test in tests]
    advice = " With splitting: classes, a class's rows stay together." if protocol.predicts else ""
    if any(alone == tested for alone, tested in zip(n_alone, n_test, strict=True)):
        raise SetupError(f"A split has no two test rows of one class, so there is nothing to retrieve.{advice}")
    if protocol.stratify and protocol.predicts and are_duplicates(dataset.labels):
        yield "The classes are too small for `stratify`, so the rows are split at random."
    if any(n_alone):
        n_single = (np.bincount(dataset.labels) == 1).sum()
        yield (
            f"{n_single:,} of the {len(dataset.labels):,} rows have no partner in their class, and on average "
            f"{np.mean(n_alone):,.0f} of a split's {np.mean(n_test):,.0f} test rows have none among those. "
            f"They are no queries, but stay in the gallery.{advice}"
        )


def require_separable_classes(dataset: Dataset, protocol: Protocol) -> None:
    """Refuse a dataset whose classes cannot each stay on one side."""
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
