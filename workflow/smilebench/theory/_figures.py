"""One drawing per theory table. Each takes the table and the display names of datasets or methods."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from smilebench.reporting.figures.style import BLUE, GREY, INK, VERMILION, literal
from smilebench.reporting.wording import shorten
from smilebench.theory import _own_figures
from smilebench.theory._axes import MARKERS, SHARE, Labels, draw_share, legend_above, log_axis, panels, shaded


def loss(table: pd.DataFrame, _: Labels) -> Figure:
    figure, axes = panels(2.6)
    axes.plot(table["margin"], table["loss"], label="Loss l(a)")
    axes.plot(table["margin"], table["slope"], "--", label="Derivative l′(a)")
    axes.set_xlabel("Margin a = y h(x)")
    axes.legend()
    return figure


def concentration(table: pd.DataFrame, _: Labels) -> Figure:
    figure, (axes, share) = panels(3.6, 2, sharex=True, height_ratios=[2.2, 1])
    for n, rows, colour in shaded(table):
        axes.plot(rows["iteration"], rows["radius"], color=colour, label=f"n = {n}")
        draw_share(share, rows["iteration"], rows, color=colour)
    axes.set(ylabel="Distance, 95th percentile", ylim=(0, None))
    share.set_xlabel("Iteration")
    legend_above(figure, axes.get_lines())
    return figure


def regularization(table: pd.DataFrame, _: Labels) -> Figure:
    figure, (upper, lower, share) = panels(4.6, 3, sharex=True, height_ratios=[2, 2, 1])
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
    draw_share(share, grid, table, color=GREY, marker="o")
    log_axis(share, grid)
    share.set_xlabel("Regularisation λ")
    return figure


def stopping_curves(table: pd.DataFrame, labels: Labels) -> Figure:
    groups = list(table.groupby("dataset", sort=False))
    columns = min(len(groups), 2)
    lines = -(-len(groups) // columns)
    figure, grid = panels(1 + 1.05 * lines, lines, columns, squeeze=False)
    for axes, (name, rows) in zip(grid.flat, groups, strict=False):
        axes.grid(False)
        axes.plot(rows["iteration"], 100 * rows["train_error"], color=BLUE, label="Training error")
        axes.plot(rows["iteration"], 100 * rows["test_error"], "--", color=VERMILION, label="Test error")
        chosen = rows.loc[rows["chosen"], "iteration"].item()
        axes.axvline(chosen, color=INK, linestyle=":", linewidth=0.9, label="Chosen iteration")
        axes.set_title(literal(shorten(labels[name], 22)))
        share = axes.twinx()
        draw_share(share, rows["iteration"], rows, color=GREY, lw=0.6, label="Larger class (right axis)")
        share.set_ylabel("")
        share.tick_params(colors=GREY)
    for unused in grid.flat[len(groups) :]:
        unused.remove()
    legend_above(figure, [*axes.get_lines(), *share.get_lines()], 2)
    figure.supxlabel("Iteration", size=7)
    figure.supylabel("Per cent", size=7)
    return figure


def stopping_stages(table: pd.DataFrame, labels: Labels) -> Figure:
    figure, (axes, share) = panels(1 + 0.2 * len(table), 1, 2, sharey=True, width_ratios=[2, 1])
    places = np.arange(len(table))
    for column, label, style in (
        ("start", "k-means start", {"marker": "o", "color": GREY, "markerfacecolor": "none"}),
        ("chosen", "Chosen iteration", {"marker": "D", "color": BLUE, "markersize": 3.5}),
        ("last", "Last", {"marker": "x", "color": VERMILION}),
    ):
        axes.plot(100 * table[column], places, linestyle="", label=label, **style)
        share.plot(100 * table[f"larger_class_share_{column}"], places, linestyle="", **style)
    axes.set_yticks(places, [literal(shorten(labels[name], 22)) for name in table["dataset"]])
    axes.set(xlabel="Test accuracy (%)", ylim=(len(table) - 0.5, -0.5))
    share.set_xlabel(SHARE)
    legend_above(figure, axes.get_lines())
    return figure


def bound(table: pd.DataFrame, _: Labels) -> Figure:
    figure, grid = panels(4.6, 2, 2, sharex="col", sharey="row")
    last = table[table["iteration"] == table["iteration"].max()]
    quantities = (
        ("radius", "log10_radius_bound", "distance (Lemma 1)"),
        ("gap_95", "log10_gap_bound", "gap in loss (Theorem 3)"),
    )
    for (by_step, by_size), (measured, bounded, name) in zip(grid, quantities, strict=True):
        for n, rows, colour in shaded(table):
            by_step.plot(rows["iteration"], rows[bounded], "--", color=colour)
            by_step.plot(rows["iteration"], _log10(rows[measured]), color=colour, label=f"n = {n}")
        by_size.plot(last["n"], last[bounded], "s--", color=INK, label="Bound")
        by_size.plot(last["n"], _log10(last[measured]), "o-", color=INK, label="95th percentile")
        by_step.set_ylabel(f"log₁₀ {name}")
    handles = [*by_size.get_lines(), *by_step.get_lines()[1::2]]
    vacuous = [axes.axhline(0, color=VERMILION, lw=0.8, label="Vacuous above") for axes in grid[1]]
    by_step.set_xlabel("Iterations T")
    by_size.set(xlabel=f"Rows n, at T = {last['iteration'].iloc[0]}", xticks=last["n"])
    legend_above(figure, [vacuous[0], *handles])
    figure.supxlabel("C₁ is unknown and set to 1;\nthe Lipschitz constants are lower estimates", size=7, color=GREY)
    return figure


def _log10(values: pd.Series) -> Any:
    return np.log10(values.where(values > 0))


def _by_method(column: str, y_label: str, scale: int) -> Callable[[pd.DataFrame, Labels], Figure]:
    def draw(table: pd.DataFrame, labels: Labels) -> Figure:
        figure, (axes, share) = panels(3.6, 2, sharex=True, height_ratios=[2.2, 1])
        curves: list[Any] = []
        names = []
        for place, (name, rows) in enumerate(table.groupby("method", sort=False)):
            style = {"marker": MARKERS[place % len(MARKERS)], "mfc": "none"}
            spread = scale * rows["standard_error"]
            curves.append(axes.errorbar(rows["n"], scale * rows[column], spread, elinewidth=0.6, **style))
            draw_share(share, rows["n"], rows, **style)
            names.append(literal(shorten(labels[name], 20)))
        axes.set_ylabel(y_label)
        share.set_xlabel("Training rows n")
        log_axis(share, table["n"].unique())
        figure.legend(curves, names, loc="outside upper center", ncols=3, columnspacing=1)
        return figure

    return draw


def adversarial(table: pd.DataFrame, _: Labels) -> Figure:
    figure, axes = panels(2.6)
    axes.errorbar(table["radius"], 100 * table["risk"], 100 * table["risk_std"], marker="o", elinewidth=0.6)
    axes.set(xlabel="Radius ε", ylabel="Test predictions flipped (%)", xlim=(0, None), ylim=(0, 102))
    return figure


def convergence(table: pd.DataFrame, _: Labels) -> Figure:
    figure, (axes, share) = panels(3.3, 2, sharex=True, height_ratios=[2.2, 1])
    axes.plot(table["iteration"], 1 - table["ratio"], label="Measured")
    axes.plot(table["iteration"], table["weight_decay"], "--", label="Weight decay alone, 2αλ")
    axes.set(ylabel="1 − ratio", ylim=(0, None))
    axes.legend()
    draw_share(share, table["iteration"], table, color=GREY)
    share.set_xlabel("Iteration")
    return figure


DRAWINGS: dict[str, Callable[[pd.DataFrame, Labels], Figure]] = {
    "loss": loss,
    "concentration": concentration,
    "regularization": regularization,
    "stopping_curves": stopping_curves,
    "stopping_stages": stopping_stages,
    "bound": bound,
    "overfitting": _own_figures.overfitting,
    "smoothness": _own_figures.smoothness,
    "optimizers": _own_figures.optimizers,
    "optimizers_concentration": _own_figures.optimizers_concentration,
    "capacity": _own_figures.capacity,
    "stability": _by_method("stability", "Mean change in test error (points)", 100),
    "rademacher": _by_method("rademacher", "Rademacher, lower estimate", 1),
    "adversarial": adversarial,
    "convergence": convergence,
}
