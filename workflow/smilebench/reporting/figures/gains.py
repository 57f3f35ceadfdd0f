"""Where learning a metric helps, as a figure."""

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from smilebench.reporting.figures.rows import Column, draw_rows
from smilebench.reporting.figures.style import BLUE, GREY, VERMILION, row_label, wrapped
from smilebench.reporting.results import Results
from smilebench.reporting.statistics.patterns import TRAITS, Gains
from smilebench.reporting.text import count, whole


def draw_gains(results: Results, gains: Gains) -> Figure:
    """Each dataset's median gain, beside its rows, features and classes."""
    table = gains.by_dataset
    labels = [row_label(results.dataset_label[name]) for name in table.index]
    columns = [Column(trait.capitalize(), list(map(whole, table[trait]))) for trait in TRAITS]
    key = f"Dot: the median of {count(gains.by_method.shape[1], 'learner')}. Line: the middle half of them."
    figure, axes = draw_rows(labels, columns, wrapped([key, gains.pattern()]), row_height=0.115)
    axes.axvline(0, color=VERMILION, lw=0.6)
    axes.hlines(range(len(table)), table["lower"], table["upper"], color=GREY, lw=0.8, zorder=1)
    axes.plot(table["median"], range(len(table)), "o", color=BLUE, ms=3, clip_on=False)
    axes.set_title("Gain over the plain\ndistance (points)")
    axes.xaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
    return figure
