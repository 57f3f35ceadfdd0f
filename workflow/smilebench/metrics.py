"""The one scorer that grades every method. A metric is an entry of METRICS, and runs from 0 to 1."""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np

RECALL = r"recall_at_[1-9][0-9]*"

OfClasses = Callable[[np.ndarray, np.ndarray, int], np.ndarray]

_BLOCK = 1 << 21  # distances held at a time
_USUAL_DEPTH = 16  # one search serves recall at any k up to this


@dataclass(frozen=True)
class Space:
    """Held-out rows as a method has mapped them. Each row that is not alone in its class is a query."""

    rows: np.ndarray
    labels: np.ndarray
    seed: int = 0

    @cached_property
    def retrieval(self) -> np.ndarray:
        return self._search(_USUAL_DEPTH)

    def recall(self, k: int) -> np.ndarray:
        return (self.retrieval if k <= _USUAL_DEPTH else self._search(k))[0] <= k

    def _search(self, depth: int) -> np.ndarray:
        """The rank of the first hit, if it is within `depth`; R-precision; and MAP@R. Each has a value per query."""
        labels, search = self.labels, _Search(self.rows)
        n_relevant = np.bincount(labels)[labels] - 1
        queries = np.flatnonzero(n_relevant)
        values = np.empty((3, len(queries)))
        size = max(1, _BLOCK // len(labels))
        for first in range(0, len(queries), size):
            block = queries[first : first + size]
            nearest = search.nearest(block, min(max(depth, n_relevant[block].max()), len(labels) - 1))
            values[:, first : first + size] = _of_hits(labels[nearest] == labels[block, None], n_relevant[block])
        return values


@dataclass(frozen=True)
class Ranking:
    """Held-out rows, with a method's score for each class. The higher it is, the more the row is of that class."""

    scores: np.ndarray  # (rows, classes)
    labels: np.ndarray
    label_names: Sequence[str]

    def judged_classes(self) -> list[int]:
        """Those that have rows, if two do. Of a dataset with two, only the positive: the label 1, or else the later."""
        present = np.unique(self.labels).tolist()
        if len(present) < 2:
            return []
        if len(self.label_names) > 2:
            return present
        return [0 if self.label_names[0] in ("1", "1.0") else 1]

    def each_class(self, judge: Callable[[np.ndarray, np.ndarray], float]) -> np.ndarray:
        """`judge` takes the ascending scores of a class's own rows, and those of the rest."""
        values = []
        for code in self.judged_classes():
            scores, is_own = self.scores[:, code], self.labels == code
            values.append(judge(np.sort(scores[is_own]), np.sort(scores[~is_own])))
        return np.array(values)


class _Search:
    """A search among rows. A matrix product ranks them; where its rounding could decide, their differences do."""

    @np.errstate(all="ignore")
    def __init__(self, rows: np.ndarray) -> None:
        self._rows, self._centred = rows, rows - rows.mean(axis=0, dtype=np.float64)
        self._halves = np.einsum("ij,ij->i", self._centred, self._centred) / 2
        rounding = 16 * (rows.shape[1] + 4) * np.finfo(float).eps
        self._doubt = rounding * (self._halves + self._halves.max() + 1e-290)  # the last term is for underflow

    @np.errstate(all="ignore")
    def nearest(self, queries: np.ndarray, k: int) -> np.ndarray:
        """For each of these row numbers, the k nearest other rows. The earlier of equally near rows comes first."""
        from scipy.spatial.distance import cdist

        rough = self._centred[queries] @ self._centred.T
        np.subtract(self._halves, rough, out=rough)  # half the squared distance, less a constant for each query
        rough[np.arange(len(queries)), queries] = np.inf
        nearest = _smallest(rough, k + 1)
        nearest = np.take_along_axis(nearest, np.take_along_axis(rough, nearest, 1).argsort(axis=1), 1)
        ascending, doubt = np.take_along_axis(rough, nearest, 1), self._doubt[queries]
        for place in np.flatnonzero(~(np.diff(ascending) > doubt[:, None]).all(axis=1)):  # NaN is doubtful too
            close = np.flatnonzero(~(rough[place] > ascending[place, k - 1] + doubt[place]))
            close = close[close != queries[place]]
            distances = cdist(self._rows[queries[place], None], self._rows[close], "sqeuclidean")[0]
            nearest[place, :k] = close[distances.argsort(kind="stable")[:k]]
        return nearest[:, :k]


def _smallest(values: np.ndarray, count: int) -> np.ndarray:
    """The columns of each row's `count` smallest values, in any order.

    In a long row they lie in the `count` strands with the smallest minima, and a minimum is much quicker to find.
    """
    n_rows, width = values.shape
    length = math.isqrt(width // count)
    if length < 4:
        return np.argpartition(values, count - 1, axis=1)[:, :count]
    n_strands = width // length  # strand s has the columns s, s + n_strands, and so on
    whole = length * n_strands
    minima = np.fmin.reduce(values[:, :whole].reshape(n_rows, length, n_strands), axis=1)
    strands = np.argpartition(minima, count - 1, axis=1)[:, :count]
    columns = (strands[:, :, None] + n_strands * np.arange(length)).reshape(n_rows, -1)
    columns = np.hstack([columns, np.tile(np.arange(whole, width), (n_rows, 1))])
    chosen = np.argpartition(np.take_along_axis(values, columns, 1), count - 1, axis=1)[:, :count]
    return np.take_along_axis(columns, chosen, 1)


def _of_hits(same_class: np.ndarray, n_relevant: np.ndarray) -> list[np.ndarray]:
    """`same_class` is queries x ranks. Only a query's first R ranks count for the two precisions."""
    first_hit = np.where(same_class.any(axis=1), same_class.argmax(axis=1) + 1, np.inf)
    ranks = np.arange(1, n_relevant.max() + 1)
    hits = same_class[:, : len(ranks)] & (ranks <= n_relevant[:, None])
    precisions = hits.cumsum(axis=1) / ranks
    return [first_hit, hits.sum(axis=1) / n_relevant, (precisions * hits).sum(axis=1) / n_relevant]


def _nmi(space: Space) -> Any:
    from sklearn.cluster import KMeans
    from sklearn.metrics import normalized_mutual_info_score

    clusters = KMeans(len(np.unique(space.labels)), n_init=1, random_state=space.seed).fit_predict(space.rows)
    return min(normalized_mutual_info_score(space.labels, clusters), 1.0)


# In NumPy, since tuning asks for every class at every k and fold, and scikit-learn's checks take longer than this.
def _roc_auc(own: np.ndarray, rest: np.ndarray) -> float:
    """The share of pairs in which the class's own row scores higher. A tie counts half."""
    n_below, n_not_above = np.searchsorted(rest, own, "left"), np.searchsorted(rest, own, "right")
    return float(np.mean(n_below + n_not_above) / (2 * len(rest)))


def _average_precision(own: np.ndarray, rest: np.ndarray) -> float:
    """The mean, over the class's own rows, of the precision among the rows that score at least as high."""
    n_own, n_rest = len(own) - np.searchsorted(own, own), len(rest) - np.searchsorted(rest, own)
    return float(np.mean(n_own / (n_own + n_rest)))


# In NumPy, since importing scikit-learn would take longer than all of a table's scoring.
@np.errstate(invalid="ignore")
def _recalls(labels: np.ndarray, predicted: np.ndarray, n_classes: int) -> np.ndarray:
    return np.bincount(labels, labels == predicted, n_classes) / np.bincount(labels, minlength=n_classes)


@np.errstate(invalid="ignore")
def _f1_scores(labels: np.ndarray, predicted: np.ndarray, n_classes: int) -> np.ndarray:
    mentions = np.bincount(np.concatenate([labels, predicted]), minlength=n_classes)
    return 2 * np.bincount(labels, labels == predicted, n_classes) / mentions


def _mean_of_known(values: np.ndarray) -> float:
    return float(np.mean(values[~np.isnan(values)]))


def _mean_over(of_classes: OfClasses, labels: np.ndarray, predicted: np.ndarray) -> float:
    return _mean_of_known(of_classes(labels, predicted, max(labels.max(), predicted.max()) + 1))


@dataclass(frozen=True)
class Metric:
    """A score's names, and its function: of the predicted labels, of the scores for the classes, or of the map."""

    title: str  # as it reads inside a sentence
    meaning: str
    of_labels: Callable[[np.ndarray, np.ndarray], Any] | None = None  # the true and the predicted class codes
    of_classes: OfClasses | None = None  # if `of_labels` is a mean over the classes: their values, NaN where unknown
    of_map: Callable[[Space], np.ndarray] | None = None  # values to average, such as one per query; there may be none
    of_ranking: Callable[[Ranking], np.ndarray] | None = None  # likewise, one per class

    @property
    def is_scored_at_fit(self) -> bool:
        """Whether it must be computed as a fit ends, since the stored predictions do not give it."""
        return self.of_labels is None

    @property
    def needs(self) -> str:
        """The usual reason why a result has no value."""
        if self.of_map:
            return "Retrieval metrics need a map of the rows, and two test rows of one class."
        if self.of_ranking:
            return "ROC AUC and average precision need scores for the classes, and this method gives only labels."
        return "A mean over the classes needs test rows of two."

    @property
    def needs_map(self) -> bool:
        return self.of_map is not None

    @property
    def heading(self) -> str:
        return self.title[0].upper() + self.title[1:]


class _Metrics(dict[str, Metric]):
    """The metrics by name. Recall at any k is known, though only recall@1 is listed."""

    def __missing__(self, name: str) -> Metric:
        if name not in self:
            raise KeyError(name)
        k = int(name.removeprefix("recall_at_"))
        meaning = f"The share of test rows with one of their class among their {k} nearest test rows"
        return Metric(f"recall@{k}", meaning, of_map=lambda space: space.recall(k))

    def __contains__(self, name: object) -> bool:
        return super().__contains__(name) or bool(re.fullmatch(RECALL, str(name)))


METRICS = _Metrics(
    accuracy=Metric("accuracy", "The share of test rows that are right", lambda true, said: np.mean(true == said)),
    balanced_accuracy=Metric(
        "balanced accuracy", "The mean of the classes' recalls", partial(_mean_over, _recalls), _recalls
    ),
    macro_f1=Metric("macro-F1", "The mean of the classes' F1 scores", partial(_mean_over, _f1_scores), _f1_scores),
    roc_auc=Metric(
        "ROC AUC",
        "The area under the ROC curve; with more than two classes, the mean of each against the rest",
        of_ranking=lambda ranking: ranking.each_class(_roc_auc),
    ),
    average_precision=Metric(
        "average precision",
        "The area under the precision-recall curve of the positive class; with more than two, the mean of all",
        of_ranking=lambda ranking: ranking.each_class(_average_precision),
    ),
    recall_at_1=Metric(
        "recall@1",
        "The share of test rows whose nearest test row is of their class",
        of_map=lambda space: space.recall(1),
    ),
    r_precision=Metric(
        "R-precision",
        "That share among the R nearest, where R others are of the class",
        of_map=lambda space: space.retrieval[1],
    ),
    map_at_r=Metric("MAP@R", "Mean average precision over the R nearest", of_map=lambda space: space.retrieval[2]),
    nmi=Metric("NMI", "Normalised mutual information between the classes and as many k-means clusters", of_map=_nmi),
)
ALWAYS_SCORED = ["accuracy", "balanced_accuracy"]
RETRIEVAL = ["recall_at_1", "r_precision", "map_at_r"]  # one search gives all three


def scored(metrics: Iterable[str]) -> list[str]:
    """The metrics that a run stores when it asks for these."""
    wanted = {*ALWAYS_SCORED, *metrics}
    if wanted.intersection(RETRIEVAL):
        wanted.update(RETRIEVAL)
    return [name for name in METRICS if name in wanted] + sorted(
        wanted - {*METRICS}, key=lambda name: (len(name), name)
    )


def is_retrieval(metric: str) -> bool:
    """Whether a metric judges each test row's search among the others."""
    return metric in RETRIEVAL or bool(re.fullmatch(RECALL, metric))


def of_maps(metrics: Iterable[str]) -> list[str]:
    """The stored metrics that judge the map."""
    return [name for name in scored(metrics) if METRICS[name].needs_map]


def scored_at_fit(metrics: Iterable[str]) -> list[str]:
    """The stored metrics that must be computed as a fit ends."""
    return [name for name in scored(metrics) if METRICS[name].is_scored_at_fit]


def label_scores(name: str, sides: list[tuple[np.ndarray, np.ndarray]]) -> list[float]:
    """The score of each of a cell's test sides, from its true and its predicted labels.

    Leaving out a class that one side lacks would inflate a mean over the classes, since the rare ones are the hard
    ones. So it counts there with its value on all the sides together.
    """
    of_labels, of_classes = METRICS[name].of_labels, METRICS[name].of_classes
    assert of_labels
    if not of_classes:
        return [float(of_labels(*side)) for side in sides]
    labels, predicted = map(np.concatenate, zip(*sides, strict=True))
    n_classes = max(labels.max(), predicted.max()) + 1
    is_tested = np.bincount(labels, minlength=n_classes) > 0
    if is_tested.sum() < 2:
        return [np.nan] * len(sides)
    overall = np.where(is_tested, of_classes(labels, predicted, n_classes), np.nan)
    each = (of_classes(*side, n_classes) for side in sides)
    return [_mean_of_known(np.where(np.isnan(values), overall, values)) for values in each]


def ranking_scores(ranking: Ranking, metrics: Iterable[str]) -> dict[str, float]:
    """The scores of a ranking, which must have rows of two classes."""
    return {name: float(np.mean(of_ranking(ranking))) for name in metrics if (of_ranking := METRICS[name].of_ranking)}


def map_scores(space: Space, metrics: Iterable[str]) -> dict[str, float]:
    """The scores of the mapped rows. A metric is left out if it has no value, as when no two rows share a class."""
    values = {name: of_map(space) for name in metrics if (of_map := METRICS[name].of_map)}
    return {name: float(np.mean(each)) for name, each in values.items() if np.size(each)}
