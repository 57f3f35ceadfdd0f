"""The layout of the paper's Table 1, for any metric and any choice of columns, and for times."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace

import pandas as pd

from smilebench.metrics import METRICS
from smilebench.reporting.results import AVERAGE_ROW, BEST_ROW, Cell, Results, best_in_row, comparable_averages, leaders
from smilebench.reporting.text import DATASET_HEADING, NA, Table, Text, mean_and_std, points, seconds, sentence, shorten
from smilebench.store.provenance import CellInfo

STATUS_WORDS = {"failed": "Failed", "timeout": "Timed out", "skipped": "Skipped"}
NOT_COMPARABLE = "Averaged only over the datasets that have a result, so not comparable with the others."

# So that the table and its footnotes fit a page.
_REASONS_PER_CELL = 3
_REASONS_PER_TABLE = 15
_REASON_LENGTH = 240


def score_table(results: Results, methods: list[str]) -> Table:
    """Datasets x these methods by the metric of `results`, with their averages and their counts of best."""
    means, stds = (frame[methods] for frame in results.leading)
    best = best_in_row(means)
    notes = _failure_notes(results, methods)
    without_value = results.ok.loc[results.ok[results.metric].isna(), ["dataset", "method", "reason"]]
    for dataset, method, reason in without_value.drop_duplicates().itertuples(index=False):
        notes[dataset, method] += [reason] if reason else []

    def score(cell: Cell) -> Text:
        return Text(mean_and_std(means.at[cell], stds.at[cell]), bold=bool(best.at[cell]))

    highest = leaders(comparable_averages(means))
    averages = [replace(entry, bold=name in highest) for name, entry in average_entries(means).items()]
    footer = [
        [Text(AVERAGE_ROW), *averages],
        [Text(BEST_ROW), *(Text(str(best[name].sum()) if means[name].count() else NA) for name in methods)],
    ]
    lead = "Controls. " if set(methods) == set(results.controls) else ""
    caption = lead + table_caption(results, f"Test {results.metric_words} (%)", "mean ± standard deviation")
    return Table(caption, *_grid(results, methods, score, notes), footer, results.remarks())


def time_table(results: Results, methods: list[str]) -> Table:
    """Datasets x these methods: the seconds of the final fit."""
    times = results.costs["fit_seconds"]
    header, rows = _grid(results, methods, lambda cell: Text(seconds(times.at[cell])), _failure_notes(results, methods))
    medians = [Text(seconds(median)) for median in times[methods].median(skipna=False)]
    caption = table_caption(results, "Processor seconds of the final fit (without tuning or prediction)", "mean")
    return Table(caption, header, rows, [[Text("Median"), *medians]], results.remarks())


def _grid(
    results: Results, methods: list[str], value: Callable[[Cell], Text], notes: defaultdict[Cell, list[str]]
) -> tuple[list[Text], list[list[Text]]]:
    """The header, and a row for each dataset. What was reused is added to the `notes`."""
    reused = {
        (cell.dataset, cell.method): _reuse_note(cell, results.n_splits[cell.dataset])
        for cell in results.provenance.cells
        if cell.reused_from
    }

    header = [Text(DATASET_HEADING)]
    for method in methods:
        heading = results.method_heading(method)
        reuse_notes = {dataset: reused.get((dataset, method), "") for dataset in results.datasets}
        if len(set(reuse_notes.values())) == 1:
            heading = replace(heading, notes=[*heading.notes, *filter(None, set(reuse_notes.values()))])
        else:
            for dataset, note in reuse_notes.items():
                notes[dataset, method] += [note] if note else []
        header.append(heading)

    def entry(cell: Cell) -> Text:
        return replace(value(cell), notes=notes[cell], detail=results.split_count(*cell))

    rows = []
    for dataset in results.datasets:
        rows.append([results.dataset_heading(dataset), *(entry((dataset, method)) for method in methods)])
    return header, rows


def average_entries(means: pd.DataFrame) -> dict[str, Text]:
    """Each column's average, qualified if it lacks a dataset."""
    comparable = comparable_averages(means)
    averages = {}
    for method, column in means.items():
        n_datasets = column.count()
        averages[method] = Text(
            points(column.mean()),
            [NOT_COMPARABLE] if n_datasets and method not in comparable else [],
            f"{n_datasets} of {len(column)} datasets" if 0 < n_datasets < len(column) else "",
        )
    return averages


def _reuse_note(cell: CellInfo, n_splits: int) -> str:
    n_reused = len(cell.reused_splits)
    taken = "Taken" if n_reused == n_splits else f"{n_reused} of {n_splits} splits are taken"
    return f"{taken} from {cell.reused_from}, not fitted in this run."


def table_caption(results: Results, lead: str, statistic: str) -> str:
    """What a table's numbers are, and how they were made."""
    protocol = results.provenance.protocol
    given = [source.has_given_split for source in results.provenance.datasets]
    if all(given):
        _, comma, noise = protocol.in_words().partition(", with ")
        caption = f"{lead} on the given split{comma}{noise}."
    else:
        spread = f": {statistic} over" if protocol.n_splits > 1 else " on"
        caption = f"{lead}{spread} {protocol.in_words()}{', or on the given split' if any(given) else ''}."
    if not results.is_users_study:
        return caption
    parts = (
        [] if all(given) or not protocol.predicts else [f"Splits are {'' if protocol.stratify else 'not '}stratified."]
    )
    parts.append(f"Preprocessing: {', '.join(protocol.preprocessing) or 'none'}.")
    if tuned := [method.settings for method in results.provenance.methods if method.settings.is_tuned]:
        folds = f"{protocol.cv_folds} folds" if protocol.predicts else f"up to {protocol.cv_folds} folds of classes"
        parts.append(f"Tuning: {folds}, by {METRICS[tuned[0].tuning_metric].title}.")
    return " ".join([caption, *parts])


def _failure_notes(results: Results, methods: list[str]) -> defaultdict[Cell, list[str]]:
    scores = results.scores
    failed = (scores["status"] != "ok") & scores["method"].isin(methods)
    failures = scores.loc[failed, ["dataset", "method", "status", "reason"]].drop_duplicates()
    notes: defaultdict[Cell, list[str]] = defaultdict(list)
    printed: set[str] = set()
    for dataset, method, status, reason in failures.itertuples(index=False):
        of_cell = notes[dataset, method]
        text = sentence(reason.strip() or "no reason was recorded")
        note = f"{STATUS_WORDS[status]}: {shorten(text, _REASON_LENGTH)}"
        if len(of_cell) < _REASONS_PER_CELL and len(printed | {note}) <= _REASONS_PER_TABLE:
            printed.add(note)
            of_cell.append(note)
        else:
            of_cell.append("Splits are missing for further reasons; see scores.csv.")
    return notes
