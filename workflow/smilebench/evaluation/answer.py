"""A method's side of one split: from a Task to its Answer, without the test labels."""

import random
import warnings
from dataclasses import dataclass, field, replace

import numpy as np

from smilebench.config.settings import Settings
from smilebench.datasets.splits import Purpose, Task
from smilebench.evaluation.costs import Stopwatch, model_size
from smilebench.evaluation.estimators import build
from smilebench.evaluation.failures import Failure
from smilebench.evaluation.model import Model, NoAngles, Queries, train_model
from smilebench.evaluation.program import Program
from smilebench.evaluation.tuning import Search
from smilebench.store.records import NEEDS_ANGLES, NEEDS_MAP, Choice, Costs, Trial

_LONGEST_WARNING = 300


@dataclass(frozen=True)
class Answer:
    """What a method hands back for a Task, to be scored."""

    predictions: np.ndarray | None  # none for unseen classes
    costs: Costs
    choice: Choice = field(default_factory=Choice)
    trials: list[Trial] = field(default_factory=list)
    warnings: str = ""
    loaded: dict[str, str] = field(default_factory=dict)  # see Fit
    mapped: np.ndarray | None = None  # the test rows, if a metric needs them and the method has a map


@dataclass(frozen=True)
class Trained:
    """A model of all of a task's training rows, and how it came about."""

    model: Model
    choice: Choice
    trials: list[Trial]
    costs: Costs
    warnings: list[str]


def answer_task(settings: Settings, task: Task, program: Program | None = None) -> Answer | Failure:
    """The answer of the method's estimator, or of its `program` if it is one."""
    if not settings.predicts and (program or not hasattr(build(settings, 0), "transform")):
        return Failure("skipped", NEEDS_MAP, "")
    if program:
        labels, seconds = program.predict(task)
        return Answer(labels, Costs(fit_seconds=seconds))
    try:
        trained = tune_and_train(settings, task)
    except NoAngles:
        return Failure("skipped", NEEDS_ANGLES, "")
    model, k = trained.model, trained.choice.neighbors
    with warnings.catch_warnings(record=True, action="always", category=UserWarning) as caught:
        stopwatch = Stopwatch()
        queries = Queries(model, task.X_test, k)
        predictions = queries.labels(k) if settings.predicts else None
        costs = replace(trained.costs, predict_seconds=stopwatch.lap(), model_size=model_size(model, settings.keeps))
        mapped = queries.placed if settings.map_metrics and model.has_map and not model.lacks_angles else None
    messages = [*trained.warnings, *(str(warning.message) for warning in caught)]
    distinct = dict.fromkeys(" ".join(message.split())[:_LONGEST_WARNING] for message in messages)
    return Answer(predictions, costs, trained.choice, trained.trials, " | ".join(distinct), mapped=mapped)


def tune_and_train(settings: Settings, task: Task, choice: Choice | None = None) -> Trained:
    """The model of the task's training rows. Given a `choice`, nothing is tuned."""
    if len(np.unique(task.y_train)) < 2:
        raise ValueError("The training rows hold a single class.")
    _seed_global_generators(task)
    stopwatch = Stopwatch()
    search = Search(settings, task) if settings.is_tuned and not choice else None
    tune_seconds = stopwatch.lap()
    with warnings.catch_warnings(record=True, action="always", category=UserWarning) as caught:
        if search:
            model, choice = search.train_best()
        else:
            choice = choice or Choice(settings.candidates(task.is_wide)[0], settings.ks[0])
            model = train_model(settings, task, choice.params)
    costs = Costs(tune_seconds, stopwatch.lap())
    messages = [str(warning.message) for warning in caught]
    if search:
        return Trained(model, choice, search.trials(), costs, search.warnings() + messages)
    return Trained(model, choice, [], costs, messages)


def _seed_global_generators(task: Task) -> None:
    """For estimators that draw from them."""
    random.seed(task.seed_for(Purpose.FIT))
    np.random.seed(task.seed_for(Purpose.FIT))
