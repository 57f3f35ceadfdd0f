"""Score against time, with the Pareto front."""

from typing import Any

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator

from smilebench.reporting.costs import Costs
from smilebench.reporting.figures.methods import far_below, key_lines, labels_of, look
from smilebench.reporting.figures.style import COLUMN_WIDTH, GREY, INK, LINE_HEIGHT, text_width, write_key
from smilebench.reporting.results import Results
from smilebench.reporting.text import listing, points

_PLOT_WIDTH = 2.6  # inches, with its axis
_LABEL_START = 1.04  # of the axes' width
_LEADER: dict[str, Any] = {"color": GREY, "alpha": 0.45, "lw": 0.4}


def timed(standings: pd.DataFrame) -> pd.DataFrame:
    """The rows that have a place in the figure."""
    return standings[standings["average"].notna() & (standings["total_seconds"] > 0)]


def pareto_front(standings: pd.DataFrame) -> pd.DataFrame:
    """The rows that no other beats in score or time without being worse in the other, quickest first."""
    by_time = standings.sort_values(["total_seconds", "average"], ascending=[True, False])
    return by_time[by_time["average"] > by_time["average"].cummax().shift(fill_value=-1)]


def draw_accuracy_cost(results: Results, standings: pd.DataFrame) -> Figure:
    """The names stand in a column in the order of the scores, each with a line to its dot, so that none collide."""
    rows = timed(standings)
    is_far = far_below(rows["average"])
    shown, front = rows[~is_far], pareto_front(rows)
    labels, flags = labels_of(results, standings.index)
    key = ["The step line is the Pareto front: nothing quicker scores as high.", *flags, *Costs(results).remarks]
    if far := [f"{labels[name]} ({points(average)})" for name, average in rows.loc[is_far, "average"].items()]:
        key.append(f"Far below: {listing(far)}.")
    if absent := [labels[name] for name in standings.index.difference(rows.index, sort=False)]:
        key.append(f"Without a mean or a time: {listing(absent)}.")
    lines = key_lines(results, shown.index, key)

    width = max(COLUMN_WIDTH, _PLOT_WIDTH + text_width(labels[name] for name in shown.index))
    figure = Figure(figsize=(width, 0.7 + LINE_HEIGHT * len(lines) + max(1.6, 0.14 * len(shown))))
    axes = figure.subplots()
    right = shown["total_seconds"].max() * 3
    axes.set(xscale="log", xlim=(shown["total_seconds"].min() / 4, right))  # with a power of ten between them
    for place, (name, row) in enumerate(shown.iterrows()):
        colour, marker, _ = look(results, name)
        axes.plot(row["total_seconds"], row["average"], marker, color=colour, mec="white", mew=0.4, clip_on=False)
        axes.annotate(
            labels[name],
            (row["total_seconds"], row["average"]),
            (_LABEL_START, 1 - (place + 0.5) / len(shown)),
            textcoords="axes fraction",
            va="center",
            weight="bold" if name in front.index else "normal",
            arrowprops={"arrowstyle": "-", "relpos": (0, 0.5), "patchA": None, "shrinkB": 0, **_LEADER},
            annotation_clip=False,
            zorder=0,
        )
    axes.set_ylim(axes.get_ylim())  # a front that starts far below must not widen it
    times, scores = [*front["total_seconds"], right], [*front["average"], front["average"].max()]
    axes.step(times, scores, where="post", color=INK, lw=0.8, zorder=1)
    axes.set(xlabel="Processor seconds a split, with tuning\n(median over datasets)")
    axes.set_ylabel(f"Mean {results.metric_words} (%)")
    axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
    axes.yaxis.set_major_locator(MaxNLocator(6))
    axes.ticklabel_format(axis="y", useOffset=False)
    axes.minorticks_off()
    write_key(figure, lines)
    return figure
