"""The ranking, the rank diagram, and the heat map against the paper."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from matplotlib.ticker import MaxNLocator

from smilebench.reporting.costs import Costs
from smilebench.reporting.figures.methods import far_below, key_lines, labels_of, look
from smilebench.reporting.figures.rows import Column, draw_rows
from smilebench.reporting.figures.style import COLUMN_WIDTH, FAINT, GREY, INK, VERMILION, fit_label, write_key
from smilebench.reporting.results import Results
from smilebench.reporting.statistics.ranking import Ranking
from smilebench.reporting.statistics.reproduction import Reproduction
from smilebench.reporting.statistics.tests import ALPHA
from smilebench.reporting.text import SIGNS, count, points, seconds, signed, whole

_COLOUR_LIMIT = 5  # points; fixed, so that a close reproduction looks pale
_DIVERGING = LinearSegmentedColormap.from_list("difference", ["#E8873F", "white", "#5AA7D6"])
_LANE_WIDTH = 0.1  # inches
_COST_KEY = "Time: processor seconds a split, with tuning. Size: the numbers kept. Both are medians over datasets."


def draw_reproduction(results: Results, reproduction: Reproduction) -> Figure:
    """A heat map of this run's accuracies less the paper's."""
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
    methods = [fit_label(results.method_label[name]) for name in differences.columns]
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
    write_key(figure, key)
    return figure


def draw_critical_difference(results: Results, ranking: Ranking) -> Figure:
    """The rank diagram. Each group has a lane, with a dot for each member, so it can skip a method."""
    ranks, groups = ranking.ranks, ranking.groups()
    key = ["No pair is tested: there are too few datasets for any to differ."]
    if ranking.can_reject:
        key = [
            f"Two methods have dots on one line exactly when Wilcoxon's test finds no difference (p ≥ {ALPHA}, with "
            f"Holm's correction over all {count(len(ranking.pairs), 'pair')}). That does not show that they are equal."
        ]
        if ranking.has_unjudged_pairs:
            key.append("A lead over a method with another k is not tested, so such a pair shares a line too.")
    numbers = Column("", [f"{rank:.2f}" for rank in ranks])
    figure, axes = _method_rows(results, ranks.index, [numbers], key, spare=_LANE_WIDTH * (len(groups) + 1))
    lanes = figure.axes[-1]
    _draw_dots(axes, results, ranks)
    axes.set(xlim=(0.7, len(ranks) + 0.3), title=f"Mean rank on {len(ranking.datasets)} datasets\n(1 is best)")
    axes.xaxis.set_major_locator(MaxNLocator(6, integer=True))
    for lane, group in enumerate(groups):
        lanes.plot([lane] * len(group), group, "o-", color=GREY, lw=0.6, mfc=INK, mec=INK, ms=3.5)
    lanes.set(xlim=(-1, len(groups)), xticks=[])
    lanes.spines[:].set_visible(False)
    return figure


def draw_ranking(results: Results, standings: pd.DataFrame) -> Figure:
    """The page's first table. It plots the differences from the focus, or the averages where there are none."""
    focus, is_compared = results.provenance.focus, standings["difference"].notna().any()
    key = [_COST_KEY, *Costs(results).remarks]
    if standings["verdict"].isin(SIGNS).any():
        key.insert(0, f"▲ ▼ Significantly better, worse than the {results.focus_role} (Holm's p < {ALPHA}).")
    columns = [
        Column("Mean\n(%)", [f"{SIGNS.get(row.verdict, '')}{points(row.average)}" for row in standings.itertuples()]),
        Column("Time\n(s)", list(map(seconds, standings["total_seconds"]))),
        Column("Model\nsize", list(map(whole, standings["model_size"]))),
    ]
    figure, axes = _method_rows(results, standings.index, columns, key)
    if is_compared:
        axes.axvline(0, color=VERMILION, lw=0.6)
        level = "(95% interval)" if standings["low"].count() else ""
        axes.set_title(f"Points from {results.focus_role}\n{level}".strip())
        differences = standings["difference"].mask(standings.index == focus, 0)
        _draw_scores(axes, results, differences, standings["low"], standings["high"])
    else:
        _draw_scores(axes, results, standings["average"], standings["average"], standings["average"])
    figure.suptitle(f"Test {results.metric_words} on {count(results.n_counted, 'dataset')}", weight="bold")
    return figure


def _method_rows(
    results: Results, methods: pd.Index, columns: list[Column], key: list[str], spare: float = 0
) -> tuple[Figure, Axes]:
    labels, flags = labels_of(results, methods)
    return draw_rows(list(labels.values()), columns, key_lines(results, methods, [*key, *flags]), spare=spare)


def _draw_scores(axes: Axes, results: Results, values: pd.Series, lows: pd.Series, highs: pd.Series) -> None:
    """A value far below the rest is an arrow at the edge, unless another's interval takes the axis that far."""
    is_far = far_below(values) & (values.index != results.provenance.focus)
    while (is_reached := is_far & (values >= lows[~is_far].min())).any():
        is_far &= ~is_reached
    _draw_dots(axes, results, values.mask(is_far))
    axes.hlines(np.flatnonzero(~is_far), lows[~is_far], highs[~is_far], color=GREY, lw=0.8, zorder=1)
    axes.set_xmargin(0.08)
    left, right = axes.get_xlim()
    axes.set_xlim(max(left, np.nan_to_num(values[is_far].max(), nan=left)), right)
    for row in np.flatnonzero(is_far).tolist():
        value = f"← {points(values.iloc[row])}".replace("-", "−")
        axes.text(0, row, value, transform=axes.get_yaxis_transform(), va="center", bbox={"fc": "w", "lw": 0, "pad": 1})
    axes.xaxis.set_major_locator(MaxNLocator(3, steps=[1, 2, 5, 10]))
    axes.ticklabel_format(axis="x", useOffset=False)


def _draw_dots(axes: Axes, results: Results, values: pd.Series) -> None:
    for row, (method, value) in enumerate(values.items()):
        colour, marker, _ = look(results, method)
        axes.plot(value, row, marker, color=colour, clip_on=False)


def _write_cell(axes: Axes, row: int, column: int, text: str) -> None:
    size = 6 if len(text) < 5 else 5
    axes.text(column + 0.5, row + 0.53, text, size=size, ha="center", va="center", in_layout=False)
