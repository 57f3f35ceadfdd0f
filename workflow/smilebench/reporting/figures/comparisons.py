"""The report's figures. All but the heat map give each method a row, so that no label needs placing."""

import textwrap
from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from matplotlib.ticker import MaxNLocator

from smilebench.reporting.costs import Costs
from smilebench.reporting.figures.style import BLUE, COLUMN_WIDTH, FAINT, GREY, INK, VERMILION, fit_label
from smilebench.reporting.results import Results
from smilebench.reporting.statistics.ranking import Ranking
from smilebench.reporting.statistics.reproduction import Reproduction
from smilebench.reporting.statistics.tests import ALPHA
from smilebench.reporting.text import SIGNS, count, points, seconds, signed, whole

_COLOUR_LIMIT = 5  # points; fixed, so that a close reproduction looks pale
_DIVERGING = LinearSegmentedColormap.from_list("difference", ["#E8873F", "white", "#5AA7D6"])
COSTS = {"total_seconds": "Time\n(s)", "model_size": "Model\nsize"}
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
    figure, (axes, numbers, lanes) = _rows(results, ranks.index, [14, 3, len(groups) + 1], key)
    figure.set_figwidth(COLUMN_WIDTH + 0.1 * max(0, len(groups) - 8))
    _draw_dots(axes, results, ranks)
    axes.set(xlim=(0.7, len(ranks) + 0.3), title=f"Mean rank on {len(ranking.datasets)} datasets\n(1 is best)")
    axes.xaxis.set_major_locator(MaxNLocator(6, integer=True))
    _write_column(numbers, "", (f"{rank:.2f}" for rank in ranks))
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
        key.insert(0, f"▲ ▼ Significantly better, worse than the focus (Holm's p < {ALPHA}).")
    figure, (axes, *columns) = _rows(results, standings.index, [4.2, 1.3, 1.2, 1.4], key)
    if is_compared:
        axes.axvline(0, color=VERMILION, lw=0.6)
        axes.set_title(f"Points from the focus\n{'(95% interval)' if standings['low'].count() else ''}".strip())
        differences = standings["difference"].mask(standings.index == focus, 0)
        _draw_scores(axes, results, differences, standings[["low", "high"]])
    else:
        _draw_scores(axes, results, standings["average"])
    averages = (f"{SIGNS.get(row.verdict, '')}{points(row.average)}" for row in standings.itertuples())
    _write_column(columns[0], "Mean\n(%)", averages)
    for column, (cost, heading), spell in zip(columns[1:], COSTS.items(), (seconds, whole), strict=True):
        _write_column(column, heading, map(spell, standings[cost]))
    figure.suptitle(f"Test {results.metric_words} on {count(results.n_counted, 'dataset')}", weight="bold")
    return figure


def draw_accuracy_cost(results: Results, standings: pd.DataFrame) -> Figure:
    """Each method's average beside its time and model size."""
    costs = {cost: standings[cost].where(standings[cost] > 0) for cost in COSTS if (standings[cost] > 0).any()}
    key = [_COST_KEY, *Costs(results).remarks]
    figure, (scores, numbers, *panels) = _rows(results, standings.index, [3, 1, *[3] * len(costs)], key)
    _draw_scores(scores, results, standings["average"])
    scores.set_title(f"Mean {results.metric_words}\n(%)")
    _write_column(numbers, "", map(points, standings["average"]))
    for axes, (cost, values) in zip(panels, costs.items(), strict=True):
        _draw_dots(axes, results, values)
        low, high = values.min() / 4, values.max() * 4  # so there is a power of ten between them
        powers = np.arange(np.ceil(np.log10(low)), np.log10(high))
        axes.set(xscale="log", xlim=(low, high), title=COSTS[cost])
        axes.set_xticks(10 ** powers[:: (len(powers) + 1) // 2])  # there is room for two
        axes.minorticks_off()
        axes.grid(axis="x")
    return figure


def _rows(results: Results, methods: pd.Index, widths: Sequence[float], key: list[str]) -> tuple[Figure, list[Axes]]:
    """Panels side by side, with a row for each method. A sign on its label says what limits the comparison."""
    n_datasets, n_all = results.counted.means.count(), results.n_counted
    flags = {
        "*": ("Settings were chosen with test scores in view.", [*filter(results.disclosures, methods)]),
        "†": ("Lacks datasets, and so has no mean.", methods[n_datasets[methods] < n_all]),
    }
    key = [*key, *(f"{sign} {meaning}" for sign, (meaning, flagged) in flags.items() if len(flagged))]
    kinds = {_look(results, method)[2] for method in methods}
    key = ["    ".join(sorted(kinds, reverse=True)), *(line for text in key for line in textwrap.wrap(text, 68))]
    figure = Figure(figsize=(COLUMN_WIDTH, 0.85 + 0.11 * len(key) + 0.16 * len(methods)))
    panels = figure.subplots(1, len(widths), sharey=True, width_ratios=widths)
    signs = ("".join(sign for sign, (_, flagged) in flags.items() if method in flagged) for method in methods)
    labels = [_method_label(results, method) + sign for method, sign in zip(methods, signs, strict=True)]
    panels[0].set(yticks=range(len(methods)), yticklabels=labels, ylim=(len(methods) - 0.5, -0.5))
    for axes in panels:
        axes.spines["left"].set_visible(False)
        axes.tick_params(axis="y", length=0)
        axes.grid(axis="y")
    _write_key(figure, key)
    return figure, list(panels)


def _draw_scores(axes: Axes, results: Results, values: pd.Series, ends: pd.DataFrame | None = None) -> None:
    """A value far below the rest would squeeze them together, so it is an arrow at the edge."""
    lower, upper = values.quantile([0.25, 0.75])
    is_far = (values < lower - 2 * max(upper - lower, 3)).to_numpy() & (values.index != results.provenance.focus)
    _draw_dots(axes, results, values.mask(is_far))
    if ends is not None:
        axes.hlines(np.flatnonzero(~is_far), ends["low"][~is_far], ends["high"][~is_far], color=GREY, lw=0.8, zorder=1)
    for row in np.flatnonzero(is_far).tolist():
        value = f"← {points(values.iloc[row])}".replace("-", "−")
        axes.text(0, row, value, transform=axes.get_yaxis_transform(), va="center", bbox={"fc": "w", "lw": 0, "pad": 1})
    axes.xaxis.set_major_locator(MaxNLocator(3, steps=[1, 2, 5, 10]))
    axes.ticklabel_format(axis="x", useOffset=False)


def _draw_dots(axes: Axes, results: Results, values: pd.Series) -> None:
    for row, (method, value) in enumerate(values.items()):
        colour, marker, _ = _look(results, method)
        axes.plot(value, row, marker, color=colour, clip_on=False)


def _write_column(axes: Axes, heading: str, texts: Iterable[str]) -> None:
    axes.set_axis_off()
    axes.set_title(heading, loc="right")
    for row, text in enumerate(texts):
        axes.text(1, row, text, transform=axes.get_yaxis_transform(), ha="right", va="center", in_layout=False)


def _look(results: Results, method: str) -> tuple[str, str, str]:
    """Colour, marker and key. Either of the first two alone tells the three kinds apart."""
    if method == results.provenance.focus:
        return VERMILION, "D", "◆ focus"
    return (GREY, "s", "■ control") if method in results.controls else (BLUE, "o", "● method")


def _write_cell(axes: Axes, row: int, column: int, text: str) -> None:
    size = 6 if len(text) < 5 else 5
    axes.text(column + 0.5, row + 0.53, text, size=size, ha="center", va="center", in_layout=False)


def _write_key(figure: Figure, lines: list[str]) -> None:
    figure.supxlabel("\n".join(lines), x=0.02, ha="left", size=6.5, color=GREY)


def _method_label(results: Results, method: str) -> str:
    return fit_label(results.method_label[method])
