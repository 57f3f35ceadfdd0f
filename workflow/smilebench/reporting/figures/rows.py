"""A plot with a labelled row for each entry, and columns of text beside it. The figure widens to fit the texts."""

from collections.abc import Sequence
from typing import NamedTuple

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from smilebench.reporting.figures.style import COLUMN_WIDTH, LINE_HEIGHT, text_width, write_key

_LEAST_PLOT_WIDTH = 1.25  # inches, like the rest
_MARGINS, _GAP = 0.15, 0.1


class Column(NamedTuple):
    """Its heading, and a text for each row."""

    heading: str
    texts: list[str]


def draw_rows(
    labels: Sequence[str], columns: Sequence[Column], key: list[str], row_height: float = 0.16, spare: float = 0
) -> tuple[Figure, Axes]:
    """The figure and its plot. With a `spare` width, a last panel of that width is left for the caller."""
    widths = [text_width([*column.heading.split("\n"), *column.texts]) * 1.07 + _GAP for column in columns]
    others = [*widths, *([spare] if spare else [])]
    taken = _MARGINS + text_width(labels) + sum(others)
    plot_width = max(COLUMN_WIDTH - taken, _LEAST_PLOT_WIDTH)
    height = 0.85 + LINE_HEIGHT * len(key) + row_height * len(labels)
    figure = Figure(figsize=(taken + plot_width, height))
    figure.set_layout_engine("constrained", w_pad=0.02, wspace=0)
    panels = figure.subplots(1, 1 + len(others), sharey=True, width_ratios=[plot_width, *others], squeeze=False)[0]
    panels[0].set(yticks=range(len(labels)), yticklabels=labels, ylim=(len(labels) - 0.5, -0.5))
    for axes in panels:
        axes.spines["left"].set_visible(False)
        axes.tick_params(axis="y", length=0)
        axes.grid(axis="y")
    for axes, column in zip(panels[1:], columns, strict=False):
        axes.set_axis_off()
        axes.set_title(column.heading, loc="right")
        for row, text in enumerate(column.texts):
            axes.text(1, row, text, transform=axes.get_yaxis_transform(), ha="right", va="center", in_layout=False)
    write_key(figure, key)
    return figure, panels[0]
