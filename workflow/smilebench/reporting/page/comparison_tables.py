"""The page's tables for the reproduction and the statistics."""

import math
from collections.abc import Callable
from typing import Any

import pandas as pd

from smilebench.reporting.results import DATASET_HEADING, Results, comparable_averages
from smilebench.reporting.statistics.analysis import Analysis
from smilebench.reporting.statistics.focus import Focus
from smilebench.reporting.statistics.ranking import Ranking
from smilebench.reporting.statistics.reproduction import Claims, Reproduction, Standing
from smilebench.reporting.statistics.tests import ALPHA, ROPE
from smilebench.reporting.tables.score_table import mean_and_std
from smilebench.reporting.tables.table import Table, Text, plain
from smilebench.reporting.wording import NA, count, p_value, points, signed, tenths


def claims_table(results: Results, claims: Claims) -> Table:
    standings = {"The paper": claims.paper, "This run": claims.ours}
    if not claims.complete:
        standings["The paper, cut to this run's rows and columns"] = claims.paper_same_cells
    rows = [[Text(source), *_standing_cells(standing)] for source, standing in standings.items()]
    caption = f"The paper's headline claims for {results.method_label[claims.method]}, among its own methods."
    return Table(caption, plain("Source", "Highest average?", "Best or tied on", "Average (%)", "Methods"), rows)


def _standing_cells(standing: Standing) -> list[Text]:
    return plain(
        {True: "yes", False: "no", None: NA}[standing.highest],
        f"{standing.n_best} of {standing.n_datasets}",
        points(standing.average),
        str(standing.n_methods),
    )


def differences_table(results: Results, reproduction: Reproduction) -> Table:
    rows = []
    for method in reproduction.methods:
        cells = reproduction.cells[reproduction.cells["method"] == method].dropna(subset=["difference"])
        judged = cells["p"].count()
        numbers = plain(
            str(len(cells)),
            points(cells["mean"].mean()),
            points(cells["published_mean"].mean()),
            signed(cells["difference"].mean()),
            points(cells["difference"].abs().mean()),
            f"{(cells['p'] < ALPHA).sum()} of {judged}" if judged else NA,
        )
        rows.append([results.method_heading(method), *numbers])
    header = plain("Method", "Datasets", "This run", "Paper", "Mean difference", "Mean absolute", "Cells that differ")
    return Table("Differences per method, in points, on the datasets that have a result in both tables.", header, rows)


def published_table(results: Results, reproduction: Reproduction) -> Table:
    def describe(cell: Any) -> Text:
        splits = results.split_count(cell.dataset, cell.method)
        return Text(
            mean_and_std(cell.mean, cell.std) + (f" ({splits})" if splits else ""),
            detail=f"paper {mean_and_std(cell.published_mean, cell.published_std)}",
            bold=cell.p < ALPHA,
        )

    caption = "Each cell of this run above the published one. Bold: Welch's test finds a difference."
    return _dataset_grid(results, caption, reproduction.cells, "method", describe)


def pairs_table(results: Results, ranking: Ranking) -> Table:
    adjusted = ranking.adjusted_p()
    headings = [results.method_heading(method) for method in adjusted.index]
    rows = [
        [heading, Text(f"{rank:.2f}"), *(Text("") if math.isnan(p) else _p_cell(p) for p in row)]
        for heading, rank, row in zip(headings, ranking.ranks, adjusted.to_numpy(), strict=True)
    ]
    caption = (
        "Mean ranks, and the p-values of two-sided Wilcoxon tests with Holm's correction over all "
        f"{count(len(ranking.pairs), 'pair')}. Bold: below {ALPHA}."
    )
    return Table(caption, [*plain("Method", "Mean rank"), *headings], rows)


def rivals_table(analysis: Analysis, family: str) -> Table:
    results, label = analysis.results, analysis.results.method_label[analysis.focus.method]
    rivals = analysis.rivals()
    rivals = rivals[rivals["family"] == family]
    header = [
        Text("Against"),
        Text("Record", detail="wins/ties/losses"),
        *plain("Mean lead", "95% interval", "p"),
        Text("Holm's p", detail=f"over these {rivals['p'].count()}"),
        *plain("P(better)", "P(equivalent)", "P(worse)"),
    ]
    rows = [
        [
            results.method_heading(row.rival),
            *plain(f"{row.wins}/{row.ties}/{row.losses}", signed(row.difference)),
            *plain(NA if math.isnan(row.low) else f"{signed(row.low)} to {signed(row.high)}", p_value(row.p)),
            _p_cell(row.p_holm),
            *(Text(NA if math.isnan(p) else f"{p:.2f}") for p in (row.p_better, row.p_equivalent, row.p_worse)),
        ]
        for row in rivals.itertuples()
    ]
    caption = (
        f"{label} against the {family}, across datasets: its lead in points, the Wilcoxon test, and the Bayesian "
        f"signed-rank test, for which a difference within ±{ROPE:g} point is equivalent. Bold: below {ALPHA}."
    )
    remarks = ["NA: the tests need two datasets."] if rivals["p"].isna().any() else []
    if rivals["ranked"].any():
        header.append(Text("Holm's p", detail=f"over all {count(len(analysis.ranking.pairs), 'pair')}"))
        rows = [[*row, Text(p_value(p))] for row, p in zip(rows, rivals["p_holm_all_pairs"], strict=True)]
        remarks.append(
            "The last column is what the rank diagram draws. It answers a wider question, and so is harsher."
        )
    compared = {analysis.focus.method, *rivals["rival"]}
    if absent := [name for name in results.families[family] if name not in compared]:
        remarks.append(f"Left out for want of a value on a shared dataset: {results.name_methods(absent)}.")
    return Table(caption, header, rows, remarks=remarks)


def t_test_table(results: Results, focus: Focus, family: str) -> Table:
    def describe(cell: Any) -> Text:
        detail = "" if cell.n_splits == results.n_splits[cell.dataset] else count(cell.n_splits, "split")
        return Text(signed(cell.difference) + "*" * (cell.p_holm < ALPHA), detail=detail, bold=cell.p < ALPHA)

    caption = f"The lead of {results.method_label[focus.method]} over the {family} on each dataset, in points. "
    if focus.by_dataset["p"].count():
        caption += (
            f"Bold: p < {ALPHA} in Nadeau and Bengio's corrected resampled t-test, taken alone. "
            f"Starred: also after Holm's correction over the {family} in that row."
        )
    else:
        caption += "The corrected resampled t-test is left out: it needs two splits."
    return _dataset_grid(results, caption, focus.by_dataset[focus.by_dataset["family"] == family], "rival", describe)


def controls_table(results: Results, focus: Focus) -> Table:
    averages = comparable_averages(results.leading.mean).map(tenths)
    compared = set(focus.by_dataset["rival"])
    label = results.method_label.get(focus.method)
    header = plain("Control", "Averages above")
    if compared:
        header += plain(f"Matches or beats {label} on", "Behind it, but not significantly, on")
    rows = []
    for control in results.controls:
        row = [results.method_heading(control), Text(NA)]
        if control in averages:
            below = [name for name in results.methods if averages.get(name, math.inf) < averages[control]]
            row[1] = Text(results.name_methods(below), results.method_notes(*below))
        if control in compared:
            row += plain(*map(results.name_datasets, (focus.matched_on(control), focus.close_on(control))))
        rows.append(row + plain(NA) * (len(header) - len(row)))
    return Table("The controls against the methods of Table 1.", header, rows, prose=True)


def inferred_table(results: Results, reproduction: Reproduction) -> Table:
    rows = [
        plain(results.method_label[method], "; ".join(text.rstrip(".") for text in settings))
        for method in reproduction.methods
        if (settings := results.method_info[method].inferred)
    ]
    caption = (
        "Settings that the paper omits, and that were inferred with its table in view. "
        "Agreement in these columns is partly by construction, so it proves less."
    )
    return Table(caption, plain("Method", "Inferred"), rows, prose=True)


def _p_cell(p: float) -> Text:
    return Text(p_value(p), bold=p < ALPHA)


def _dataset_grid(
    results: Results, caption: str, cells: pd.DataFrame, column: str, describe: Callable[[Any], Text]
) -> Table:
    """Datasets x methods from `cells`, which has a row for each pair and names the method in `column`."""
    methods = list(cells[column].unique())
    texts = {(cell.dataset, getattr(cell, column)): describe(cell) for cell in cells.itertuples()}
    rows = [
        [results.dataset_heading(dataset), *(texts.get((dataset, method), Text(NA)) for method in methods)]
        for dataset in results.datasets
        if dataset in cells["dataset"].to_numpy()
    ]
    return Table(caption, [Text(DATASET_HEADING), *map(results.method_heading, methods)], rows)
