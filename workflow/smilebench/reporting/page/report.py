"""Write report.html, its figures, and the CSV files behind its comparisons."""

import os
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import quote

import pandas as pd

from smilebench.metrics import ALWAYS_SCORED
from smilebench.reporting.costs import COST_COLUMNS
from smilebench.reporting.figures import comparisons as figures
from smilebench.reporting.figures.style import Image, save_figure
from smilebench.reporting.page.answer import answer
from smilebench.reporting.page.comparisons import comparisons
from smilebench.reporting.page.failures import failures
from smilebench.reporting.page.findings import findings
from smilebench.reporting.page.records import records
from smilebench.reporting.page.render import TEMPLATES, write_page
from smilebench.reporting.page.reproduction import beside_the_paper
from smilebench.reporting.page.scores import metric_sections
from smilebench.reporting.page.standings import standings
from smilebench.reporting.page.tuning_and_cost import choices_table, cost_table
from smilebench.reporting.results import Results
from smilebench.reporting.statistics.analysis import Analysis
from smilebench.reporting.statistics.choices import choices_frame
from smilebench.reporting.tables.plain_formats import write_frame
from smilebench.reporting.tables.score_table import score_table
from smilebench.reporting.tables.tuning_table import tuning_table
from smilebench.reporting.text import Footnotes
from smilebench.store.run import StoredRun


def write_report(run: StoredRun, folder: Path, link_to_run: bool = True) -> None:
    """Write report.html, reproduction.csv, statistics/ and figures/ into `folder`.

    Without `link_to_run` the page links to nothing in the run's own folder, as for one that will not last.
    """

    def link_in_run(file: Path) -> str:
        return _link_to(run.folder / file, folder) if link_to_run else ""

    analysis = Analysis(run)
    results, reproduction = analysis.results, analysis.reproduction
    tables = ["table1", "times", "tuning", *(["controls"] if results.controls else [])]
    files = [folder / f"{name}.{suffix}" for name in tables for suffix in ("tex", "md", "csv")]
    files += _write_numbers(analysis, folder)
    links = {path.name: _link_to(path, folder) for path in files}
    links |= {name: link_in_run(Path(name)) for name in ("scores.csv", "run.yaml")}
    write_page(
        folder / "report.html",
        TEMPLATES / "report.html",
        answer=answer(analysis),
        standings=standings(analysis),
        findings=findings(analysis),
        metrics=metric_sections(analysis, link_in_run),
        comparisons=comparisons(analysis),
        spaces=replace(tuning_table(results), remarks=()),
        choices=choices_table(analysis),
        costs=cost_table(analysis),
        failures=failures(results, link_in_run),
        paper=beside_the_paper(results, reproduction) if reproduction.applies else None,
        footnotes=_letters_of_table1(results),
        remarks=results.remarks(results.method_info),
        records=records(results),
        files={name: link for name, link in links.items() if link},
        images=_write_figures(analysis, folder / "figures"),
    )


def _letters_of_table1(results: Results) -> Footnotes:
    """The page's further footnotes take the letters after these."""
    footnotes, table = Footnotes(), score_table(results, results.methods)
    for row in (table.header, *table.rows, *table.footer):
        footnotes.marks(note for entry in row for note in entry.footnotes)
    return footnotes


def _link_to(path: Path, page_folder: Path) -> str:
    """A relative address; empty if there is no such file."""
    return quote(os.fsencode(os.path.relpath(path.resolve(), page_folder.resolve()))) if path.is_file() else ""


def _write_figures(analysis: Analysis, folder: Path) -> dict[str, Image]:
    """Those that apply to this run."""
    ranking, reproduction, images = analysis.ranking, analysis.reproduction, {}
    scored = analysis.standings[analysis.standings["n_datasets"] > 0]
    drawings: list[tuple[str, bool, Any, Any]] = [
        ("ranking", not scored.empty, figures.draw_ranking, scored),
        ("reproduction", reproduction.applies, figures.draw_reproduction, reproduction),
        ("critical_difference", not ranking.ranks.empty, figures.draw_critical_difference, ranking),
        ("accuracy_cost", (scored[list(figures.COSTS)] > 0).any(axis=None), figures.draw_accuracy_cost, scored),
    ]
    for name, applies, draw, subject in drawings:
        if applies:
            images[name] = save_figure(partial(draw, analysis.results, subject), folder / name)
    return images


def _write_numbers(analysis: Analysis, folder: Path) -> list[Path]:
    """Every file is written, if only as a header, so that a program finds it."""
    ranking = analysis.ranking
    friedman = [(len(ranking.datasets), len(ranking.ranks), *ranking.friedman)] if ranking.friedman else []
    frames = {
        "reproduction": analysis.reproduction.cells,
        "statistics/cells": _cell_summaries(analysis),
        "statistics/ranks": pd.DataFrame(ranking.ranks.items(), columns=["method", "mean_rank"]),
        "statistics/friedman": pd.DataFrame(friedman, columns=["n_datasets", "n_methods", "chi_square", "p"]),
        "statistics/pairs": ranking.pairs.assign(family="all pairs"),
        "statistics/focus": analysis.rivals(),
        "statistics/focus_by_dataset": analysis.focus.by_dataset,
        "statistics/euclidean": analysis.euclidean,
        "statistics/choices": choices_frame(analysis.choices),
    }
    for name, frame in frames.items():
        write_frame(folder / f"{name}.csv", frame)
    return [folder / f"{name}.csv" for name in frames]


def _cell_summaries(analysis: Analysis) -> pd.DataFrame:
    results = analysis.results
    summaries = {metric: results.mean_and_std(metric) for metric in ALWAYS_SCORED}
    summaries |= {each.metric: each.leading for each in (results, *analysis.other_metrics)}
    columns: dict[str, Any] = {"n_splits": results.n_ok}
    for metric, summary in summaries.items():
        columns[metric], columns[f"{metric}_std"] = summary
    columns |= {cost: analysis.costs.whole[cost] for cost in COST_COLUMNS}
    index = pd.MultiIndex.from_product([results.datasets, list(results.method_info)], names=["dataset", "method"])
    table = pd.DataFrame({name: cells.to_numpy().ravel() for name, cells in columns.items()}, index)
    warnings = [[*results.dataset_warnings(cell[0]), *results.cell_warnings.get(cell, [])] for cell in index]
    return table.assign(warnings=list(map(" ".join, warnings))).reset_index()
