"""Write report.html, its figures, and the CSV files behind its comparisons. The page's tables are in templates/."""

import json
import os
import shlex
from collections import defaultdict
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import quote

import pandas as pd

from smilebench.config.model import shown
from smilebench.metrics import ALWAYS_SCORED, METRICS
from smilebench.reporting.figures import comparisons as figures
from smilebench.reporting.figures.style import Image, figure_files, save_figure
from smilebench.reporting.page.findings import Findings, Placing
from smilebench.reporting.page.render import TEMPLATES, write_page
from smilebench.reporting.results import COST_COLUMNS, Results, comparable_averages
from smilebench.reporting.statistics.analysis import Analysis
from smilebench.reporting.statistics.choices import choices_frame
from smilebench.reporting.statistics.tests import ALPHA, ROPE
from smilebench.reporting.tables.plain_formats import write_frame
from smilebench.reporting.tables.score_table import STATUS_WORDS, average_cells, score_table, table_caption
from smilebench.reporting.text import Footnotes, tenths
from smilebench.store.run import StoredRun


def write_report(run: StoredRun, folder: Path, link_to_run: bool = True) -> list[Path]:
    """Write report.html, reproduction.csv, statistics/ and figures/ into `folder`.

    Without `link_to_run` the page links to nothing in the run's own folder, as for one that will not last.
    """
    analysis = Analysis(run)
    results = analysis.results
    tables = ["table1", "times", *(["controls"] if results.controls else [])]
    files = [folder / f"{name}.{suffix}" for name in tables for suffix in ("tex", "md", "csv")]
    files += _write_numbers(analysis, folder)
    files += [run.folder / "scores.csv", run.folder / "run.yaml"] if link_to_run else []
    write_page(
        folder / "report.html",
        TEMPLATES / "report.html",
        **vars(analysis),
        rivals=analysis.rivals(),
        files={path.name: link for path in files if (link := _link_to(path, folder))},
        findings=Findings(analysis),
        placings={each.metric: Placing(each) for each in (results, *analysis.other_metrics)},
        footnotes=_letters_of_table1(results),
        score_table=score_table,
        protocol=table_caption(results, f"Test {results.metric_words} (%)", "mean"),
        splits=_splits(results, folder, link_to_run),
        retry_command=_retry_command(results),
        average_cells=average_cells(results.leading.mean),
        averages=comparable_averages(results.leading.mean).map(tenths),
        as_json=partial(json.dumps, default=vars, ensure_ascii=False),
        images=_write_figures(analysis, folder / "figures"),
        METRICS=METRICS,
        STATUS_WORDS=STATUS_WORDS,
        ALPHA=ALPHA,
        ROPE=ROPE,
    )
    parts = [*folder.glob("statistics/*"), *folder.glob("figures/*")]
    return [folder / "report.html", folder / "reproduction.csv", *parts]


def _letters_of_table1(results: Results) -> Footnotes:
    """The page's further footnotes take the letters after these."""
    footnotes, table = Footnotes(), score_table(results, results.methods)
    footnotes.marks(note for row in (table.header, *table.rows, *table.footer) for cell in row for note in cell.notes)
    return footnotes


def _link_to(path: Path, page_folder: Path) -> str:
    """A relative address; empty if there is no such file."""
    return quote(os.fsencode(os.path.relpath(path.resolve(), page_folder.resolve()))) if path.is_file() else ""


def _splits(results: Results, page_folder: Path, link_to_run: bool) -> dict[tuple[str, str], dict[int, Any]]:
    """The rows of scores.csv by cell and split, each with its `chosen` values in words, or its `traceback`."""
    splits: dict[tuple[str, str], dict[int, Any]] = defaultdict(dict)
    for row in results.scores.sort_values("split", kind="stable").to_dict("records"):
        cell, chosen = (row["dataset"], row["method"]), json.loads(row["params"] or "{}")
        row["chosen"] = ", ".join(f"{name} = {shown(value)}" for name, value in chosen.items())
        if row["status"] != "ok":
            stored = results.folder / (results.cell_info[cell].folder or "")
            traceback = stored / f"split-{row['split']}.traceback.txt"
            row["traceback"] = _link_to(traceback, page_folder) if link_to_run else ""
        splits[cell][row["split"]] = row
    return splits


def _retry_command(results: Results) -> str:
    settings = Path(results.provenance.config.get("output_dir", ""), "run.yaml").expanduser()
    return shlex.join(["smilebench", "run", "--configfile", str(settings), "--config", "retry_failed=true"])


def _write_figures(analysis: Analysis, folder: Path) -> dict[str, Image]:
    """Those that apply to this run. The others are removed, so that none is left from an earlier run."""
    ranking, reproduction, images = analysis.ranking, analysis.reproduction, {}
    scored = analysis.standings.dropna(subset="average")
    drawings: list[tuple[str, bool, Any, Any]] = [
        ("ranking", not scored.empty, figures.draw_ranking, scored),
        ("reproduction", reproduction.applies, figures.draw_reproduction, reproduction),
        ("critical_difference", not ranking.ranks.empty, figures.draw_critical_difference, ranking),
        ("accuracy_cost", (scored[list(figures.COSTS)] > 0).any(axis=None), figures.draw_accuracy_cost, scored),
    ]
    for name, applies, draw, subject in drawings:
        if applies:
            images[name] = save_figure(partial(draw, analysis.results, subject), folder / name)
        else:
            for path in figure_files(folder / name):
                path.unlink(missing_ok=True)
    return images


def _write_numbers(analysis: Analysis, folder: Path) -> list[Path]:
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
    return [folder / f"{name}.csv" for name in frames]


def _cell_summaries(analysis: Analysis) -> pd.DataFrame:
    results = analysis.results
    summaries = {metric: results.summary(metric) for metric in ALWAYS_SCORED}
    summaries |= {each.metric: each.leading for each in (results, *analysis.other_metrics)}
    columns: dict[str, Any] = {"n_splits": results.n_ok}
    for metric, summary in summaries.items():
        columns[metric], columns[f"{metric}_std"] = summary
    columns |= {cost: results.costs[cost] for cost in COST_COLUMNS}
    index = pd.MultiIndex.from_product([results.datasets, list(results.method_info)], names=["dataset", "method"])
    return pd.DataFrame({name: cells.to_numpy().ravel() for name, cells in columns.items()}, index).reset_index()
