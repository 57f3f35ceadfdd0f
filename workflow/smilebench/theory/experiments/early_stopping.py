"""Test accuracy at the start, the chosen iteration and the last; and the first split's curves."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from smilebench.reporting.figures.style import BLUE, GREY, INK, VERMILION, fit_label
from smilebench.reporting.text import count, listing
from smilebench.theory._axes import SHARE, Canvas, plot_share
from smilebench.theory._fits import Frames, Inputs, Measured, larger_class_share
from smilebench.theory._verdicts import COLLAPSED, ROUNDING, Finding, interval, over_splits


def run(given: Inputs) -> Measured:
    """Score SMILE at its start, at its chosen step and at its last, on each split."""
    stages, curves = [], []
    for split in range(given.protocol.n_splits):
        task, truth = given.task_and_truth(split)
        model = given.fitted(task, early_stopping=True)
        path = dict(zip(model.trajectory_["iteration"].tolist(), model.stages(), strict=True))
        path[model.best_iter_] = model
        moments = {"start": 0, "chosen": model.best_iter_, "last": model.max_iter}
        row: dict[str, float] = {"split": split, "chosen_iteration": model.best_iter_}
        for name, iteration in moments.items():
            predicted = path[iteration].predict(task.X_test)
            row[name] = (predicted == truth).mean()
            row[f"larger_class_share_{name}"] = larger_class_share(predicted, task.y_train)
        stages.append(row)
        for iteration in sorted(path) if split == 0 else []:
            predicted = path[iteration].predict(task.X_test)
            train_error = (path[iteration].predict(task.X_train) != task.y_train).mean()
            errors = {"train_error": train_error, "test_error": (predicted != truth).mean()}
            is_chosen, share = iteration == model.best_iter_, larger_class_share(predicted, task.y_train)
            curves.append({"iteration": iteration, **errors, "chosen": is_chosen, "larger_class_share": share})
    return {"stopping_stages": stages, "stopping_curves": curves}


def tables(raw: Frames) -> Frames:
    """stopping_curves.csv and stopping_stages.csv."""
    stages = over_splits(raw["stopping_stages"], "dataset")
    return {"stopping_curves": raw["stopping_curves"], "stopping_stages": stages}


def _plot_curves(canvas: Canvas, table: pd.DataFrame) -> None:
    groups = list(table.groupby("dataset", sort=False))
    columns = min(len(groups), 2)
    lines = -(-len(groups) // columns)
    grid = canvas.panels(1 + 1.05 * lines, lines, columns, squeeze=False)
    for axes, (name, rows) in zip(grid.flat, groups, strict=False):
        axes.grid(False)
        axes.plot(rows["iteration"], 100 * rows["train_error"], color=BLUE, label="Training error")
        axes.plot(rows["iteration"], 100 * rows["test_error"], "--", color=VERMILION, label="Test error")
        chosen = rows.loc[rows["chosen"], "iteration"].item()
        axes.axvline(chosen, color=INK, linestyle=":", linewidth=0.9, label="Chosen iteration")
        axes.set_title(fit_label(canvas.labels[name]))
        share = axes.twinx()
        plot_share(share, rows["iteration"], rows, color=GREY, lw=0.6, label="Larger class (right axis)")
        share.set_ylabel("")
        share.tick_params(colors=GREY)
    for unused in grid.flat[len(groups) :]:
        unused.remove()
    canvas.legend([*axes.get_lines(), *share.get_lines()], 2)
    canvas.figure.supxlabel("Iteration", size=7)
    canvas.figure.supylabel("Per cent", size=7)


def _plot_stages(canvas: Canvas, table: pd.DataFrame) -> None:
    axes, share = canvas.panels(1 + 0.2 * len(table), 1, 2, sharey=True, width_ratios=[2, 1])
    places = np.arange(len(table))
    for column, label, style in (
        ("start", "k-means start", {"marker": "o", "color": GREY, "markerfacecolor": "none"}),
        ("chosen", "Chosen iteration", {"marker": "D", "color": BLUE, "markersize": 3.5}),
        ("last", "Last", {"marker": "x", "color": VERMILION}),
    ):
        axes.plot(100 * table[column], places, linestyle="", label=label, **style)
        share.plot(100 * table[f"larger_class_share_{column}"], places, linestyle="", **style)
    axes.set_yticks(places, [fit_label(canvas.labels[name]) for name in table["dataset"]])
    axes.set(xlabel="Test accuracy (%)", ylim=(len(table) - 0.5, -0.5))
    share.set_xlabel(SHARE)
    canvas.legend(axes.get_lines())


FIGURES = {"stopping_curves": _plot_curves, "stopping_stages": _plot_stages}


def findings(rows: pd.DataFrame, labels: dict[str, str]) -> Iterator[Finding]:
    """Whether the chosen step is better than the start, and than the last."""
    means = rows.groupby("dataset", sort=False).mean()
    draws, unit = (means, "dataset") if len(means) > 1 else (rows, "split")
    statements = {
        "start": "Learning improves on the k-means start.",
        "last": "Early stopping improves on the last step, in the table's SMILE.",
    }
    for other, statement in statements.items():
        gains, shares = draws["chosen"] - draws[other], means[f"larger_class_share_{other}"]
        gain = interval(gains)
        where = [labels[dataset] for dataset, share in shares.items() if share >= COLLAPSED]
        collapsed = f"On {listing(where)} the {other} has collapsed: nearly all predictions are of the larger class."
        yield Finding.of(
            statement,
            gain.verdict,
            f"Mean test accuracy is {draws['chosen'].mean():.1%} at the chosen step and {draws[other].mean():.1%} "
            f"at the {other}, a gain of {gain.text('.1f', 100)} points: higher on {(gains > ROUNDING).sum()} "
            f"and lower on {(gains < -ROUNDING).sum()} of {count(len(draws), unit)}.",
            collapsed if where else "",
        )
