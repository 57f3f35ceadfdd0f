"""Figure 3: the generalisation gap and the accuracy against λ."""

from collections.abc import Iterator

import pandas as pd

from smilebench.reporting.figures.style import GREY
from smilebench.theory._axes import Canvas, log_axis, plot_share
from smilebench.theory._fits import Frames, Inputs, Measured, gaps
from smilebench.theory._problem import Problem, flatten
from smilebench.theory._verdicts import Finding, collapse, interval, over_splits, peaks, rises, turns_back


def run(given: Inputs) -> Measured:
    """Fit the table's SMILE at each λ on each split."""
    rows = []
    for split in range(given.protocol.n_splits):
        task, truth = given.task_and_truth(split)
        for value in given.theory.regularization.grid:
            model = given.fitted(task, regularization=value)
            train, test = Problem.of(model, task.X_train, task.y_train), Problem.of(model, task.X_test, truth)
            found = gaps(train, test, flatten(model.components_, model.prototypes_))
            accuracies = {"train_accuracy": 1 - found["train_error"], "test_accuracy": 1 - found["test_error"]}
            kept = {name: found[name] for name in ("gap", "error_gap", "larger_class_share")}
            rows.append({"regularization": value, "split": split, **accuracies, **kept})
    return {"regularization": rows}


def tables(raw: Frames) -> Frames:
    """regularization.csv: the means over the splits."""
    return {"regularization": over_splits(raw["regularization"], "regularization")}


def _plot(canvas: Canvas, table: pd.DataFrame) -> None:
    upper, lower, share = canvas.panels(4.6, 3, sharex=True, height_ratios=[2, 2, 1])
    series = (
        (upper, "gap", "In surrogate loss", 1, "o-"),
        (upper, "error_gap", "In error rate", 1, "s--"),
        (lower, "train_accuracy", "Training", 100, "o-"),
        (lower, "test_accuracy", "Test", 100, "s--"),
    )
    grid = table["regularization"]
    for axes, column, label, scale, style in series:
        mean, spread = scale * table[column], scale * table[f"{column}_std"]
        (line,) = axes.plot(grid, mean, style, label=label)
        axes.fill_between(grid, mean - spread, mean + spread, color=line.get_color(), alpha=0.12, lw=0)
    for axes, label in ((upper, "Generalisation gap"), (lower, "Accuracy (%)")):
        axes.set_ylabel(label)
        axes.legend()
    plot_share(share, grid, table, color=GREY, marker="o")
    log_axis(share, grid)
    share.set_xlabel("Regularisation λ")


FIGURES = {"regularization": _plot}


def findings(rows: pd.DataFrame) -> Iterator[Finding]:
    """Whether the gaps and the accuracies go with λ as the paper says of Figure 3."""

    def by_lambda(column: str) -> pd.DataFrame:
        return rows.pivot(index="split", columns="regularization", values=column)

    shares = by_lambda("larger_class_share").mean()
    collapsed = collapse(shares.max(), f"At λ = {shares.idxmax():g} the fits have")
    for column, name, form, scale, unit in (
        ("gap", "The gap in loss", ".4f", 1, ""),
        ("error_gap", "The gap in error rate", ".1f", 100, " points"),
        ("train_accuracy", "Training accuracy", ".1f", 100, "%"),
    ):
        draws = by_lambda(column)
        first, last = (f"{scale * draws[end].mean():{form}}{unit} at λ = {end:g}" for end in draws.columns[[0, -1]])
        fall, verdict = interval(draws.iloc[:, 0] - draws.iloc[:, -1]), rises(-draws)
        evidence = f"Its mean is {first} and {last}, a fall of {fall.text(form, scale)}."
        yield Finding.of(f"{name} falls as λ grows.", verdict, evidence, turns_back(verdict), collapsed)
    yield _peak(by_lambda("test_accuracy"), collapsed)


def _peak(accuracies: pd.DataFrame, collapsed: str) -> Finding:
    claimed, means = 0.5, accuracies.mean()
    peak = peaks(accuracies, claimed)
    evidence = [
        f"Its mean is highest at λ = {means.idxmax():g}, with {means.max():.1%}; the lowest is {means.min():.1%}."
    ]
    if peak.lead:
        widened = f", with the interval widened for {peak.comparisons} comparisons" if peak.comparisons > 1 else ""
        lead = f"{peak.lead.text('.2f', 100)} points{widened}"
        evidence.append(f"The lead of λ = {claimed} over λ = {peak.rival:g} is {lead}.")
    if len(accuracies) > 1:
        evidence.append(f"The standard deviation between splits is {100 * accuracies.std().mean():.1f} points.")
    return Finding.of(f"Test accuracy peaks at λ = {claimed}.", peak.verdict, *evidence, collapsed)
