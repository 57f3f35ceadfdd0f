"""Write report.html, its figures, and the CSV files behind its comparisons."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from smilebench.metrics import ALWAYS_SCORED, METRICS
from smilebench.reporting.figures import comparisons as figures
from smilebench.reporting.figures.style import Image, remove_figure, save_figure
from smilebench.reporting.page import comparison_tables, record_tables
from smilebench.reporting.page.cell_sheets import link_to, with_sheets
from smilebench.reporting.page.cost import COST_COLUMNS, cost_table
from smilebench.reporting.page.findings import findings
from smilebench.reporting.page.render import TEMPLATES, write_page
from smilebench.reporting.results import Results
from smilebench.reporting.statistics.analysis import Analysis, analyse
from smilebench.reporting.statistics.choices import choices_frame, choices_table
from smilebench.reporting.tables.plain_formats import write_frame
from smilebench.reporting.tables.score_table import score_table
from smilebench.reporting.tables.table import Table
from smilebench.reporting.wording import count, sentence
from smilebench.store.run import Run


def write_report(run: Run, folder: Path) -> list[Path]:
    """Write report.html, reproduction.csv, statistics/ and figures/ into `folder`."""
    analysis = analyse(run)
    results, ranking, reproduction = analysis.results, analysis.ranking, analysis.reproduction
    _write_numbers(analysis, folder)

    panels = figures.cost_points(results)
    drawings = {
        "reproduction": (reproduction.applies, partial(figures.draw_reproduction, results, reproduction)),
        "critical_difference": (
            not ranking.ranks.empty,
            partial(figures.draw_critical_difference, results, ranking),
        ),
        "accuracy_cost": (bool(panels), partial(figures.draw_accuracy_cost, results, panels)),
    }
    files = [folder / "table1.tex", folder / "table1.csv", *([folder / "controls.tex"] if results.controls else [])]
    files += [run.folder / "scores.csv", folder / "statistics/focus.csv", run.folder / "run.yaml"]
    write_page(
        folder / "report.html",
        TEMPLATES / "report.html",
        results=results,
        ranking=ranking,
        focus=analysis.focus,
        reproduction=reproduction,
        scope=_scope(results),
        notice=run.provenance.config.get("notice"),
        files={path.name: link for path in files if (link := link_to(path, folder))},
        findings=findings(analysis),
        departures=[sentence(text) for text in run.provenance.departures],
        scores=[(each, _score_tables(each, folder)) for each in (results, *analysis.other_metrics)],
        metrics=METRICS,
        tables=_tables(analysis, folder),
        images={name: _image(folder / "figures" / name, *drawing) for name, drawing in drawings.items()},
        plotted=figures.plotted_methods(results, panels),
        unplotted=[name for name in results.method_info if any(name not in p.index for p in panels.values())],
        provenance=record_tables.provenance_tables(results),
        config=run.provenance.config_text(),
    )
    return [
        folder / "report.html",
        folder / "reproduction.csv",
        *folder.glob("statistics/*"),
        *folder.glob("figures/*"),
    ]


def _scope(results: Results) -> str:
    sizes = {
        "dataset": len(results.datasets),
        "method": len(results.methods),
        "control": len(results.controls),
        "split": max(results.n_splits.values()),
    }
    return ", ".join(count(size, noun) for noun, size in sizes.items() if size)


def _image(stem: Path, applies: bool, draw: Callable[[], Figure]) -> Image | None:
    if applies:
        return save_figure(draw, stem)
    remove_figure(stem)
    return None


def _score_tables(results: Results, folder: Path) -> list[Table]:
    """Without the run's remarks, which the page prints once, with its footnotes."""
    return [
        with_sheets(replace(score_table(results, methods), remarks=()), results, methods, folder)
        for methods in results.families.values()
        if methods
    ]


def _tables(analysis: Analysis, folder: Path) -> dict[str, Table]:
    """The tables that apply to this run, by the names that the template knows them by."""
    results, focus, reproduction = analysis.results, analysis.focus, analysis.reproduction
    tables = {
        "cost": cost_table(results),
        "choices": choices_table(results, analysis.choices),
        "failures": record_tables.failures_table(results, folder),
        "warnings": record_tables.warnings_table(results),
        "datasets": record_tables.datasets_table(results),
    }
    if results.controls and results.methods:
        tables["controls"] = comparison_tables.controls_table(results, focus)
    if reproduction.applies:
        tables["differences"] = comparison_tables.differences_table(results, reproduction)
        tables["published"] = comparison_tables.published_table(results, reproduction)
        tables["inferred"] = comparison_tables.inferred_table(results, reproduction)
    if reproduction.claims:
        tables["claims"] = comparison_tables.claims_table(results, reproduction.claims)
    if not analysis.ranking.ranks.empty:
        tables["pairs"] = comparison_tables.pairs_table(results, analysis.ranking)
    for family in () if focus.absence else results.families:
        tables[f"{family}_across"] = comparison_tables.rivals_table(analysis, family)
        tables[f"{family}_on_each"] = comparison_tables.t_test_table(results, focus, family)
    return {name: table for name, table in tables.items() if table.rows}


def _write_numbers(analysis: Analysis, folder: Path) -> None:
    """Every file is written, if only as a header, so that none is left from an earlier run."""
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


def _cell_summaries(analysis: Analysis) -> pd.DataFrame:
    results = analysis.results
    summaries = {metric: results.summary(metric) for metric in ALWAYS_SCORED}
    summaries |= {each.metric: each.leading for each in (results, *analysis.other_metrics)}
    columns: dict[str, Any] = {"n_splits": results.n_ok}
    for metric, summary in summaries.items():
        columns[metric], columns[f"{metric}_std"] = summary
    columns |= {cost: results.by_cell(cost, "mean") for cost in COST_COLUMNS}
    index = pd.MultiIndex.from_product([results.datasets, list(results.method_info)], names=["dataset", "method"])
    return pd.DataFrame({name: cells.to_numpy().ravel() for name, cells in columns.items()}, index).reset_index()
