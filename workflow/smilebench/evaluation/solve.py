"""Tune, fit and predict one split with an estimator."""

import random
import warnings
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np

from smilebench.config.settings import Settings
from smilebench.datasets.splits import Purpose, Task
from smilebench.evaluation.costs import Stopwatch, model_size
from smilebench.evaluation.estimators import build, candidates
from smilebench.evaluation.failures import Failure
from smilebench.evaluation.model import Model, Training, fit_estimator
from smilebench.evaluation.tuning import Search
from smilebench.store.records import NEEDS_MAP, Choice, Costs, Trial


@dataclass(frozen=True)
class Answer:
    predictions: np.ndarray | None  # none for unseen classes
    costs: Costs
    choice: Choice = field(default_factory=Choice)
    trials: list[Trial] = field(default_factory=list)
    warnings: str = ""
    loaded: dict[str, str] = field(default_factory=dict)  # see Fit
    mapped: np.ndarray | None = None  # the test rows, if a metric needs them and the method has a map


def seed_global_generators(task: Task) -> None:
    """For estimators that draw from them."""
    random.seed(task.seed_for(Purpose.FIT))
    np.random.seed(task.seed_for(Purpose.FIT))


def final_model(settings: Settings, task: Task, params: dict[str, Any]) -> Model:
    training = Training.of(task.X_train, task.y_train, settings.sample, task.seed_for(Purpose.SAMPLE))
    estimator = fit_estimator(settings, task.seed_for(Purpose.FIT), training, params)
    return Model(estimator, training, bool(settings.neighbors), settings.distance)


def solve(settings: Settings, task: Task) -> Answer | Failure:
    if not (settings.predicts or hasattr(build(settings, 0), "transform")):
        return Failure("skipped", NEEDS_MAP, "")
    if len(np.unique(task.y_train)) < 2:
        raise ValueError("The training rows hold a single class.")
    seed_global_generators(task)
    stopwatch = Stopwatch()
    search = Search(settings, task) if settings.is_tuned else None
    tune_seconds = stopwatch.lap()
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        if search:
            model, choice = search.best_model(partial(final_model, settings, task))
        else:
            choice = Choice(candidates(settings)[0], settings.ks[0])
            model = final_model(settings, task, choice.params)
        fit_seconds = stopwatch.lap()
        ks = [choice.neighbors] if choice.neighbors else []
        predictions = model.predict(task.X_test, ks)[0] if settings.predicts else None
        costs = Costs(tune_seconds, fit_seconds, stopwatch.lap(), model_size(model, settings.keeps))
    messages = [*(search.warnings() if search else []), *(str(warning.message) for warning in caught)]
    distinct = dict.fromkeys(" ".join(message.split())[:300] for message in messages)
    mapped = model.place(task.X_test) if settings.map_metrics and model.has_map else None
    return Answer(predictions, costs, choice, search.trials() if search else [], " | ".join(distinct), mapped=mapped)
