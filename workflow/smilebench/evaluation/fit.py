"""The third stage: one split of one method on one dataset, as a Fit.

fit_split -> the runner -> answer_task -> tune_and_train -> train_model -> the estimator's own fit
"""

import time
from functools import partial

import numpy as np

from smilebench._errors import SetupError
from smilebench.config.protocol import Protocol
from smilebench.config.settings import Settings
from smilebench.datasets.dataset import Dataset
from smilebench.datasets.splits import Purpose, Split, Task, make_task
from smilebench.evaluation.answer import Answer
from smilebench.evaluation.failures import Failure
from smilebench.evaluation.worker import InProcess, Worker
from smilebench.metrics import METRICS, Ranking, Space, map_scores, ranking_scores
from smilebench.store.records import Fit, Predictions, Sizes

Runner = Worker | InProcess

_LACKS_A_CLASS = "ROC AUC and average precision need test rows of every class, and this split lacks one."
_RARE = 5  # training rows


def sizes_of(task: Task, dataset: Dataset) -> Sizes:
    """What a method's `limits` are compared with."""
    return Sizes(len(task.X_train), task.X_train.shape[1], len(dataset.classes))


def fit_split(
    dataset: Dataset, protocol: Protocol, split: Split, settings: Settings, runner: Runner
) -> tuple[Fit, str]:
    """The Fit, and the traceback if the method failed. The test labels stay in this function."""
    task = make_task(dataset, settings.protocol_on(protocol), split)
    sizes = sizes_of(task, dataset)
    if reason := sizes.beyond(settings.limits):
        return Fit(split.number, "skipped", reason, sizes=sizes), ""
    _require_a_choice(settings, task, dataset.labels[split.test])
    failure = runner.start()
    started = time.monotonic()
    outcome = failure or runner.call(task, settings.time_limit)
    record = partial(
        Fit, split.number, sizes=sizes, wall_seconds=time.monotonic() - started, time_limit=settings.time_limit
    )
    if isinstance(outcome, Failure):
        is_methods_own = outcome.status == "failed" and not outcome.is_transient
        reason = outcome.reason + (_likely_cause(outcome.reason, task) if is_methods_own else "")
        failed = record(outcome.status, reason, is_transient=outcome.is_transient, loaded=outcome.loaded)
        return failed, "" if outcome.status == "skipped" else f"{reason}\n\n{outcome.traceback}"
    labels, said = dataset.labels[split.test], outcome.predictions
    scores, unscored = _scores_at_fit(outcome, settings.metrics_at_fit, task, labels)
    result = record(
        "ok",
        predictions=None if said is None else Predictions(split.test.tolist(), labels.tolist(), said.tolist()),
        scores=scores,
        unscored=unscored,
        choice=outcome.choice,
        trials=outcome.trials,
        costs=outcome.costs,
        warnings=outcome.warnings,
        loaded=outcome.loaded,
    )
    return result, ""


def _scores_at_fit(
    answer: Answer, metrics: list[str], task: Task, labels: np.ndarray
) -> tuple[dict[str, float], dict[str, str]]:
    """Each metric's value, or else the reason why it has none."""
    scores: dict[str, float] = {}
    reasons = {name: METRICS[name].needs for name in metrics} | answer.unscored
    if answer.mapped is not None:
        scores |= map_scores(Space(answer.mapped, labels, task.seed_for(Purpose.CLUSTERS)), metrics)
    if answer.class_scores is not None:
        if len(np.unique(labels)) == len(task.label_names):
            scores |= ranking_scores(Ranking(answer.class_scores, labels, task.label_names), metrics)
        else:
            reasons |= {name: _LACKS_A_CLASS for name in metrics if METRICS[name].of_ranking}
    return scores, {name: reason for name, reason in reasons.items() if name not in scores}


def _require_a_choice(settings: Settings, task: Task, test_labels: np.ndarray) -> None:
    """Where no label can be right, tuning by labels would take the first candidate, and call it the best."""
    by_labels = settings.is_tuned and not METRICS[settings.tuning_metric].needs_map
    if by_labels and not np.isin(test_labels, task.y_train).any():
        raise SetupError(
            f"No class of the test rows is among the training rows, so tuning by {settings.tuning_metric} cannot "
            "choose. Set `splitting: classes`, or a `tuning_metric` such as map_at_r."
        )


def _likely_cause(reason: str, task: Task) -> str:
    """Of a failure, in the user's terms: the method knows only codes and a bare array."""
    if "dataframe" in reason.lower():
        return " An estimator gets a coded array, whose columns have no names. Choose them with the dataset's `drop`."
    if "'groups' parameter should not be None" in reason:
        return " An estimator is not handed the groups. Put its candidates in `grid`, whose folds keep groups whole."
    codes, counts = np.unique(task.y_train, return_counts=True)
    if counts.min() > _RARE:
        return ""
    return f" The rarest class, {task.label_names[codes[counts.argmin()]]!r}, has {counts.min()} of the training rows."
