"""Tune, fit and predict one split with an estimator."""

import random
import warnings
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from smilebench.config.methods import Settings
from smilebench.datasets.splits import Purpose, Task
from smilebench.evaluation.costs import Stopwatch, model_size
from smilebench.evaluation.model import Model, Training, fit_estimator
from smilebench.evaluation.tuning import Candidate, Search
from smilebench.store.records import Choice, Costs, Trial


@dataclass(frozen=True)
class Answer:
    predictions: np.ndarray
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
    return Model(estimator, training, bool(settings.neighbors))


def solve(settings: Settings, task: Task) -> Answer:
    if len(np.unique(task.y_train)) < 2:
        raise ValueError("The training rows hold a single class.")
    seed_global_generators(task)
    stopwatch = Stopwatch()
    search = Search(settings, task)
    tune_seconds = stopwatch.lap()
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        model, candidate, k = _best_model(settings, task, search)
        fit_seconds = stopwatch.lap()
        (predictions,) = model.predict(task.X_test, [k] if k else [])
        costs = Costs(tune_seconds, fit_seconds, stopwatch.lap(), model_size(model, settings.keeps))
    trials = [
        Trial(_tuned(settings, other, size), search.score(other, size))
        for other in search.candidates
        for size in settings.ks
        if settings.is_tuned
    ]
    messages = [*search.warnings(), *(str(warning.message) for warning in caught)]
    distinct = dict.fromkeys(" ".join(message.split())[:300] for message in messages)
    choice = Choice(_tuned(settings, candidate, k), k, candidate.number)
    mapped = model.embed(task.X_test) if settings.retrieval and model.has_map else None
    return Answer(predictions, costs, choice, trials, " | ".join(distinct), mapped=mapped)


def _best_model(settings: Settings, task: Task, search: Search) -> tuple[Model, Candidate, int | None]:
    for candidate, k in search.ranked():
        if not candidate.failure:
            with candidate.losing_on_failure():
                return final_model(settings, task, candidate.params), candidate, k
    raise next(candidate.failure for candidate in search.candidates if candidate.failure)


def _tuned(settings: Settings, candidate: Candidate, k: int | None) -> dict[str, Any]:
    return candidate.params | ({"neighbors": k} if len(settings.neighbors) > 1 else {})
