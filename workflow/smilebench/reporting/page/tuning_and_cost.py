"""The tables of what cross-validation chose, and of what the methods cost."""

from collections.abc import Callable

import pandas as pd

from smilebench.reporting.statistics.analysis import Analysis
from smilebench.reporting.statistics.choices import Choices
from smilebench.reporting.tables.score_table import average_entries
from smilebench.reporting.text import Table, Text, entries, seconds, whole


def choices_table(analysis: Analysis) -> Table:
    """A row for each tuned parameter of each method."""
    results, rows = analysis.results, []
    for choices in analysis.choices:
        counts, crowded = choices.counts, choices.crowded_datasets()
        values = ", ".join(f"{value} ({counts[value]})" for value in choices.grid)
        datasets = results.name_datasets(crowded) if crowded else ""
        heading = results.method_heading(choices.method)
        rows.append(entries(heading, choices.parameter, values, _at_an_edge(choices), datasets))
    caption = (
        "What cross-validation chose. Bold: more than half of the splits chose one edge of the grid, so a value beyond "
        "it, if there is one, may do better. Ties go to the smaller value. k = 1 is no edge, and a range has none."
    )
    header = entries("Method", "Parameter", "Values (splits that chose each)", "At an edge", "Mostly at one edge on")
    return Table(caption, header, rows)


def _at_an_edge(choices: Choices) -> Text:
    share = f"{choices.at_edges()} of {choices.counts.total()}"
    if edge := choices.crowded_edge():
        return Text(f"{share}: mostly the {choices.edges[edge]}", bold=True)
    return Text(share if choices.edges else "")


def cost_table(analysis: Analysis) -> Table:
    """A row for each method and control, in the order of the standings."""
    results, rows = analysis.results, []
    averages = average_entries(results)
    for row in analysis.standings.itertuples():
        method = row.Index
        stages = map(seconds, (row.tune_seconds, row.fit_seconds, row.predict_seconds))
        total = _with_largest(row.total_seconds, analysis.costs.whole["total_seconds"][method], seconds)
        size = _with_largest(row.model_size, analysis.costs.whole["model_size"][method], whole)
        rows.append(entries(results.method_heading(method), averages[method], *stages, total, size))
    caption = (
        "Processor time for one split, and the numbers that the fitted model must keep. Each is the median over the "
        "datasets, so that a few large ones do not decide it. NA: not known on all of them."
    )
    times = ("Tuning (s)", "Fit (s)", "Prediction (s)", "Total (s)")
    header = entries("Method", f"{results.metric_heading} (%)", *times, "Numbers kept")
    return Table(caption, header, rows, remarks=analysis.costs.remarks)


def _with_largest(median: float, by_dataset: pd.Series, spell: Callable[[float], str]) -> Text:
    largest = by_dataset.max()
    return Text(spell(median), detail=f"up to {spell(largest)}" if largest > median else "")
