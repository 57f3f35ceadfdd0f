"""Tune, fit and predict one split with an estimator."""

import os
import random
import time
import warnings
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from smilebench.datasets._splits import Purpose, Task
from smilebench.evaluation._model import Model
from smilebench.evaluation._tuning import fit_one, tune


@dataclass
class Answer:
    predictions: np.ndarray
    details: dict[str, Any] = field(default_factory=dict)  # columns of scores.csv


def processor_seconds() -> float:
    """Of this process and its finished children. Unlike wall time, it hardly depends on what else runs."""
    times = os.times()
    return time.process_time() + times.children_user + times.children_system


def solve(settings: dict[str, Any], task: Task) -> Answer:
    if len(np.unique(task.y_train)) < 2:
        raise ValueError("The training rows hold a single class.")
    seed = task.seed_for(Purpose.FIT)
    random.seed(seed)  # for estimators that draw from the global generators
    np.random.seed(seed)
    clock = [processor_seconds()]
    candidate, k = tune(settings, task)
    clock.append(processor_seconds())
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        estimator = fit_one(settings, seed, task.X_train, task.y_train, candidate)
        model = Model(estimator, task.X_train, task.y_train, k is not None)
        clock.append(processor_seconds())
        (predictions,) = model.predict(task.X_test, [k] if k else [])
        clock.append(processor_seconds())
        size = model.size(settings["keeps"])
    seconds = dict(
        zip(("tune_seconds", "fit_seconds", "predict_seconds"), np.diff(clock).round(6).tolist(), strict=True)
    )
    details = {
        "params": candidate | ({"neighbors": k} if len(settings["neighbors"]) > 1 else {}),
        "neighbors": k,
        "model_size": size,
        "warnings": " | ".join(dict.fromkeys(" ".join(str(warning.message).split())[:300] for warning in caught)),
    }
    return Answer(predictions, details | seconds)
