"""A sweep's table, and its figure: a panel to a dataset, and a line with a band to a method."""

import math
from collections import Counter
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from smilebench._files import guard
from smilebench.config.methods import Method
from smilebench.config.model import Config, Sweep
from smilebench.config.sources import Source
from smilebench.metrics import METRICS
from smilebench.reporting.figures import style
from smilebench.reporting.figures.style import COLUMN_WIDTH, fit_label, save_figure
from smilebench.store.scores import write_scores

_COLOURS = [style.BLUE, style.GREEN, style.ORANGE, style.PURPLE, style.SKY, style.INK]
_MARKERS = "os^vPX*<>ph"  # eleven, so that a pair of colour and marker returns only after 66 methods
_AXIS_TITLES = {"train_fraction": "Share of the rows used for training", "seed": "Seed"}
_CHARACTERS_PER_INCH = 18


def write_sweep(
    scores: pd.DataFrame, config: Config, datasets: list[Source], methods: list[Method], folder: Path
) -> None:
    """`scores` has the columns of scores.csv, and the values' texts under the swept key."""
    sweep = config.swept
    assert sweep
    words = [value for value in sweep.values if isinstance(value, str)]  # a negative number needs no guard
    table = scores.replace({sweep.key: {word: guard(word) for word in words}})
    write_scores(folder / "sweep.csv", table.rename(columns={sweep.key: guard(sweep.key)}))
    save_figure(partial(draw_sweep, scores, config, datasets, methods), folder / "sweep")


def draw_sweep(scores: pd.DataFrame, config: Config, datasets: list[Source], methods: list[Method]) -> Figure:
    sweep, metric = config.swept, config.metrics[0]
    assert sweep
    results = scores.dropna(subset=metric)
    methods = [method for method in methods if method.name in set(results["method"])]
    looks, (places, scale) = _looks(methods, sweep, config.focus), _places(sweep)
    n_rows = math.ceil(len(datasets) / 4)
    n_columns = math.ceil(len(datasets) / n_rows)
    width = COLUMN_WIDTH if n_columns == 1 else 2 * COLUMN_WIDTH
    figure = Figure(figsize=(width, 0.3 + n_rows * (1.45 if n_rows > 1 else 2)))
    is_partial = False
    for number, (source, title) in enumerate(zip(datasets, _labels(datasets), strict=True), start=1):
        axes = figure.add_subplot(n_rows, n_columns, number, title=title, xscale=scale)
        here = results[results["dataset"] == source.name]
        for method, rows in here.groupby("method", sort=False):
            points = (100 * rows[metric]).groupby(rows[sweep.key]).agg(["mean", "std", "count"]).reindex(places.index)
            lacks_splits = (points["count"] < source.protocol.n_splits).to_numpy()
            _draw_line(axes, places.to_numpy(), points, lacks_splits, looks[str(method)])
            is_partial |= lacks_splits.any()
        _finish_panel(axes, places, (width - 0.2) / n_columns - 0.4, is_empty=here.empty)

    has_bands = any(source.protocol.n_splits > 1 for source in datasets)
    y_title = f"{METRICS[metric].heading} (%)" + (", mean ± s.d." if has_bands else "")
    # With one row of panels, the figure's middle may lie in the legend.
    write_y_title = figure.supylabel if n_rows > 1 else figure.axes[0].set_ylabel
    write_y_title(y_title, size="medium")
    swept = next((method.label for method in methods if method.name == sweep.method), sweep.method)
    parameter = "k" if sweep.parameter == "neighbors" else sweep.parameter
    write_x_title = figure.supxlabel if len(datasets) > 1 else figure.axes[0].set_xlabel
    write_x_title(_AXIS_TITLES.get(sweep.key) or fit_label(f"{parameter} of {swept}", 60), size="medium")
    entries = [
        Line2D([], [], label=label + _k(method), **looks[method.name])
        for method, label in zip(methods, _labels(methods), strict=True)
    ]
    if is_partial:
        entries.append(Line2D([], [], label="Some splits missing", ls="", marker="o", color=style.GREY, mfc="white"))
    _add_legend(figure, entries)
    return figure


def _places(sweep: Sweep) -> tuple[pd.Series, str]:
    """Each value's place on the axis, by its text; and the axis's scale."""
    if not all(type(value) in (int, float) and math.isfinite(value) for value in sweep.values) or sweep.key == "seed":
        return pd.Series(range(len(sweep.values)), sweep.texts), "linear"
    numbers = pd.Series(sweep.values, sweep.texts, float).sort_values()
    if sweep.key == "train_fraction" or len(numbers) < 2 or not _is_crowded(numbers):
        return numbers, "linear"
    if numbers.min() > 0:
        return numbers, "log"
    return numbers.rank(), "linear"  # such as 0, 0.01, 0.1, 1


def _is_crowded(numbers: pd.Series) -> bool:
    gaps = np.diff(numbers)
    return bool(gaps[0] < 0.3 * gaps.mean())


def _looks(methods: list[Method], sweep: Sweep, focus: str) -> dict[str, dict[str, Any]]:
    """The swept method, or else the focus, stands out. Controls are dashed."""
    leader, looks = sweep.method or focus, {}
    for number, method in enumerate(sorted(methods, key=lambda method: method.name == leader)):
        look = {"color": _COLOURS[number % len(_COLOURS)], "marker": _MARKERS[number % len(_MARKERS)], "lw": 0.8}
        if method.name == leader:
            look = {"color": style.VERMILION, "marker": "D", "lw": 1.5, "zorder": 3}
        looks[method.name] = look | {"ls": "--" if method.role == "control" else "-", "ms": 3, "mew": 0.6}
    return looks


def _draw_line(axes: Axes, x: np.ndarray, points: pd.DataFrame, hollow: np.ndarray, look: dict[str, Any]) -> None:
    """A point without a result is a gap in the line."""
    mean, spread = points["mean"].to_numpy(), points["std"].to_numpy()
    low, high = mean - spread, mean + spread
    alpha, zorder = (0.25, 1.5) if "zorder" in look else (0.1, 1)  # the leader's band is darker, and on top
    axes.fill_between(x, low, high, color=look["color"], alpha=alpha, lw=0, zorder=zorder)
    lacks_band = np.pad(np.isnan(spread), 1, constant_values=True)
    alone = lacks_band[:-2] & lacks_band[2:]  # its band has no width
    axes.vlines(x[alone], low[alone], high[alone], color=look["color"], alpha=0.4)
    axes.plot(x, mean, **look)
    unfilled: dict[str, Any] = look | {"ls": "", "mfc": "white"}
    axes.plot(x[hollow], mean[hollow], **unfilled)


def _finish_panel(axes: Axes, places: pd.Series, inches: float, is_empty: bool) -> None:
    """Every value has a tick, and a label if that leaves room for the one before."""
    axes.update_datalim([(place, 0) for place in places], updatey=False)
    axes.autoscale_view()
    axes.set_xticks(places.to_numpy())
    axes.minorticks_off()
    shares = (axes.transScale + axes.transLimits).transform([(place, 0) for place in places])[:, 0]
    labels, positions = [], [-math.inf]  # in characters
    for text, position in zip(places.index, shares * inches * _CHARACTERS_PER_INCH, strict=True):
        has_room = position - positions[-1] >= 2  # the height of a line
        labels.append(fit_label(text, 16) if has_room else "")
        positions += [position] if has_room else []
    widths = np.array([len(label) + 0.5 for label in labels if label])
    would_touch = (np.diff(positions[1:]) < (widths[1:] + widths[:-1]) / 2).any()
    axes.set_xticklabels(labels, rotation=90 if would_touch else 0)
    axes.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    axes.ticklabel_format(axis="y", useOffset=False)
    axes.grid(axis="y")
    if is_empty:
        axes.set_yticks([])
        axes.text(0.5, 0.5, "No results", ha="center", va="center", color=style.GREY, transform=axes.transAxes)


def _add_legend(figure: Figure, entries: list[Line2D]) -> None:
    """Above the panels. The figure grows by it."""
    if not entries:
        return
    labels = [str(entry.get_label()) for entry in entries]
    most = max(1, int(figure.get_figwidth() * _CHARACTERS_PER_INCH / (max(map(len, labels)) + 5)))
    n_rows = math.ceil(len(entries) / most)
    figure.legend(entries, labels, loc="outside upper center", ncols=math.ceil(len(entries) / n_rows), columnspacing=1)
    figure.set_figheight(figure.get_figheight() + 0.1 + 0.145 * n_rows)


def _labels(entries: Sequence[Source | Method]) -> list[str]:
    """Entries that share a title go by their names."""
    uses = Counter(entry.label for entry in entries)
    return [fit_label(entry.label if uses[entry.label] == 1 else entry.name, 28) for entry in entries]


def _k(method: Method) -> str:
    if len(method.neighbors) > 1:
        return " (k tuned)"
    return "".join(f" (k={k})" for k in method.neighbors if f"{k}-NN" not in method.label)
