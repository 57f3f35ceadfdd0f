"""Replace-one stability and Rademacher complexity, for any method: it is only asked for predictions."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from smilebench._errors import SetupError
from smilebench.config.model import Config
from smilebench.config.protocol import Protocol
from smilebench.config.settings import Settings
from smilebench.datasets.dataset import Dataset
from smilebench.datasets.splits import Purpose, Task
from smilebench.evaluation.failures import Failure
from smilebench.evaluation.fit import Runner, sizes_of
from smilebench.reporting.figures.style import fit_label
from smilebench.theory._axes import MARKERS, Canvas, log_axis, plot_share
from smilebench.theory._fits import Frames, Inputs, Measured, larger_class_share

Predict = Callable[[Task], np.ndarray]


class _NoResult(Exception):
    """The method failed or is beyond its limits. The message is the reason."""


def error_change(predict: Predict, task: Task, truth: np.ndarray, n: int, repeat: int) -> float:
    """|Change in test error| when one of n random training rows is replaced by another, under the same seed."""
    order = _random(task, n, repeat).permutation(len(task.y_train))
    subsets = order[:n], np.concatenate([order[n : n + 1], order[1:n]])
    before, after = (np.mean(predict(_restricted(task, rows)) != truth) for rows in subsets)
    return float(abs(after - before))


def sign_correlation(predict: Predict, task: Task, truth: np.ndarray, n: int, repeat: int) -> float:
    """(1/n) Σ σ_i h(x_i), for the ±1 predictions h on n random training rows after a fit to random signs σ."""
    random = _random(task, n, repeat)
    subset = _restricted(task, random.permutation(len(task.y_train))[:n])
    signs = random.randint(2, size=n)
    return float(2 * np.mean(predict(replace(subset, y_train=signs, X_test=subset.X_train)) == signs) - 1)


def _random(task: Task, n: int, repeat: int) -> np.random.RandomState:
    return np.random.RandomState(task.seed_for(Purpose.EXPERIMENT, n, repeat))


def _restricted(task: Task, rows: np.ndarray) -> Task:
    folds = np.arange(len(rows)) % (task.folds.max() + 1)  # by position, so that a replaced row keeps its fold
    return replace(task, X_train=task.X_train[rows], y_train=task.y_train[rows], folds=folds)


def diagnose(dataset: Dataset, protocol: Protocol, method: Settings, worker: Runner, config: Config) -> Measured:
    """Both diagnostics at each size, on the first split. A method's failure gives that size a reason and no value."""
    task, truth = Inputs(dataset, method.protocol_on(protocol), config.theory).task_and_truth(0)
    settings = config.theory.diagnostics
    if max(settings.sizes) >= len(task.y_train):
        raise SetupError(f"theory.diagnostics.sizes must be below the {len(task.y_train)} training rows.")
    found: Measured = {"stability": [], "rademacher": []}
    shares: list[float] = []

    def predict(part: Task) -> np.ndarray:
        if reason := sizes_of(part, dataset).beyond(method.limits):
            raise _NoResult(reason)
        outcome = worker.call(part, method.time_limit)
        if isinstance(outcome, Failure):
            raise (SetupError if config.stop_on_failure else _NoResult)(outcome.reason)
        shares.append(larger_class_share(outcome.predictions, part.y_train))
        return outcome.predictions

    for name, measure in (("stability", error_change), ("rademacher", sign_correlation)):
        for n in settings.sizes:
            shares.clear()
            try:
                values, reason = [measure(predict, task, truth, n, r) for r in range(settings.repeats)], ""
            except _NoResult as failure:
                values, reason = [np.nan] * 2, str(failure)
            spread = np.std(values, ddof=1) / np.sqrt(len(values))
            row = {"n": n, name: np.mean(values), "standard_error": spread, "reason": reason}
            found[name].append(row | {"larger_class_share": np.nan if reason else np.mean(shares)})
    return found


def tables(raw: Frames) -> Frames:
    """stability.csv and rademacher.csv."""
    return {"stability": raw["stability"], "rademacher": raw["rademacher"]}


def _plot(column: str, y_label: str, scale: int, canvas: Canvas, table: pd.DataFrame) -> None:
    axes, share = canvas.panels(3.6, 2, sharex=True, height_ratios=[2.2, 1])
    for place, (_, rows) in enumerate(table.groupby("method", sort=False)):
        style = {"marker": MARKERS[place % len(MARKERS)], "mfc": "none"}
        axes.errorbar(rows["n"], scale * rows[column], scale * rows["standard_error"], elinewidth=0.6, **style)
        plot_share(share, rows["n"], rows, **style)
    axes.set_ylabel(y_label)
    share.set_xlabel("Training rows n")
    log_axis(share, table["n"].unique())
    names = [fit_label(canvas.labels[name], 20) for name in table["method"].unique()]
    canvas.figure.legend(axes.containers, names, loc="outside upper center", ncols=3, columnspacing=1)


FIGURES = {
    "stability": partial(_plot, "stability", "Mean change in test error (points)", 100),
    "rademacher": partial(_plot, "rademacher", "Rademacher, lower estimate", 1),
}
