"""What the theory's drawings share. Every figure is one column wide, so that it can be read on a phone."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator

from smilebench.reporting.figures.style import COLUMN_WIDTH

Labels = dict[str, str]

MARKERS = "osD^vP*X<"
SHARE = "Larger class (%)"


def panels(height: float, rows: int = 1, columns: int = 1, **options: Any) -> tuple[Figure, Any]:
    figure = Figure(figsize=(COLUMN_WIDTH, height))
    grid = figure.subplots(rows, columns, **options)
    for axes in figure.axes:
        axes.grid()
    return figure, grid


def legend_above(figure: Figure, handles: list[Any], columns: int = 3) -> None:
    figure.legend(handles=handles, loc="outside upper center", ncols=columns, columnspacing=1, handletextpad=0.4)


def log_axis(axes: Axes, ticks: Any) -> None:
    """Linear where 0 must be shown, since a logarithmic axis would drop it."""
    if min(ticks) > 0:
        axes.set_xscale("log")
    axes.set_xticks(list(ticks), [f"{tick:g}" for tick in ticks])
    axes.xaxis.set_minor_locator(NullLocator())


def shaded(table: pd.DataFrame, column: str = "n") -> list[tuple[Any, pd.DataFrame, Any]]:
    """Each value with its rows and a colour; darker is larger."""
    groups = list(table.groupby(column))
    colours = colormaps["viridis"](np.linspace(0.85, 0, len(groups)))
    return [(value, rows, colour) for (value, rows), colour in zip(groups, colours, strict=True)]


def with_band(axes: Axes, x: Any, rows: pd.DataFrame, column: str, scale: float = 1, **style: Any) -> None:
    """A mean and its interval."""
    (line,) = axes.plot(x, scale * rows[column], **style)
    low, high = scale * rows[f"{column}_low"], scale * rows[f"{column}_high"]
    axes.fill_between(x, low, high, color=line.get_color(), alpha=0.15, lw=0)


def draw_share(axes: Axes, x: Any, rows: pd.DataFrame, **style: Any) -> None:
    """The share of predictions in the larger class, which shows a collapse."""
    axes.plot(x, 100 * rows["larger_class_share"], clip_on=False, **style)
    axes.set(ylabel=SHARE, ylim=(0, 100), yticks=[0, 50, 100])
