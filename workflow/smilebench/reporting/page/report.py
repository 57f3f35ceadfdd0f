"""Write report.html, its figures, and the CSV files behind its comparisons."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from smilebench._files import write_text
from smilebench.metrics import ALWAYS_SCORED
from smilebench.reporting.costs import COST_COLUMNS
from smilebench.reporting.figures import comparisons as figures
from smilebench.reporting.figures.costs import draw_accuracy_cost, timed
from smilebench.reporting.figures.gains import draw_gains
from smilebench.reporting.figures.style import Image, save_figure
from smilebench.reporting.page.answer import answer
from smilebench.reporting.page.comparisons import comparisons
from smilebench.reporting.page.failures import failures
from smilebench.reporting.page.findings import findings
from smilebench.reporting.page.records import records
from smilebench.reporting.page.render import TEMPLATES, write_page
from smilebench.reporting.page.reproduction import beside_the_paper
from smilebench.reporting.page.scores import metric_sections, sheets
from smilebench.reporting.page.standings import standings
from smilebench.reporting.page.tuning_and_cost import choices_table, cost_table
from smilebench.reporting.page.where_it_helps import where_it_helps
from smilebench.reporting.results import Results
from smilebench.reporting.statistics.analysis import Analysis
from smilebench.reporting.statistics.choices import choices_frame
from smilebench.reporting.tables.plain_formats import write_frame
from smilebench.reporting.tables.score_table import score_table
from smilebench.reporting.tables.tuning_table import tuning_table
from smilebench.reporting.text import Footnotes
from smilebench.store.run import StoredRun
from smilebench.store.scores import write_scores

_MANY_DATASETS = 20  # from here the page has a box to find one


def write_report(run: StoredRun, folder: Path, has_theory: bool = False) -> None:
    """Write report.html, reproduction.csv, statistics/ and figures/ into `folder`. The page links to nothing outside.

    `has_theory` says that the folder is about to have the theory's page, if it has none yet.
    """
    analysis = Analysis(run)
    results, reproduction = analysis.results, analysis.reproduction
    tables = ["table1", "times", "tuning", *(["controls"] if results.controls else [])]
    files = [folder / f"{name}.{suffix}" for name in tables for suffix in ("tex", "md", "csv")]
    files += [*_write_numbers(analysis, folder), *_files_of_the_run(run, folder)]
    write_page(
        folder / "report.html",
        TEMPLATES / "report.html",
        has_many_datasets=len(results.datasets) >= _MANY_DATASETS,
        has_theory=has_theory or (folder / "theory" / "theory.html").is_file(),
        answer=answer(analysis),
        standings=standings(analysis),
        findings=findings(analysis),
        helps=where_it_helps(results, analysis.gains) if analysis.gains.applies else None,
        metrics=metric_sections(analysis),
        unfolds_scores=analysis.is_about_the_paper,
        sheets=sheets(analysis),
        comparisons=comparisons(analysis),
        spaces=replace(tuning_table(results), remarks=()),
        choices=choices_table(analysis),
        costs=cost_table(analysis),
        failures=failures(results),
        paper=beside_the_paper(results, reproduction) if reproduction.applies else None,
        footnotes=_letters_of_table1(results),
        remarks=results.remarks(results.method_info),
        records=records(results),
        files={path.name: path.relative_to(folder).as_posix() for path in files if path.is_file()},
        images=_write_figures(analysis, folder / "figures"),
    )


def _letters_of_table1(results: Results) -> Footnotes:
    """The page's further footnotes take the letters after these."""
    footnotes, table = Footnotes(), score_table(results, results.methods)
    for row in (table.header, *table.rows, *table.footer):
        footnotes.marks(note for entry in row for note in entry.footnotes)
    return footnotes


def _files_of_the_run(run: StoredRun, folder: Path) -> list[Path]:
    """Its scores and its settings. A report in another folder gets copies, so that it can be sent alone."""
    if run.folder.resolve() == folder.resolve():
        return [folder / "scores.csv", folder / "run.yaml"]
    scores, settings = folder / "statistics" / "scores.csv", folder / "statistics" / "run.yaml"
    write_scores(scores, run.scores)
    write_text(settings, run.provenance.config_text())
    return [scores, settings]


def _write_figures(analysis: Analysis, folder: Path) -> dict[str, Image]:
    """Those that apply to this run."""
    ranking, reproduction, images = analysis.ranking, analysis.reproduction, {}
    scored = analysis.standings[analysis.standings["n_datasets"] > 0]
    drawings: list[tuple[str, bool, Any, Any]] = [
        ("ranking", not scored.empty, figures.draw_ranking, scored),
        ("reproduction", reproduction.applies, figures.draw_reproduction, reproduction),
        ("critical_difference", not ranking.ranks.empty, figures.draw_critical_difference, ranking),
        ("accuracy_cost", not timed(scored).empty, draw_accuracy_cost, scored),
        ("gains", analysis.gains.applies, draw_gains, analysis.gains),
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
        "statistics/gains": analysis.gains.as_frame(),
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
