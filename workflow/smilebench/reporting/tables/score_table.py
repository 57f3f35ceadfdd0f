"""The layout of the paper's Table 1, for any metric and any choice of columns."""

from collections import defaultdict
from dataclasses import replace

import pandas as pd

from smilebench.reporting.results import AVERAGE_ROW, BEST_ROW, Results, best_in_row, comparable_averages, leaders
from smilebench.reporting.text import DATASET_HEADING, NA, Table, Text, count, mean_and_std, points, sentence, shorten
from smilebench.store.provenance import CellInfo

STATUS_WORDS = {"failed": "Failed", "timeout": "Timed out", "skipped": "Skipped"}
NOT_COMPARABLE = "Averaged only over the datasets that have a result, so not comparable with the others."

# So that the table and its footnotes fit a page.
_REASONS_PER_CELL = 3
_REASONS_PER_TABLE = 15
_REASON_LENGTH = 240


def score_table(results: Results, methods: list[str]) -> Table:
    means, stds = (frame[methods] for frame in results.leading)
    best = best_in_row(means)
    notes = _failure_notes(results, methods)
    without_value = results.ok.loc[results.ok[results.metric].isna(), ["dataset", "method", "reason"]]
    for dataset, method, reason in without_value.drop_duplicates().itertuples(index=False):
        notes[dataset, method].append(reason)
    reused = {
        (cell.dataset, cell.method): _reuse_note(cell, results.n_splits[cell.dataset])
        for cell in results.provenance.cells
        if cell.reused_from
    }

    header = [Text(DATASET_HEADING)]
    for method in methods:
        heading = results.method_heading(method)
        sources = {dataset: reused.get((dataset, method), "") for dataset in results.datasets}
        if len(set(sources.values())) == 1:
            heading = replace(heading, notes=[*heading.notes, *filter(None, set(sources.values()))])
        else:
            for dataset, source in sources.items():
                notes[dataset, method] += [source] if source else []
        header.append(heading)

    def score(cell: tuple[str, str]) -> Text:
        text = mean_and_std(means.at[cell], stds.at[cell])
        return Text(text, notes[cell], results.split_count(*cell), bold=bool(best.at[cell]))

    rows = []
    for dataset in results.datasets:
        rows.append([results.dataset_heading(dataset), *(score((dataset, method)) for method in methods)])
    highest = leaders(comparable_averages(means))
    averages = [replace(cell, bold=name in highest) for name, cell in average_cells(means).items()]
    footer = [
        [Text(AVERAGE_ROW), *averages],
        [Text(BEST_ROW), *(Text(str(best[name].sum()) if means[name].count() else NA) for name in methods)],
    ]
    lead = "Controls. " if methods == results.controls else ""
    return Table(lead + _caption(results), header, rows, footer, results.remarks())


def average_cells(means: pd.DataFrame) -> dict[str, Text]:
    """Each column's average, qualified if it lacks a dataset."""
    comparable = comparable_averages(means)
    cells = {}
    for method, column in means.items():
        n_datasets = column.count()
        cells[method] = Text(
            points(column.mean()),
            [NOT_COMPARABLE] if n_datasets and method not in comparable else [],
            f"{n_datasets} of {len(column)} datasets" if 0 < n_datasets < len(column) else "",
        )
    return cells


def _reuse_note(cell: CellInfo, n_splits: int) -> str:
    n_reused = len(cell.reused_splits)
    taken = "Taken" if n_reused == n_splits else f"{n_reused} of {n_splits} splits are taken"
    return f"{taken} from {cell.reused_from}, not fitted in this run."


def _caption(results: Results) -> str:
    protocol, lead = results.provenance.protocol, f"Test {results.metric_words} (%)"
    given = [source.has_given_split for source in results.provenance.datasets]
    if all(given):
        return f"{lead} on the given split."
    fraction = protocol.train_fraction
    splits = count(protocol.n_splits, f"random {100 * fraction:.4g}/{100 * (1 - fraction):.4g} split")
    spread = ": mean ± standard deviation over" if protocol.n_splits > 1 else " on"
    return f"{lead}{spread} {splits}{', or on the given split' if any(given) else ''}."


def _failure_notes(results: Results, methods: list[str]) -> defaultdict[tuple[str, str], list[str]]:
    scores = results.scores
    failed = (scores["status"] != "ok") & scores["method"].isin(methods)
    failures = scores.loc[failed, ["dataset", "method", "status", "reason"]].drop_duplicates()
    notes: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
    printed: set[str] = set()
    for dataset, method, status, reason in failures.itertuples(index=False):
        cell = notes[dataset, method]
        text = sentence(reason.strip() or "no reason was recorded")
        note = f"{STATUS_WORDS[status]}: {shorten(text, _REASON_LENGTH)}"
        if len(cell) < _REASONS_PER_CELL and len(printed | {note}) <= _REASONS_PER_TABLE:
            printed.add(note)
            cell.append(note)
        else:
            cell.append("Splits are missing for further reasons; see scores.csv.")
    return notes
