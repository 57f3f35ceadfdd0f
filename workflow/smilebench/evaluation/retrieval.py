"""Judge a map by retrieval: each row is a query against the others, by Euclidean distance."""

import numpy as np
from scipy.spatial.distance import cdist

NAMES = ("recall_at_1", "r_precision", "map_at_r")
_BLOCK = 1 << 20  # distances held at a time


def retrieval_scores(mapped: np.ndarray, labels: np.ndarray) -> dict[str, np.ndarray]:
    """For each of NAMES, a value per query. A row that is alone in its class is no query."""
    n_relevant = np.bincount(labels)[labels] - 1
    queries = np.flatnonzero(n_relevant)
    values = np.empty((len(NAMES), len(queries)))
    size = max(1, _BLOCK // len(labels))
    for first in range(0, len(queries), size):
        block = queries[first : first + size]
        distances = cdist(mapped[block], mapped, "sqeuclidean")
        distances[np.arange(len(block)), block] = np.nan  # sorts last, even after an overflow
        nearest = np.argsort(distances, axis=1, kind="stable")[:, : n_relevant[block].max()]
        values[:, first : first + size] = _of_hits(labels[nearest] == labels[block, None], n_relevant[block])
    return dict(zip(NAMES, values, strict=True))


def _of_hits(same_class: np.ndarray, n_relevant: np.ndarray) -> list[np.ndarray]:
    """`same_class` is queries x ranks. Only a query's first R ranks count."""
    ranks = np.arange(1, same_class.shape[1] + 1)
    hits = same_class & (ranks <= n_relevant[:, None])
    precisions = hits.cumsum(axis=1) / ranks
    return [hits[:, 0], hits.sum(axis=1) / n_relevant, (precisions * hits).sum(axis=1) / n_relevant]
