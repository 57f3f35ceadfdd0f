"""A sweep's table, and its figure: a panel to a dataset, with a line to a method or, for two keys, a heat map."""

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
from smilebench.config.model import Config, as_text
from smilebench.config.sources import Source
from smilebench.metrics import METRICS
from smilebench.reporting.figures import style
from smilebench.reporting.figures.style import COLUMN_WIDTH, fit_label, save_figure
from smilebench.store.scores import write_scores

_COLOURS = [style.BLUE, style.GREEN, style.ORANGE, style.PURPLE, style.SKY, style.INK]
_MARKERS = "os^vPX*<>ph"  # eleven, so that a pair of colour and marker returns only after 66 methods
_AXIS_TITLES = {"train_fraction": "Share of the rows used for training", "n_components": "Dimensions"}
_TILE_WIDTH, _TILE_HEIGHT = 0.33, 0.22  # the least inches for a mean in a heat map
_CHARACTERS_PER_INCH = 18


def write_sweep(
    scores: pd.DataFrame, config: Config, datasets: list[Source], methods: list[Method], folder: Path
) -> None:
    """Write sweep.csv and its figure. `scores` has the columns of scores.csv, and the swept keys' values as text."""
    # A negative number needs no guard.
    guarded = {key: {word: guard(word) for word in config.sweep[key] if isinstance(word, str)} for key in config.sweep}
    write_scores(folder / "sweep.csv", scores.replace(guarded).rename(columns=guard))
    save_figure(partial(draw_sweep, scores, config, datasets, methods), folder / "sweep")


def draw_sweep(scores: pd.DataFrame, config: Config, datasets: list[Source], methods: list[Method]) -> Figure:
    """The leading metric against the swept keys."""
    results = scores.assign(percent=100 * scores[config.metrics[0]]).dropna(subset="percent")
    draw = _lines if len(config.sweep) == 1 else _heat_maps
    return draw(results, config, datasets, methods)


def _panels(datasets: list[Source], x_title: str, y_title: str, least: Sequence[float] = (0, 0)) -> Figure:
    """With axes for each dataset, which are at `least` so many inches wide and high."""
    n_rows = math.ceil(len(datasets) / 4)
    n_columns = math.ceil(len(datasets) / n_rows)
    width = max(COLUMN_WIDTH * min(n_columns, 2), 0.2 + n_columns * (least[0] + 0.4))
    figure = Figure(figsize=(width, 0.3 + n_rows * max(1.45 if n_rows > 1 else 2, least[1] + 0.6)))
    for number, title in enumerate(_labels(datasets), start=1):
        axes = figure.add_subplot(n_rows, n_columns, number, title=title)
    # With one row of panels, the figure's middle may lie in the legend.
    write_y_title = figure.supylabel if n_rows > 1 else figure.axes[0].set_ylabel
    write_y_title(y_title, size="medium")
    write_x_title = figure.supxlabel if len(datasets) > 1 else axes.set_xlabel
    write_x_title(x_title, size="medium")
    return figure


def _lines(results: pd.DataFrame, config: Config, datasets: list[Source], methods: list[Method]) -> Figure:
    (key,) = config.sweep
    methods = [method for method in methods if method.name in set(results["method"])]
    looks, (places, scale) = _looks(methods, _leader(config)), _places(key, config)
    spread = ", mean ± s.d." if any(source.protocol.n_splits > 1 for source in datasets) else ""
    figure = _panels(datasets, _axis_title(key, methods), f"{METRICS[config.metrics[0]].heading} (%){spread}")
    is_partial = False
    for source, axes in zip(datasets, figure.axes, strict=True):
        axes.set_xscale(scale)
        here = results[results["dataset"] == source.name]
        for method, rows in here.groupby("method", sort=False):
            points = rows.groupby(key)["percent"].agg(["mean", "std", "count"]).reindex(places.index)
            points["place"], n_splits = places, source.protocol.n_splits
            is_whole = points["count"] >= n_splits
            _draw_line(axes, places.to_numpy(), points.where(is_whole), looks[str(method)])
            _draw_apart(axes, points[~is_whole].dropna(subset="mean"), source, looks[str(method)])
            is_partial |= (points["count"] < n_splits).any()
        _finish_panel(axes, places, is_empty=here.empty)
    entries = [
        Line2D([], [], label=label + _k(method), **looks[method.name])
        for method, label in zip(methods, _labels(methods), strict=True)
    ]
    if is_partial:
        entries.append(Line2D([], [], label="Some splits missing", ls="", marker="o", color=style.GREY, mfc="white"))
    _add_legend(figure, entries)
    return figure


def _heat_maps(results: pd.DataFrame, config: Config, datasets: list[Source], methods: list[Method]) -> Figure:
    """Of one method: the leader, or the first if the run lacks it. Each panel has its own range of shades."""
    across, up = config.sweep
    method = next((method for method in methods if method.name == _leader(config)), methods[0])
    xs, ys = _places(across, config)[0].index, _places(up, config)[0].index
    least, note = (_TILE_WIDTH * len(xs), _TILE_HEIGHT * len(ys)), ""
    figure = _panels(datasets, _axis_title(across, methods), _axis_title(up, methods), least)
    for source, axes in zip(datasets, figure.axes, strict=True):
        here = results[(results["dataset"] == source.name) & (results["method"] == method.name)]
        tiles = here.groupby([up, across])["percent"].agg(["mean", "count"])
        tiles = tiles.reindex(pd.MultiIndex.from_product([ys, xs]))
        means = tiles["mean"].to_numpy().reshape(len(ys), len(xs))
        is_whole = tiles["count"].to_numpy().reshape(means.shape) >= source.protocol.n_splits
        shades = np.where(is_whole, means, np.nan)
        axes.imshow(shades, cmap="Blues", alpha=0.55, origin="lower", aspect="auto")  # pale enough for black text
        for (y, x), (mean, count) in zip(np.ndindex(means.shape), tiles.to_numpy(), strict=True):
            text = "NA" if np.isnan(mean) else f"{mean:.1f}"
            if not is_whole[y, x] and not np.isnan(mean):
                text, note = f"{text}\n{count:.0f} of {source.protocol.n_splits}", "\nUnshaded: some splits missing"
            axes.text(x, y, text, ha="center", va="center", linespacing=0.9)
        axes.set_yticks(range(len(ys)), [fit_label(text, 16) for text in ys])
        _label_values(axes, pd.Series(range(len(xs)), xs))
    heading = METRICS[config.metrics[0]].heading
    figure.suptitle(f"{heading} (%) of {fit_label(method.label, 28)}{_k(method)}{note}", size="medium")
    return figure


def _leader(config: Config) -> str:
    """The first method that a key names, or else the focus."""
    return next((key.rpartition(".")[0] for key in config.sweep if "." in key), config.focus)


def _axis_title(key: str, methods: list[Method]) -> str:
    name, _, parameter = key.rpartition(".")
    if not name:
        return _AXIS_TITLES.get(key, key.replace("_", " ").capitalize())
    label = next((method.label for method in methods if method.name == name), name)
    return fit_label(f"{'k' if parameter == 'neighbors' else parameter} of {label}", 60)


def _places(key: str, config: Config) -> tuple[pd.Series, str]:
    """Each value's place on the axis, by its text; and the axis's scale."""
    values = pd.Series({as_text(value): value for value in config.sweep[key]}, dtype=object)
    if not all(type(value) in (int, float) and math.isfinite(value) for value in values) or key == "seed":
        return pd.Series(range(len(values)), values.index), "linear"
    numbers = values.astype(float).sort_values()
    gaps = np.diff(numbers)
    is_crowded = len(gaps) > 0 and gaps[0] < 0.3 * gaps.mean()
    if key == "train_fraction" or not is_crowded:
        return numbers, "linear"
    if numbers.min() > 0:
        return numbers, "log"
    return numbers.rank(), "linear"  # such as 0, 0.01, 0.1, 1


def _looks(methods: list[Method], leader: str) -> dict[str, dict[str, Any]]:
    """The leader stands out. Controls are dashed."""
    looks = {}
    for number, method in enumerate(sorted(methods, key=lambda method: method.name == leader)):
        look = {"color": _COLOURS[number % len(_COLOURS)], "marker": _MARKERS[number % len(_MARKERS)], "lw": 0.8}
        if method.name == leader:
            look = {"color": style.VERMILION, "marker": "D", "lw": 1.5, "zorder": 3}
        looks[method.name] = look | {"ls": "--" if method.role == "control" else "-", "ms": 3, "mew": 0.6}
    return looks


def _draw_line(axes: Axes, x: np.ndarray, points: pd.DataFrame, look: dict[str, Any]) -> None:
    """A point that lacks a split is a gap in the line."""
    mean, spread = points["mean"].to_numpy(), points["std"].to_numpy()
    low, high = mean - spread, mean + spread
    alpha, zorder = (0.25, 1.5) if "zorder" in look else (0.1, 1)  # the leader's band is darker, and on top
    axes.fill_between(x, low, high, color=look["color"], alpha=alpha, lw=0, zorder=zorder)
    lacks_band = np.pad(np.isnan(spread), 1, constant_values=True)
    alone = lacks_band[:-2] & lacks_band[2:]  # its band has no width
    axes.vlines(x[alone], low[alone], high[alone], color=look["color"], alpha=0.4)
    axes.plot(x, mean, **look)


def _draw_apart(axes: Axes, points: pd.DataFrame, source: Source, look: dict[str, Any]) -> None:
    """Points that lack splits are hollow, off the line, and have their count."""
    unfilled: dict[str, Any] = look | {"ls": "", "mfc": "white"}
    axes.plot(points["place"], points["mean"], **unfilled)
    for place, mean, count in points[["place", "mean", "count"]].to_numpy():
        words = f"{count:.0f} of {source.protocol.n_splits}"
        axes.annotate(words, (place, mean), (0, 3), textcoords="offset points", ha="center", size=5)


def _finish_panel(axes: Axes, places: pd.Series, is_empty: bool) -> None:
    axes.update_datalim([(place, 0) for place in places], updatey=False)
    axes.autoscale_view()
    _label_values(axes, places)
    axes.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    axes.ticklabel_format(axis="y", useOffset=False)
    axes.grid(axis="y")
    if is_empty:
        axes.set_yticks([])
        axes.text(0.5, 0.5, "No results", ha="center", va="center", color=style.GREY, transform=axes.transAxes)


def _label_values(axes: Axes, places: pd.Series) -> None:
    """Every value has a tick, and a label if that leaves room for the one before."""
    axes.set_xticks(places.to_numpy())
    axes.minorticks_off()
    shares = (axes.transScale + axes.transLimits).transform([(place, 0) for place in places])[:, 0]
    inches = axes.bbox.width / axes.figure.dpi
    labels, positions = [], [-math.inf]  # in characters
    for text, position in zip(places.index, shares * inches * _CHARACTERS_PER_INCH, strict=True):
        has_room = position - positions[-1] >= 2  # the height of a line
        labels.append(fit_label(text, 16) if has_room else "")
        positions += [position] if has_room else []
    widths = np.array([len(label) + 0.5 for label in labels if label])
    would_touch = (np.diff(positions[1:]) < (widths[1:] + widths[:-1]) / 2).any()
    axes.set_xticklabels(labels, rotation=90 if would_touch else 0)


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
