"""What the theory's drawings share. Every figure is one column wide, so that it can be read on a phone.

Matplotlib is imported only to draw, so that a job that measures does not wait for it.
"""

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from smilebench.reporting.figures.style import COLUMN_WIDTH

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MARKERS = "osD^vP*X<"
SHARE = "Larger class (%)"
GAP_PANELS = (("gap", "Gap in loss", 1), ("error_gap", "Gap in error (points)", 100))  # column, title and scale


class Canvas:
    """An empty figure for an experiment to draw on, and the labels of the datasets or methods in its table."""

    def __init__(self, labels: dict[str, str]) -> None:
        from matplotlib.figure import Figure

        self.figure, self.labels = Figure(), labels

    def panels(self, height: float, rows: int = 1, columns: int = 1, **options: Any) -> Any:
        self.figure.set_size_inches(COLUMN_WIDTH, height)
        grid = self.figure.subplots(rows, columns, **options)
        for axes in self.figure.axes:
            axes.grid()
        return grid

    def legend(self, handles: list[Any], columns: int = 3) -> None:
        self.figure.legend(
            handles=handles, loc="outside upper center", ncols=columns, columnspacing=1, handletextpad=0.4
        )


def log_axis(axes: "Axes", ticks: Any) -> None:
    """Give the x axis these ticks. It stays linear where 0 must be shown, which a logarithmic axis would drop."""
    if min(ticks) > 0:
        axes.set_xscale("log")
    axes.set_xticks(list(ticks), [f"{tick:g}" for tick in ticks])
    axes.set_xticks([], minor=True)


def shaded(table: pd.DataFrame, column: str = "n") -> list[tuple[Any, pd.DataFrame, Any]]:
    """Each value with its rows and a colour. None is pale, which a page in dark mode would turn nearly black."""
    from matplotlib import colormaps

    groups = list(table.groupby(column))
    colours = colormaps["plasma"](np.linspace(0.68, 0, len(groups)))
    return [(value, rows, colour) for (value, rows), colour in zip(groups, colours, strict=True)]


def with_band(axes: "Axes", x: Any, rows: pd.DataFrame, column: str, scale: float = 1, **style: Any) -> None:
    """Draw a mean and its interval."""
    (line,) = axes.plot(x, scale * rows[column], **style)
    low, high = scale * rows[f"{column}_low"], scale * rows[f"{column}_high"]
    axes.fill_between(x, low, high, color=line.get_color(), alpha=0.15, lw=0)


def plot_share(axes: "Axes", x: Any, rows: pd.DataFrame, **style: Any) -> None:
    """Draw the share of predictions in the larger class, which shows a collapse."""
    axes.plot(x, 100 * rows["larger_class_share"], clip_on=False, **style)
    axes.set(ylabel=SHARE, ylim=(0, 100), yticks=[0, 50, 100])


def plot_radii(axes: "Axes", share: "Axes", table: pd.DataFrame) -> None:
    """Draw the curves of Figure 2, one to a sample size, and below them the larger class's share."""
    for n, rows, colour in shaded(table):
        axes.plot(rows["iteration"], rows["radius"], color=colour, label=f"n = {n}")
        plot_share(share, rows["iteration"], rows, color=colour)
