"""One drawing per theory table. Each takes the table and the display names of datasets or methods."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator

from smilebench.reporting._figure_style import BLUE, COLUMN_WIDTH, GREY, INK, VERMILION, literal

Labels = dict[str, str]

_MARKERS = "osD^vP*X"
_PAGE_WIDTH = 2 * COLUMN_WIDTH


def _panel(x_label: str, y_label: str) -> tuple[Figure, Axes]:
    figure = Figure()
    axes = figure.subplots()
    axes.set(xlabel=x_label, ylabel=y_label)
    axes.grid()
    return figure, axes


def _log_axis(axes: Axes, ticks: Any) -> None:
    """Linear where 0 must be shown, since a logarithmic axis would drop it."""
    if min(ticks) > 0:
        axes.set_xscale("log")
    axes.set_xticks(list(ticks), [f"{tick:g}" for tick in ticks])
    axes.xaxis.set_minor_locator(NullLocator())


def _by_size(table: pd.DataFrame) -> list[tuple[Any, pd.DataFrame, Any]]:
    """Each n with its rows and a colour; darker is larger."""
    groups = list(table.groupby("n"))
    colours = colormaps["viridis"](np.linspace(0.85, 0, len(groups)))
    return [(n, rows, colour) for (n, rows), colour in zip(groups, colours, strict=True)]


def loss(table: pd.DataFrame, _: Labels) -> Figure:
    figure, axes = _panel("Margin a = y h(x)", "")
    axes.plot(table["margin"], table["loss"], label="Loss l(a)")
    axes.plot(table["margin"], table["slope"], "--", label="Derivative l′(a)")
    axes.legend()
    return figure


def concentration(table: pd.DataFrame, _: Labels) -> Figure:
    figure, axes = _panel("Iteration", "Distance to the full fit, 95th percentile")
    for n, rows, colour in _by_size(table):
        axes.plot(rows["iteration"], rows["radius"], color=colour, label=f"n = {n}")
    axes.set_ylim(bottom=0)
    figure.legend(loc="outside right center")
    return figure


def regularization(table: pd.DataFrame, _: Labels) -> Figure:
    figure = Figure(figsize=(COLUMN_WIDTH, 3.8))
    upper, lower = figure.subplots(2, sharex=True)
    series = (
        (upper, "gap", "In surrogate loss", 1, "o-"),
        (upper, "error_gap", "In error rate", 1, "s--"),
        (lower, "train_accuracy", "Training", 100, "o-"),
        (lower, "test_accuracy", "Test", 100, "s--"),
    )
    for axes, column, label, scale, style in series:
        mean, spread = scale * table[column], scale * table[f"{column}_std"]
        (line,) = axes.plot(table["regularization"], mean, style, label=label)
        axes.fill_between(
            table["regularization"], mean - spread, mean + spread, color=line.get_color(), alpha=0.12, lw=0
        )
    for axes, label in ((upper, "Generalisation gap"), (lower, "Accuracy (%)")):
        axes.set_ylabel(label)
        axes.grid()
        axes.legend()
    _log_axis(lower, table["regularization"])
    lower.set_xlabel("Regularisation λ")
    return figure


def stopping_curves(table: pd.DataFrame, labels: Labels) -> Figure:
    groups = list(table.groupby("dataset", sort=False))
    columns = min(len(groups), 3)
    lines = -(-len(groups) // columns)
    figure = Figure(figsize=(COLUMN_WIDTH + 0.9 * (columns - 1), 0.9 + 1.25 * lines))
    for place, (name, rows) in enumerate(groups):
        axes = figure.add_subplot(lines, columns, place + 1)
        axes.plot(rows["iteration"], 100 * rows["train_error"], color=BLUE, label="Training")
        axes.plot(rows["iteration"], 100 * rows["test_error"], "--", color=VERMILION, label="Test")
        chosen = rows.loc[rows["chosen"], "iteration"].item()
        axes.axvline(chosen, color=INK, linestyle=":", linewidth=0.9, label="Chosen iteration")
        axes.set_title(literal(labels[name]))
    figure.legend(*axes.get_legend_handles_labels(), loc="outside upper center", ncols=3)
    figure.supxlabel("Iteration", size=7)
    figure.supylabel("Error (%)", size=7)
    return figure


def stopping_stages(table: pd.DataFrame, labels: Labels) -> Figure:
    figure, axes = _panel("Test accuracy (%)", "")
    figure.set_figheight(1 + 0.2 * len(table))
    places = np.arange(len(table))
    for column, label, style in (
        ("start", "k-means start", {"marker": "o", "color": GREY, "markerfacecolor": "none"}),
        ("chosen", "Chosen iteration", {"marker": "D", "color": BLUE, "markersize": 3.5}),
        ("last", "Last", {"marker": "x", "color": VERMILION}),
    ):
        axes.plot(100 * table[column], places, linestyle="", label=label, **style)
    axes.set_yticks(places, [literal(labels[name]) for name in table["dataset"]])
    axes.set_ylim(len(table) - 0.5, -0.5)
    figure.legend(loc="outside upper center", ncols=3, columnspacing=0.8, handletextpad=0.1)
    return figure


def bound(table: pd.DataFrame, _: Labels) -> Figure:
    figure = Figure(figsize=(0.8 * _PAGE_WIDTH, 4.4))
    grid = figure.subplots(2, 2, sharex="col", sharey="row")
    last = table[table["iteration"] == table["iteration"].max()]
    quantities = (
        ("radius", "log10_radius_bound", "radius (Lemma 1)"),
        ("gap_95", "log10_gap_bound", "gap (Theorem 3)"),
    )
    for (by_step, by_size), (measured, bounded, name) in zip(grid, quantities, strict=True):
        for n, rows, colour in _by_size(table):
            by_step.plot(rows["iteration"], rows[bounded], "--", color=colour)
            by_step.plot(rows["iteration"], _log10(rows[measured]), color=colour, label=f"n = {n}")
        by_size.plot(last["n"], last[bounded], "s--", color=INK, label="Bound")
        by_size.plot(last["n"], _log10(last[measured]), "o-", color=INK, label="Measured")
        by_step.set_ylabel(f"log₁₀ {name}")
        by_step.grid()
        by_size.grid()
    by_step.set_xlabel("Iterations T")
    by_size.set_xlabel(f"Training rows n, at T = {last['iteration'].iloc[0]}")
    _log_axis(by_size, last["n"])
    figure.legend(handles=[*by_size.get_lines(), *by_step.get_lines()[1::2]], loc="outside right center")
    figure.suptitle("C₁ is unknown and set to 1; the Lipschitz constants are lower estimates", size=7, color=GREY)
    return figure


def _log10(values: pd.Series) -> Any:
    return np.log10(values.where(values > 0))


def _by_method(column: str, y_label: str, scale: int) -> Callable[[pd.DataFrame, Labels], Figure]:
    def draw(table: pd.DataFrame, labels: Labels) -> Figure:
        figure, axes = _panel("Training rows n", y_label)
        curves: list[Any] = []
        names = []
        for place, (name, rows) in enumerate(table.groupby("method", sort=False)):
            marker, spread = _MARKERS[place % len(_MARKERS)], scale * rows["standard_error"]
            curves.append(
                axes.errorbar(rows["n"], scale * rows[column], spread, marker=marker, mfc="none", elinewidth=0.6)
            )
            names.append(literal(labels[name]))
        _log_axis(axes, table["n"].unique())
        figure.legend(curves, names, loc="outside upper center", ncols=3)
        return figure

    return draw


def adversarial(table: pd.DataFrame, _: Labels) -> Figure:
    figure, axes = _panel("Radius ε", "Test predictions flipped (%)")
    axes.errorbar(table["radius"], 100 * table["risk"], 100 * table["risk_std"], marker="o", elinewidth=0.6)
    axes.set(xlim=(0, None), ylim=(0, 102))
    return figure


def convergence(table: pd.DataFrame, _: Labels) -> Figure:
    figure, axes = _panel("Iteration", "1 − ratio")
    axes.plot(table["iteration"], 1 - table["ratio"], label="Measured")
    axes.plot(table["iteration"], table["weight_decay"], "--", label="Weight decay alone, 2αλ")
    axes.set_ylim(bottom=0)
    axes.legend()
    return figure


DRAWINGS: dict[str, Callable[[pd.DataFrame, Labels], Figure]] = {
    "loss": loss,
    "concentration": concentration,
    "regularization": regularization,
    "stopping_curves": stopping_curves,
    "stopping_stages": stopping_stages,
    "bound": bound,
    "stability": _by_method("stability", "Mean change in test error (points)", 100),
    "rademacher": _by_method("rademacher", "Rademacher complexity, lower estimate", 1),
    "adversarial": adversarial,
    "convergence": convergence,
}
