"""The drawings of overfitting, smoothness, the optimisers and capacity."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from smilebench.reporting.figures.style import BLUE, GREEN, GREY, INK, ORANGE, PURPLE, SKY, VERMILION, literal
from smilebench.reporting.wording import count, shorten
from smilebench.theory._axes import MARKERS, Labels, draw_share, legend_above, panels, shaded, with_band
from smilebench.theory._own_findings import OPTIMIZER_TITLES

_FLOOR = 1e-10  # of the optimisers' logarithmic axes


def overfitting(table: pd.DataFrame, labels: Labels) -> Figure:
    groups = list(table[table["iteration"] > 0].groupby("dataset", sort=False))
    figure, grid = panels(0.6 + 1.4 * len(groups), len(groups), 3, sharex=True, squeeze=False)
    columns = (
        ("gap", "Gap in loss", 1),
        ("error_gap", "Gap in error (points)", 100),
        ("test_error", "Test error (%)", 100),
    )
    colours = {n: colour for n, _, colour in shaded(table)}
    for line, (dataset, of_dataset) in zip(grid, groups, strict=True):
        for axes, (column, title, scale) in zip(line, columns, strict=True):
            for n, rows in of_dataset.groupby("n"):
                with_band(axes, rows["iteration"], rows, column, scale, color=colours[n])
                stop = rows.iloc[0]
                axes.plot(stop["stop_iteration_median"], scale * stop[f"stop_{column}"], "o", color=colours[n], mec=INK)
            axes.set_xscale("log")
            if dataset == groups[0][0]:
                axes.set_title(title, size=7)
        line[0].set_ylabel(literal(shorten(labels[dataset], 24)))
    grid[-1, 1].set_xlabel("Steps T")
    sizes = [Line2D([], [], color=colour, label=f"n = {n}") for n, colour in colours.items()]
    stop = Line2D([], [], ls="", marker="o", color="white", mec=INK, label="Early stop")
    legend_above(figure, [*sizes, stop], 4)
    return figure


def smoothness(table: pd.DataFrame, _: Labels) -> Figure:
    figure, grid = panels(5.2, 4, 2, sharex="col", height_ratios=[3, 3, 3, 2])
    for (spectrum, local, c2, share), (_name, rows) in zip(grid.T, table.groupby("path", sort=False), strict=True):
        steps, first = rows["iteration"], rows.iloc[0]
        spectrum.set_title(f"λ = {first['regularization']:g}, α = {first['learning_rate']:g}")
        spectrum.plot(steps, rows["largest_eigenvalue"], color=GREEN, label="Largest eigenvalue")
        spectrum.plot(steps, rows["smallest_eigenvalue"], "--", color=ORANGE, label="Smallest eigenvalue")
        local.axhline(0, color=GREY, lw=0.6)
        local.plot(steps, 1000 * (rows["local_constant"] - 1), color=BLUE)
        c2.plot(steps, rows["log10_c2_paper"], "--", color=VERMILION, label="By the paper's η")
        c2.plot(steps, rows["log10_c2_local"], color=BLUE, label="By the local η")
        draw_share(share, steps, rows, color=GREY)
        share.set_xlabel("Steps T")
    share.set_ylabel("")
    for axes, label in zip(grid[:3, 0], ("Hessian", "(Local η − 1) × 1000", "log₁₀ C₂"), strict=True):
        axes.set_ylabel(label)
    legend_above(figure, [*spectrum.get_lines(), *c2.get_lines()], 2)
    return figure


def optimizers(table: pd.DataFrame, _: Labels) -> Figure:
    figure, (upper, lower) = panels(4.8, 2, sharex=True)
    colours = (INK, BLUE, GREY, SKY, VERMILION, ORANGE, GREEN, GREEN, PURPLE)
    dashes = ("-", "-", ":", "--", "-", "--", ":", "-", "-.")
    for (name, title), colour, dash, marker in zip(OPTIMIZER_TITLES.items(), colours, dashes, MARKERS, strict=True):
        rows = table[(table["optimizer"] == name) & (table["passes"] > 0)]
        style = {"color": colour, "ls": dash, "marker": marker, "markevery": [-1] if len(rows) else [], "label": title}
        for axes, column in ((upper, "excess"), (lower, "smallest_squared_gradient")):
            axes.plot(rows["passes"], rows[column].clip(lower=_FLOOR), **style)
    upper.set(xscale="log", yscale="log", ylabel="F − F*")
    lower.set(yscale="log", xlabel="Passes over the rows", ylabel="Smallest squared gradient norm so far")
    legend_above(figure, upper.get_lines())
    return figure


def optimizers_concentration(table: pd.DataFrame, _: Labels) -> Figure:
    figure, grid = panels(3.4, 2, 2, sharex=True, sharey="row", height_ratios=[2, 1])
    for (axes, share), (name, of_optimizer) in zip(grid.T, table.groupby("optimizer", sort=False), strict=True):
        for n, rows, colour in shaded(of_optimizer):
            axes.plot(rows["iteration"], rows["radius"], color=colour, label=f"n = {n}")
            draw_share(share, rows["iteration"], rows, color=colour)
        axes.set_title(OPTIMIZER_TITLES[name])
        share.set_xlabel("Steps T")
    share.set_ylabel("")
    grid[0, 0].set(ylabel="Distance, 95th percentile", ylim=(0, None))
    legend_above(figure, axes.get_lines())
    return figure


def capacity(table: pd.DataFrame, _: Labels) -> Figure:
    figure, grid = panels(5.6, 4, 2, sharex=True)
    *measured, bound, share = grid.flat[:7]
    columns = (
        ("gap", "Gap in loss", 1),
        ("error_gap", "Gap in error (points)", 100),
        ("stability", "Stability in error (points)", 100),
        ("loss_stability", "Stability in loss", 1),
        ("rademacher", "Rademacher estimate", 1),
    )
    grid_values = table["regularization"].unique()
    places = np.arange(len(grid_values))  # evenly spaced, since the grid may hold 0
    for place, (prototypes, rows, colour) in enumerate(shaded(table, "n_prototypes")):
        style = {"color": colour, "marker": MARKERS[place % len(MARKERS)], "markersize": 2.5}
        for axes, (column, title, scale) in zip(measured, columns, strict=True):
            with_band(axes, places, rows, column, scale, **style)
            axes.set_title(title, size=7)
        bound.plot(places, rows["log10_gap_bound"], label=count(prototypes, "prototype"), **style)
        draw_share(share, places, rows, **style)
    bound.set_title("log₁₀ of Theorem 3's bound", size=7)
    share.set_title(share.get_ylabel(), size=7)
    share.set_ylabel("")
    share.set_xticks(places, [f"{value:g}" for value in grid_values])
    for axes in (bound, share):
        axes.set_xlabel("Regularisation λ")
        axes.tick_params(labelbottom=True)
    grid[-1, -1].axis("off")
    grid[-1, -1].legend(handles=bound.get_lines(), loc="center").set_in_layout(False)
    return figure
