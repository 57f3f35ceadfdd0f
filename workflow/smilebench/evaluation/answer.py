"""A method's side of one split: from a Task to its Answer, without the test labels."""

import random
import warnings
from dataclasses import dataclass, field, replace

import numpy as np

from smilebench._errors import is_setup_fault, one_line_reason
from smilebench.config.settings import Settings
from smilebench.datasets.dataset import MOST_CLASSES
from smilebench.datasets.splits import Purpose, Task
from smilebench.evaluation.costs import Stopwatch, model_size
from smilebench.evaluation.estimators import build
from smilebench.evaluation.failures import Failure
from smilebench.evaluation.model import Model, NoAngles, Queries, train_model
from smilebench.evaluation.program import Program
from smilebench.evaluation.tuning import Search
from smilebench.metrics import METRICS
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
    class_scores: np.ndarray | None = None  # likewise
    unscored: dict[str, str] = field(default_factory=dict)  # by metric, why these are missing, if not as it `needs`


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
    messages = [*trained.warnings, *(str(warning.message) for warning in caught)]
    distinct = dict.fromkeys(" ".join(message.split())[:_LONGEST_WARNING] for message in messages)
    answer = Answer(predictions, costs, trained.choice, trained.trials, " | ".join(distinct))
    # These come last, so that asking for a metric changes no prediction, cost or warning.
    if names := [name for name in settings.metrics_at_fit if METRICS[name].of_map]:
        answer = _with_map(answer, names, model, queries)
    if names := [name for name in settings.metrics_at_fit if METRICS[name].of_ranking]:
        answer = _with_class_scores(answer, names, task, queries)
    return answer


def _with_map(answer: Answer, metrics: list[str], model: Model, queries: Queries) -> Answer:
    if model.lacks_angles:
        return _without(answer, metrics, NEEDS_ANGLES)
    return replace(answer, mapped=queries.placed) if model.has_map else answer


def _with_class_scores(answer: Answer, metrics: list[str], task: Task, queries: Queries) -> Answer:
    if len(task.label_names) > MOST_CLASSES:
        return _without(answer, metrics, f"Scores for the classes are judged only up to {MOST_CLASSES:,} classes.")
    try:
        return replace(answer, class_scores=queries.class_scores(answer.choice.neighbors))
    except Exception as error:  # the labels stand
        if is_setup_fault(error):
            raise
        return _without(answer, metrics, f"Its scores for the classes failed: {one_line_reason(error)}")


def _without(answer: Answer, metrics: list[str], reason: str) -> Answer:
    return replace(answer, unscored=answer.unscored | dict.fromkeys(metrics, reason[:_LONGEST_WARNING]))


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
