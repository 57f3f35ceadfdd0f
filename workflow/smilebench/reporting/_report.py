"""Write report.html, its figures, and the CSV files behind its comparisons."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from smilebench.reporting import _comparison_tables, _figures, _record_tables
from smilebench.reporting._cost import COST_COLUMNS, cost_table
from smilebench.reporting._figure_style import Image, remove_figure, save_figure
from smilebench.reporting._findings import findings
from smilebench.reporting._focus import Focus, compare_focus
from smilebench.reporting._layout import Table
from smilebench.reporting._page import TEMPLATES, write_page
from smilebench.reporting._plain_formats import write_frame
from smilebench.reporting._ranking import Ranking, rank_methods
from smilebench.reporting._reproduction import Reproduction, reproduce
from smilebench.reporting._results import Results
from smilebench.reporting._score_table import score_table
from smilebench.reporting._wording import count, sentence
from smilebench.store._run import Run


def write_report(run: Run, folder: Path, metric: str = "accuracy") -> list[Path]:
    """Write report.html, reproduction.csv, statistics/ and figures/ into `folder`."""
    results = Results(run, metric)
    ranking = rank_methods(results)
    focus = compare_focus(results, ranking)
    reproduction = reproduce(results)
    _write_numbers(results, ranking, focus, reproduction, folder)

    panels = _figures.cost_points(results)
    drawings = {
        "reproduction": (not reproduction.absence, partial(_figures.draw_reproduction, results, reproduction)),
        "critical_difference": (not ranking.ranks.empty, partial(_figures.draw_critical_difference, results, ranking)),
        "accuracy_cost": (bool(panels), partial(_figures.draw_accuracy_cost, results, panels)),
    }
    write_page(
        folder / "report.html",
        TEMPLATES / "report.html",
        results=results,
        ranking=ranking,
        focus=focus,
        reproduction=reproduction,
        scope=_scope(results),
        findings=findings(results, ranking, focus, reproduction),
        departures=[sentence(text) for text in run.provenance.departures],
        tables=_tables(results, ranking, focus, reproduction),
        images={name: _image(folder / "figures" / name, *drawing) for name, drawing in drawings.items()},
        plotted=_figures.plotted_methods(results, panels),
        unplotted=[name for name in results.method_info if any(name not in p.index for p in panels.values())],
        provenance=_record_tables.provenance_tables(results),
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


def _second_metric(results: Results) -> str:
    return "balanced_accuracy" if results.metric == "accuracy" else "accuracy"


def _image(stem: Path, applies: bool, draw: Callable[[], Figure]) -> Image | None:
    if applies:
        return save_figure(draw, stem)
    remove_figure(stem)
    return None


def _tables(results: Results, ranking: Ranking, focus: Focus, reproduction: Reproduction) -> dict[str, Table]:
    """The tables that apply to this run, by the names that the template knows them by."""
    tables = {
        "cost": cost_table(results),
        "failures": _record_tables.failures_table(results),
        "warnings": _record_tables.warnings_table(results),
        "datasets": _record_tables.datasets_table(results),
    }
    for role, methods in (("methods", results.methods), ("controls", results.controls)):
        for place, score in (("leading", results.metric), ("second", _second_metric(results))) if methods else ():
            # The page prints the run's remarks once, with its footnotes.
            tables[f"{role}_{place}"] = replace(score_table(results, methods, score), remarks=())
    if results.controls and results.methods:
        tables["controls"] = _comparison_tables.controls_table(results, focus)
    if not reproduction.absence:
        tables["gaps"] = _comparison_tables.gap_table(results, reproduction)
        tables["published"] = _comparison_tables.published_table(results, reproduction)
        tables["inferred"] = _comparison_tables.inferred_table(results, reproduction)
    if reproduction.claims:
        tables["claims"] = _comparison_tables.claims_table(results, reproduction.claims)
    if not ranking.ranks.empty:
        tables["pairs"] = _comparison_tables.pairs_table(results, ranking)
    if not focus.absence:
        tables["rivals"] = _comparison_tables.rivals_table(results, focus)
        tables["methods_t_tests"] = _comparison_tables.t_test_table(results, focus, results.methods)
        tables["controls_t_tests"] = _comparison_tables.t_test_table(results, focus, results.controls)
    return {name: table for name, table in tables.items() if table.rows}


def _write_numbers(results: Results, ranking: Ranking, focus: Focus, reproduction: Reproduction, folder: Path) -> None:
    """Every file is written, if only as a header, so that none is left from an earlier run."""
    friedman = [(len(ranking.datasets), len(ranking.ranks), *ranking.friedman)] if ranking.friedman else []
    frames = {
        "reproduction": reproduction.cells,
        "statistics/cells": _cell_summaries(results),
        "statistics/ranks": pd.DataFrame(ranking.ranks.items(), columns=["method", "mean_rank"]),
        "statistics/friedman": pd.DataFrame(friedman, columns=["n_datasets", "n_methods", "chi_square", "p"]),
        "statistics/pairs": ranking.pairs,
        "statistics/focus": focus.by_rival,
        "statistics/focus_by_dataset": focus.by_dataset,
    }
    for name, frame in frames.items():
        write_frame(folder / f"{name}.csv", frame)


def _cell_summaries(results: Results) -> pd.DataFrame:
    columns: dict[str, Any] = {"n_splits": results.n_ok}
    for score in dict.fromkeys(["accuracy", "balanced_accuracy", results.metric]):
        columns[score], columns[f"{score}_std"] = results.summary(score)
    columns |= {cost: results.by_cell(cost, "mean") for cost in COST_COLUMNS}
    index = pd.MultiIndex.from_product([results.datasets, list(results.method_info)], names=["dataset", "method"])
    return pd.DataFrame({name: cells.to_numpy().ravel() for name, cells in columns.items()}, index).reset_index()
