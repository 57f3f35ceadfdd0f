"""The fourth stage: the one scorer that grades every method."""

import warnings
from functools import partial

import numpy as np
from sklearn.metrics import accuracy_score, balanced_accuracy_score, f1_score

from smilebench.evaluation.retrieval import retrieval_scores
from smilebench.store.records import Fit

_OF_LABELS = {
    "accuracy": accuracy_score,
    "balanced_accuracy": balanced_accuracy_score,
    "macro_f1": partial(f1_score, average="macro"),
}


def score(fit: Fit, metric: str) -> float:
    """NaN without a value. A result that came without its predictions has only the scores that came with it."""
    if fit.status != "ok":
        return np.nan
    if fit.predictions is None or metric not in _OF_LABELS:
        return fit.scores.get(metric, np.nan)
    return label_score(metric, np.array(fit.predictions.labels), np.array(fit.predictions.predicted))


def label_score(metric: str, labels: np.ndarray, predicted: np.ndarray) -> float:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)  # of classes that these rows lack
        return float(_OF_LABELS[metric](labels, predicted))


def map_scores(mapped: np.ndarray | None, labels: np.ndarray) -> dict[str, float]:
    """The retrieval metrics; none without a map, or if no two rows share a class."""
    by_query = {} if mapped is None else retrieval_scores(mapped, labels)
    return {name: float(values.mean()) for name, values in by_query.items() if len(values)}
