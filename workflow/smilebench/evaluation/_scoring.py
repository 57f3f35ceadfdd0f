"""The fourth stage: the one scorer that grades every method, from its stored predictions."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from sklearn.metrics import accuracy_score, balanced_accuracy_score, f1_score

from smilebench.store._records import Fit


@dataclass(frozen=True)
class Metric:
    meaning: str
    of_labels: Callable[[np.ndarray, np.ndarray], float]  # true, predicted


METRICS = {
    "accuracy": Metric("The share of test rows that are right", accuracy_score),
    "balanced_accuracy": Metric("The mean recall of the classes among the test rows", balanced_accuracy_score),
    "macro_f1": Metric("The mean F1 score of the classes, true or predicted", partial(f1_score, average="macro")),
}


def score(fit: Fit, metric: str) -> float:
    """NaN without a result. A result that came without its predictions has only the scores that came with it."""
    if fit.status != "ok":
        return np.nan
    if fit.predictions is None:
        return fit.scores.get(metric, np.nan)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)  # of classes that these test rows lack
        return float(METRICS[metric].of_labels(np.array(fit.predictions.labels), np.array(fit.predictions.predicted)))
