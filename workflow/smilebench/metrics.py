"""The one scorer that grades every method. A metric is an entry of METRICS, and runs from 0 to 1."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

_BLOCK = 1 << 20  # distances held at a time


@dataclass(frozen=True)
class Space:
    """Held-out rows as a method has mapped them."""

    rows: np.ndarray
    labels: np.ndarray

    @cached_property
    def retrieval(self) -> np.ndarray:
        """Recall@1, R-precision and MAP@R x queries. Each row that is not alone in its class is a query."""
        from scipy.spatial.distance import cdist

        rows, labels = self.rows, self.labels
        n_relevant = np.bincount(labels)[labels] - 1
        queries = np.flatnonzero(n_relevant)
        values = np.empty((3, len(queries)))
        size = max(1, _BLOCK // len(labels))
        for first in range(0, len(queries), size):
            block = queries[first : first + size]
            distances = cdist(rows[block], rows, "sqeuclidean")
            distances[np.arange(len(block)), block] = np.nan  # sorts last, even after an overflow
            nearest = np.argsort(distances, axis=1, kind="stable")[:, : n_relevant[block].max()]
            values[:, first : first + size] = _of_hits(labels[nearest] == labels[block, None], n_relevant[block])
        return values


def _of_hits(same_class: np.ndarray, n_relevant: np.ndarray) -> list[np.ndarray]:
    """`same_class` is queries x ranks. Only a query's first R ranks count."""
    ranks = np.arange(1, same_class.shape[1] + 1)
    hits = same_class & (ranks <= n_relevant[:, None])
    precisions = hits.cumsum(axis=1) / ranks
    return [hits[:, 0], hits.sum(axis=1) / n_relevant, (precisions * hits).sum(axis=1) / n_relevant]


# In NumPy, since importing scikit-learn would take longer than all of a table's scoring.
def _balanced_accuracy(labels: np.ndarray, predicted: np.ndarray) -> Any:
    sizes = np.bincount(labels)
    return np.mean(np.bincount(labels, labels == predicted)[sizes > 0] / sizes[sizes > 0])


def _macro_f1(labels: np.ndarray, predicted: np.ndarray) -> Any:
    mentions = np.bincount(np.concatenate([labels, predicted]))
    right = np.bincount(labels, labels == predicted, len(mentions))
    return np.mean(2 * right[mentions > 0] / mentions[mentions > 0])


@dataclass(frozen=True)
class Metric:
    title: str  # as it reads inside a sentence
    meaning: str
    of_labels: Callable[[np.ndarray, np.ndarray], Any] | None = None  # the true and the predicted class codes
    of_map: Callable[[Space], np.ndarray] | None = None  # values to average, such as one per query; there may be none

    @property
    def needs_map(self) -> bool:
        return self.of_map is not None

    @property
    def heading(self) -> str:
        return self.title[0].upper() + self.title[1:]


METRICS = {
    "accuracy": Metric(
        "accuracy", "The share of test rows that are right", lambda labels, predicted: np.mean(labels == predicted)
    ),
    "balanced_accuracy": Metric(
        "balanced accuracy", "The mean recall of the classes among the test rows", _balanced_accuracy
    ),
    "macro_f1": Metric("macro-F1", "The mean F1 score of the classes, true or predicted", _macro_f1),
    "recall_at_1": Metric(
        "recall@1",
        "The share of test rows whose nearest test row is of their class",
        of_map=lambda space: space.retrieval[0],
    ),
    "r_precision": Metric(
        "R-precision",
        "That share among the R nearest, where R others are of the class",
        of_map=lambda space: space.retrieval[1],
    ),
    "map_at_r": Metric("MAP@R", "Mean average precision over the R nearest", of_map=lambda space: space.retrieval[2]),
}
ALWAYS_SCORED = ["accuracy", "balanced_accuracy"]
RETRIEVAL = ["recall_at_1", "r_precision", "map_at_r"]  # one search gives all three


def scored(metrics: Iterable[str]) -> list[str]:
    """The metrics that a run stores when it asks for these."""
    wanted = {*ALWAYS_SCORED, *metrics}
    if wanted.intersection(RETRIEVAL):
        wanted.update(RETRIEVAL)
    return [name for name in METRICS if name in wanted]


def of_maps(metrics: Iterable[str]) -> list[str]:
    """Those of them that must be computed as a fit ends."""
    return [name for name in scored(metrics) if METRICS[name].needs_map]


def map_scores(space: Space, metrics: Iterable[str]) -> dict[str, float]:
    """A metric is left out if it has no value, as when no two rows share a class."""
    values = {name: of_map(space) for name in metrics if (of_map := METRICS[name].of_map)}
    return {name: float(np.mean(each)) for name, each in values.items() if np.size(each)}
