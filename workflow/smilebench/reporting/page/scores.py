"""A section for each metric: its score tables, in which each cell opens to a sheet of its splits."""

import json
import math
from collections import defaultdict
from dataclasses import dataclass, replace
from typing import Any

from smilebench.config.model import shown
from smilebench.metrics import METRICS
from smilebench.reporting.page.failures import failure, remedies
from smilebench.reporting.prose import Prose, prose, sentences
from smilebench.reporting.results import Cell, Results
from smilebench.reporting.statistics.analysis import Analysis
from smilebench.reporting.tables.score_table import score_table
from smilebench.reporting.text import NA, Table, Text, entries, mean_and_std, p_equals, points, shorten, tenths

_REMARK_LENGTH = 400
_AGAINST_THE_PAPER = {
    "beyond noise": "Welch's test finds a difference",
    "within noise": "Welch's test finds no difference",
}
_NOT_COMPARED = "This cell lacks splits, so it counts in no average, rank or test."


@dataclass(frozen=True)
class Sheet:
    """The pop-up of one cell: its splits, and for a failure what follows from it."""

    anchor: str
    title: str
    published: str  # the paper's figure beside ours, if it has this cell
    header: list[str]
    rows: list[list[Prose]]
    remarks: list[Prose]


@dataclass(frozen=True)
class ScoreTable:
    """The methods' or the controls' scores, with the anchor of a sheet for each entry after a row's heading."""

    table: Table
    anchors: list[list[str]]
    starts_with_focus: bool


@dataclass(frozen=True)
class MetricSection:
    """All that the page shows of one metric."""

    anchor: str
    heading: str
    introduction: Prose
    tables: list[ScoreTable]
    controls: Table | None  # the controls against the methods


def metric_sections(analysis: Analysis) -> list[MetricSection]:
    """The leading metric's section, and then the others'."""
    sections = []
    for results in (analysis.results, *analysis.other_metrics):
        introduction, controls = prose(f"{METRICS[results.metric].meaning}."), None
        if results is analysis.results:
            introduction = sentences(
                introduction,
                "Bold marks the best of a row, which need not be significantly better than the rest.",
                prose("A cell opens to its splits. Letters lead to the ", Text("footnotes", link="#footnotes"), "."),
            )
            controls = _controls_against_methods(analysis) if results.controls and results.methods else None
        tables = _score_tables(results)
        sections.append(MetricSection(results.metric, results.metric_heading, introduction, tables, controls))
    return sections


def sheets(analysis: Analysis) -> list[Sheet]:
    """One for each cell, with all metrics, so that a page of thousands stays small."""
    results, published = analysis.results, _beside_the_paper(analysis)
    splits: defaultdict[Cell, list[Any]] = defaultdict(list)
    for row in results.scores.sort_values("split", kind="stable").itertuples():
        splits[row.dataset, row.method].append(row)
    metrics = [each.metric for each in (results, *analysis.other_metrics)]
    anchors = _anchors(results).items()
    return [_sheet(results, metrics, splits[cell], anchor, published.get(cell, "")) for cell, anchor in anchors]


def _anchors(results: Results) -> dict[Cell, str]:
    return {cell: f"c{number}" for number, cell in enumerate(results.cell_info)}


def _score_tables(results: Results) -> list[ScoreTable]:
    tables, of_cells = [], _anchors(results)
    for methods in filter(None, results.families.values()):
        columns = results.focus_first(methods)
        anchors = [[of_cells[dataset, method] for method in columns] for dataset in results.datasets]
        table = replace(score_table(results, columns), remarks=())  # the page has them once, with the footnotes
        tables.append(ScoreTable(table, anchors, results.provenance.focus in methods))
    return tables


def _beside_the_paper(analysis: Analysis) -> dict[Cell, str]:
    said = {}
    for cell in analysis.reproduction.cells.itertuples() if analysis.reproduction.applies else []:
        if not math.isnan(cell.published_mean):
            theirs, ours = mean_and_std(cell.published_mean, cell.published_std), mean_and_std(cell.mean, cell.std)
            verdict = "That is not tested"
            if cell.verdict in _AGAINST_THE_PAPER:
                verdict = f"{_AGAINST_THE_PAPER[cell.verdict]} (p {p_equals(cell.p)})"
            said[cell.dataset, cell.method] = f"Accuracy in Dong et al.: {theirs}. Here: {ours}. {verdict}."
    return said


def _sheet(results: Results, metrics: list[str], splits: list[Any], anchor: str, published: str) -> Sheet:
    """`splits` are one cell's rows of scores.csv."""
    columns = {"Split": [prose(str(row.split)) for row in splits]}
    for metric in metrics:
        columns[f"{METRICS[metric].heading} (%)"] = [prose(points(100 * getattr(row, metric))) for row in splits]
    columns["Chosen"] = [prose(_chosen(row)) for row in splits]
    columns["Warnings and failures"] = [_remark(row, metrics) for row in splits]
    columns = {heading: column for heading, column in columns.items() if any(column)}
    statuses = {row.status for row in splits}
    remarks = [] if statuses == {"ok"} else [prose(_NOT_COMPARED), *remedies(results, statuses)]
    title = f"{results.method_label[splits[0].method]} on {results.dataset_label[splits[0].dataset]}"
    rows = [list(row) for row in zip(*columns.values(), strict=True)]
    return Sheet(anchor, title, published, list(columns), rows, remarks)


def _chosen(row: Any) -> str:
    return ", ".join(f"{name} = {shown(value)}" for name, value in json.loads(row.params or "{}").items())


def _remark(row: Any, metrics: list[str]) -> Prose:
    if row.status == "ok":
        why_no_value = row.reason if any(math.isnan(getattr(row, metric)) for metric in metrics) else ""
        return sentences(why_no_value, shorten(row.warnings, _REMARK_LENGTH))
    return prose(failure(row, _REMARK_LENGTH))


def _controls_against_methods(analysis: Analysis) -> Table:
    results, focus = analysis.results, analysis.focus
    averages, compared = results.averages.map(tenths), set(focus.by_dataset["rival"])
    header = entries("Control", "Averages above")
    if compared:
        header += entries(f"Matches or beats {results.focus_label} on", "Behind it, but not significantly, on")
    rows = []
    for control in results.controls:
        above = Text(NA)
        if control in averages:
            below = [method for method in results.methods if averages.get(method, math.inf) < averages[control]]
            above = Text(results.name_methods(below), results.method_notes(*below))
        row = [results.method_heading(control), above]
        if control in compared:
            matched, close = focus.matched_on(control), focus.close_on(control)
            row += entries(results.name_datasets(matched), results.name_datasets(close))
        elif compared:
            row += entries(NA, NA)
        rows.append(row)
    return Table("The controls against the methods of Table 1.", header, rows)
