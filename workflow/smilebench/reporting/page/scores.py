"""A section for each metric: its score tables, in which each cell opens to a sheet of its splits."""

import json
import math
from collections import defaultdict
from dataclasses import dataclass, replace
from typing import Any

from smilebench.config.model import shown
from smilebench.metrics import METRICS
from smilebench.reporting.page.failures import LinkToRun, failure, remedies
from smilebench.reporting.prose import Prose, prose, sentences
from smilebench.reporting.results import Cell, Results
from smilebench.reporting.statistics.analysis import Analysis
from smilebench.reporting.tables.score_table import score_table
from smilebench.reporting.text import NA, Table, Text, entries, mean_and_std, points, shorten, tenths

_REMARK_LENGTH = 400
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
    """The methods' or the controls' scores, with a sheet for each entry after a row's heading."""

    table: Table
    sheets: list[list[Sheet]]
    starts_with_focus: bool


@dataclass(frozen=True)
class MetricSection:
    """All that the page shows of one metric."""

    anchor: str
    heading: str
    introduction: Prose
    tables: list[ScoreTable]
    controls: Table | None  # the controls against the methods


def metric_sections(analysis: Analysis, link: LinkToRun) -> list[MetricSection]:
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
        tables = _score_tables(results, _beside_the_paper(analysis), link)
        sections.append(MetricSection(results.metric, results.metric_heading, introduction, tables, controls))
    return sections


def _score_tables(results: Results, published: dict[Cell, str], link: LinkToRun) -> list[ScoreTable]:
    splits: defaultdict[Cell, list[Any]] = defaultdict(list)
    for row in results.scores.sort_values("split", kind="stable").itertuples():
        splits[row.dataset, row.method].append(row)
    tables = []
    for number, methods in enumerate(filter(None, results.families.values()), start=1):
        columns = results.focus_first(methods)
        sheets: list[list[Sheet]] = []
        for line, dataset in enumerate(results.datasets, start=1):
            sheets.append([])
            for column, method in enumerate(columns, start=1):
                anchor, cell = f"cell-{results.metric}-{number}-{line}-{column}", (dataset, method)
                sheets[-1].append(_sheet(results, splits[cell], anchor, published.get(cell, ""), link))
        table = replace(score_table(results, columns), remarks=())  # the page has them once, with the footnotes
        tables.append(ScoreTable(table, sheets, results.provenance.focus in methods))
    return tables


def _beside_the_paper(analysis: Analysis) -> dict[Cell, str]:
    said = {}
    for cell in analysis.reproduction.cells.itertuples() if analysis.reproduction.applies else []:
        if not math.isnan(cell.published_mean):
            theirs, ours = mean_and_std(cell.published_mean, cell.published_std), mean_and_std(cell.mean, cell.std)
            said[cell.dataset, cell.method] = f"Accuracy in Dong et al.: {theirs}. Here: {ours}."
    return said


def _sheet(results: Results, splits: list[Any], anchor: str, published: str, link: LinkToRun) -> Sheet:
    """`splits` are one cell's rows of scores.csv."""
    columns = {
        "Split": [prose(str(row.split)) for row in splits],
        f"{results.metric_heading} (%)": [prose(points(100 * getattr(row, results.metric))) for row in splits],
        "Chosen": [prose(_chosen(row)) for row in splits],
        "Warnings and failures": [_remark(results, row, link) for row in splits],
    }
    columns = {heading: column for heading, column in columns.items() if any(column)}
    statuses = {row.status for row in splits}
    remarks = [] if statuses == {"ok"} else [prose(_NOT_COMPARED), *remedies(results, statuses)]
    title = f"{results.method_label[splits[0].method]} on {results.dataset_label[splits[0].dataset]}"
    rows = [list(row) for row in zip(*columns.values(), strict=True)]
    return Sheet(anchor, title, published, list(columns), rows, remarks)


def _chosen(row: Any) -> str:
    return ", ".join(f"{name} = {shown(value)}" for name, value in json.loads(row.params or "{}").items())


def _remark(results: Results, row: Any, link: LinkToRun) -> Prose:
    if row.status == "ok":
        why_no_value = row.reason if math.isnan(getattr(row, results.metric)) else ""
        return sentences(why_no_value, shorten(row.warnings, _REMARK_LENGTH))
    return failure(results, row, link, _REMARK_LENGTH)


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
