"""The report's three figures."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from matplotlib.ticker import LogLocator, MaxNLocator, NullLocator
from matplotlib.transforms import Bbox

from smilebench.reporting.figures.style import BLUE, COLUMN_WIDTH, FAINT, GREY, INK, VERMILION, fit_label
from smilebench.reporting.results import Results, comparable_averages
from smilebench.reporting.statistics.ranking import Ranking
from smilebench.reporting.statistics.reproduction import Reproduction
from smilebench.reporting.statistics.tests import ALPHA
from smilebench.reporting.text import count, points, signed

_COLOUR_LIMIT = 5  # points; fixed, so that a close reproduction looks pale
_DIVERGING = LinearSegmentedColormap.from_list("difference", ["#E8873F", "white", "#5AA7D6"])
_MARKER_KEY = {"o": "● method", "s": "□ control"}
_COST_AXES = {
    "total_seconds": "Processor seconds a split, with tuning (median)",
    "model_size": "Numbers the fitted model keeps (median)",
}
_POINT_FONT_SIZE = 6.5
_MARKER_RADIUS = 3  # points, like the distances
_DISTANCES = (4, 9, 15, 22, 30, 40, 55)
_ANGLES = np.radians([0, 180, 90, 270, 35, 325, 145, 215, 65, 295, 115, 245])


def draw_reproduction(results: Results, reproduction: Reproduction) -> Figure:
    differences, verdicts = reproduction.grid("difference"), reproduction.grid("verdict")
    n_rows, n_columns = differences.shape
    figure = Figure(figsize=(max(COLUMN_WIDTH, 0.7 + 0.28 * n_columns), 1.45 + 0.19 * (n_rows + 1)))
    axes = figure.subplots()
    colours = _DIVERGING.with_extremes(bad=FAINT)
    mesh = axes.pcolormesh(differences, cmap=colours, vmin=-_COLOUR_LIMIT, vmax=_COLOUR_LIMIT, ec="white", lw=0.5)
    for (row, column), difference in np.ndenumerate(differences.to_numpy()):
        _write_cell(axes, row, column, signed(difference))
        if verdicts.iat[row, column] == "beyond noise":
            axes.add_patch(Rectangle((column + 0.04, row + 0.07), 0.92, 0.86, fill=False, ec=INK, lw=0.6))
    for column, distance in enumerate(differences.abs().mean()):
        _write_cell(axes, n_rows, column, points(distance))

    datasets = [fit_label(results.dataset_label[name]) for name in differences.index]
    methods = [_method_label(results, name) for name in differences.columns]
    axes.xaxis.tick_top()
    axes.set_xticks(np.arange(n_columns) + 0.5, methods)
    if n_columns > 5:
        axes.set_xticklabels(methods, rotation=45, ha="left", rotation_mode="anchor")
    axes.set_yticks(np.arange(n_rows + 1) + 0.5, [*datasets, "Mean absolute"])
    axes.set_ylim(n_rows + 1, 0)
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    bar = figure.colorbar(mesh, location="bottom", extend="both", aspect=35, pad=0.02, fraction=0.2)
    bar.set_label("Difference from Dong et al. (accuracy points)")
    key = [f"Boxed: significant (Welch's test, p < {ALPHA})."]
    if (verdicts == "one split").any(axis=None):
        key.append("A cell with only one split is not tested.")
    _write_key(figure, key)
    return figure


def draw_critical_difference(results: Results, ranking: Ranking) -> Figure:
    """Each method has a row and each bar a lane, so a bar's members are plain even when ranks tie."""
    ranks, groups = ranking.ranks, ranking.groups()
    n_methods, n_lanes = len(ranks), max(len(groups), 1)
    figure = Figure(figsize=(COLUMN_WIDTH, 0.95 + 0.18 * n_methods))
    axes, lanes = figure.subplots(1, 2, sharey=True, width_ratios=[max(18, 2 * n_lanes), n_lanes + 1])
    for row, (method, rank) in enumerate(ranks.items()):
        colour, marker = _look(results, method)
        axes.plot(rank, row, marker, color=colour, clip_on=False)
        offset, side = (-5, "right") if rank > (n_methods + 1) / 2 else (5, "left")
        label = axes.annotate(f"{rank:.2f}", (rank, row), (offset, 0), textcoords="offset points", ha=side, va="center")
        label.set_bbox({"fc": "white", "ec": "none", "pad": 0.5})
    for lane, group in enumerate(groups):
        lanes.plot([lane] * len(group), group, "o-", color=INK, lw=1.6, ms=3)

    axes.set_yticks(range(n_methods), [_method_label(results, method) for method in ranks.index])
    axes.set(xlim=(1 - n_methods / 30, n_methods * 31 / 30), ylim=(n_methods - 0.5, -0.5))
    axes.set_xlabel(f"Mean rank on {len(ranking.datasets)} datasets (1 is best)")
    axes.xaxis.set(major_locator=MaxNLocator(integer=True), label_position="top", ticks_position="top")
    axes.spines["top"].set_visible(True)
    lanes.set(xlim=(-1, n_lanes), xticks=[])
    lanes.spines[:].set_visible(False)
    for panel in (axes, lanes):
        panel.spines[["left", "bottom"]].set_visible(False)
        panel.tick_params(axis="y", length=0)
        panel.grid(axis="y")
    key = [
        "A bar joins methods among which Wilcoxon tests find no difference",
        f"(p < {ALPHA}, with Holm's correction over all {count(len(ranking.pairs), 'pair')}).",
    ]
    if not ranking.can_reject:
        key.append("There are too few datasets for any pair to differ.")
    _write_key(figure, key)
    return figure


def cost_points(results: Results) -> dict[str, pd.DataFrame]:
    """For each cost that some method has: (cost, accuracy) by method, where the average is comparable."""
    table = results.median_costs().assign(accuracy=comparable_averages(results.leading.mean))
    panels = {cost: table.loc[table[cost] > 0, [cost, "accuracy"]].dropna() for cost in _COST_AXES}
    return {cost: panel for cost, panel in panels.items() if not panel.empty}


def plotted_methods(results: Results, panels: dict[str, pd.DataFrame]) -> list[str]:
    return [name for name in results.method_info if any(name in panel.index for panel in panels.values())]


def draw_accuracy_cost(results: Results, panels: dict[str, pd.DataFrame]) -> Figure:
    shown = plotted_methods(results, panels)
    height = 2.5 if len(shown) > 6 else 1.7
    figure = Figure(figsize=(COLUMN_WIDTH, 0.4 + height * len(panels)))
    all_axes = figure.subplots(len(panels), sharey=True, squeeze=False, gridspec_kw={"hspace": 0.06})[:, 0]
    for axes, (cost, panel) in zip(all_axes, panels.items(), strict=True):
        for method, x, y in panel.itertuples():
            colour, marker = _look(results, method)
            # Hollow, since a k-NN control lands on top of the k-NN methods.
            axes.plot(x, y, marker, color=colour, mfc="none" if method in results.controls else colour, mew=0.7)
        low, high = panel[cost].min(), panel[cost].max()
        margin = max(4, (high / low) ** 0.18)  # room for labels, and always a power of ten to tick
        axes.set(xscale="log", xlim=(low / margin, high * margin), xlabel=_COST_AXES[cost])
        axes.xaxis.set(major_locator=LogLocator(numticks=7), minor_locator=NullLocator())
        axes.xaxis.set_major_formatter("{x:,.10g}")
        axes.set_ylabel(f"Average {results.metric_words} (%)")
        axes.ticklabel_format(axis="y", useOffset=False)
        axes.margins(y=0.12)
    used = {_look(results, method)[1] for method in shown}
    key = "    ".join(words for marker, words in _MARKER_KEY.items() if marker in used)
    _write_key(figure, [key])

    figure.draw_without_rendering()
    figure.set_layout_engine("none")
    for axes, panel in zip(all_axes, panels.values(), strict=True):
        labels = [_method_label(results, method) for method in panel.index]
        _label_points(axes, panel.to_numpy(), labels, [_look(results, method)[0] for method in panel.index])
    return figure


def _look(results: Results, method: str) -> tuple[str, str]:
    """Colour and marker. Either alone tells the three kinds apart."""
    if method == results.provenance.focus:
        return VERMILION, "D"
    return (GREY, "s") if method in results.controls else (BLUE, "o")


def _write_cell(axes: Axes, row: int, column: int, text: str) -> None:
    size = 6 if len(text) < 5 else 5
    axes.text(column + 0.5, row + 0.53, text, size=size, ha="center", va="center", in_layout=False)


def _write_key(figure: Figure, lines: list[str]) -> None:
    figure.supxlabel("\n".join(lines), x=0.02, ha="left", size=6.5, color=GREY)


def _method_label(results: Results, method: str) -> str:
    return fit_label(results.method_label[method])


def _label_points(axes: Axes, points: np.ndarray, labels: Sequence[str], colours: Sequence[str]) -> None:
    """Put each label in the nearest free place beside its point (n, 2). The layout must be final."""
    to_points = 72 / axes.figure.dpi
    centres = axes.transData.transform(points) * to_points
    frame = Bbox(axes.get_window_extent().get_points() * to_points)
    taken = [Bbox([centre - _MARKER_RADIUS, centre + _MARKER_RADIUS]) for centre in centres]
    # Crowded points choose first, while there is still room near them.
    crowding = (np.linalg.norm(centres[:, None] - centres, axis=2) < 25).sum(axis=1)
    for index in np.argsort(-crowding, kind="stable"):
        centre = centres[index]
        text = axes.text(0, 0, labels[index], size=_POINT_FONT_SIZE, color=colours[index], ha="center", va="center")
        half = np.array(text.get_window_extent().size) * to_points / 2 + 0.5
        box, distance = _free_place(centre, half, frame, taken)
        taken.append(box)
        to_data = axes.transData.inverted()
        text.set(position=to_data.transform(box.get_points().mean(axis=0) / to_points))
        if distance > _DISTANCES[0]:
            line = np.array([centre, np.clip(centre, box.p0, box.p1)])
            axes.plot(*to_data.transform(line / to_points).T, color=GREY, lw=0.4, zorder=1, scalex=False, scaley=False)
            taken += [Bbox([step - 0.5, step + 0.5]) for step in np.linspace(line[0], line[1], distance // 3)[1:]]


def _free_place(centre: np.ndarray, half: np.ndarray, frame: Bbox, taken: list[Bbox]) -> tuple[Bbox, int]:
    """The nearest box of size 2 * `half` that covers nothing, or else the one that covers least."""
    places = []
    for distance in _DISTANCES:
        for direction in np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)]):
            middle = centre + distance * direction + half * np.clip(2 * direction, -1, 1)
            box = Bbox([middle - half, middle + half])
            outside = not (frame.contains(*box.p0) and frame.contains(*box.p1))
            clashes = box.count_overlaps(taken) + len(taken) * outside
            if not clashes:
                return box, distance
            places.append((clashes, box, distance))
    return min(places, key=lambda place: place[0])[1:]
