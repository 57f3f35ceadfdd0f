"""The layout of the paper's Table 1, for any metric and any choice of columns, and for times."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace

import pandas as pd

from smilebench.metrics import METRICS
from smilebench.reporting.costs import TIMED_ELSEWHERE, Costs
from smilebench.reporting.results import AVERAGE_ROW, BEST_ROW, Cell, Results, best_in_row, comparable_averages, leaders
from smilebench.reporting.text import (
    DATASET_HEADING,
    NA,
    Table,
    Text,
    mean_and_std,
    one_line,
    points,
    seconds,
    sentence,
    shorten,
)
from smilebench.store.provenance import CellInfo

STATUS_WORDS = {"failed": "Failed", "timeout": "Timed out", "skipped": "Skipped"}
NOT_WHOLE = "The mean of the splits that have a value, which may be the easy ones. It is compared with nothing."
_NO_AVERAGE = "No average: this column lacks a whole cell where another has one, and the rest may be the easy datasets."

# So that the table and its footnotes fit a page.
_REASONS_PER_CELL = 3
_REASONS_PER_TABLE = 15
_REASON_LENGTH = 240


def score_table(results: Results, methods: list[str]) -> Table:
    """Datasets x these methods by the metric of `results`, with their averages and their counts of best."""
    has_rivals = len(methods) > 1
    best = best_in_row(results.leading.mean[methods]) & has_rivals
    notes = _failure_notes(results, methods)
    without_value = results.ok.loc[results.ok[results.metric].isna(), ["dataset", "method", "reason"]]
    for dataset, method, reason in without_value.drop_duplicates().itertuples(index=False):
        notes[dataset, method] += [reason] if reason else []

    def score(cell: Cell) -> Text:
        mean, std = (frame.at[cell] for frame in results.shown)
        is_partial = pd.notna(mean) and pd.isna(results.leading.mean.at[cell])
        count = results.split_count(*cell)
        return Text(mean_and_std(mean, std), [NOT_WHOLE] if is_partial else [], count, bool(best.at[cell]))

    averages, highest = average_entries(results), leaders(results.averages.filter(methods)) if has_rivals else []
    counted, counted_once = results.counted.means[methods], results.counted_once_notes()
    n_best = best_in_row(counted).sum()
    footer = [
        [Text(AVERAGE_ROW, counted_once), *(replace(averages[name], bold=name in highest) for name in methods)],
        *_partial_averages(results, methods),
        [Text(BEST_ROW, counted_once), *(Text(str(n_best[name]) if counted[name].count() else NA) for name in methods)],
    ]
    lead = "Controls. " if set(methods) == set(results.controls) else ""
    caption = lead + table_caption(results, f"Test {results.metric_words} (%)", "mean ± standard deviation")
    return Table(caption, *_grid(results, methods, score, notes), footer, results.remarks(methods))


def time_table(results: Results, methods: list[str]) -> Table:
    """Datasets x these methods: the seconds of the final fit."""
    costs = Costs(results)

    def time(cell: Cell) -> Text:
        if costs.is_timed_elsewhere.at[cell]:
            return Text(NA, [TIMED_ELSEWHERE])
        return Text(seconds(costs.shown["fit_seconds"].at[cell]), detail=results.split_count(*cell, of_values=False))

    header, rows = _grid(results, methods, time, _failure_notes(results, methods))
    n_timed, n_all = len(costs.whole["fit_seconds"].dropna(how="all")), len(results.datasets)
    median = Text("Median", detail=f"{n_timed} of {n_all} datasets" if 0 < n_timed < n_all else "")
    medians = [Text(seconds(value)) for value in costs.medians().loc[methods, "fit_seconds"]]
    caption = table_caption(results, "Processor seconds of the final fit (without tuning or prediction)", "mean")
    return Table(caption, header, rows, [[median, *medians]], results.remarks(methods))


def _grid(
    results: Results, methods: list[str], value: Callable[[Cell], Text], notes: defaultdict[Cell, list[str]]
) -> tuple[list[Text], list[list[Text]]]:
    """The header, and a row for each dataset. What was reused is added to the `notes`."""
    header = [Text(DATASET_HEADING)]
    for method in methods:
        heading, reuse_notes = results.method_heading(method), _reuse_notes(results, method)
        if len(set(reuse_notes.values())) == 1:
            heading = replace(heading, notes=[*heading.notes, *filter(None, set(reuse_notes.values()))])
        else:
            for dataset, note in reuse_notes.items():
                notes[dataset, method] += [note] if note else []
        header.append(heading)

    def entry(cell: Cell) -> Text:
        shown = value(cell)
        return replace(shown, notes=[*notes[cell], *shown.notes], warnings=results.cell_warnings.get(cell, []))

    rows = []
    for dataset in results.datasets:
        rows.append([results.dataset_heading(dataset), *(entry((dataset, method)) for method in methods)])
    return header, rows


def average_entries(results: Results) -> dict[str, Text]:
    """Each column's average, with the number of its datasets if that is not all. One that lacks a dataset has none."""
    n_all, averages = len(set(results.groups.values())), {}
    for method, n_datasets in results.counted.means.count().items():
        detail = f"{n_datasets} of {n_all} datasets" if 0 < n_datasets < n_all else ""
        if method in results.averages:
            averages[method] = Text(points(results.averages[method]), detail=detail)
        else:
            averages[method] = Text(NA, [_NO_AVERAGE] if results.n_values[method].any() else [], detail)
    return averages


def _partial_averages(results: Results, methods: list[str]) -> list[list[Text]]:
    """A row for each entry of the config's `averages`, unless the run has none of its datasets."""
    rows = []
    for heading, names in results.provenance.averages.items():
        present = [name for name in results.scored_datasets if name in names]
        if not present:
            continue
        groups = [results.groups[name] for name in present]
        means = results.leading.mean.loc[present].groupby(groups).agg(lambda column: column.mean(skipna=False))
        averages = comparable_averages(means)
        highest = leaders(averages.filter(methods)) if len(methods) > 1 else []
        entries = [
            Text(points(averages[name]), bold=name in highest) if name in averages else Text(NA) for name in methods
        ]
        rows.append([Text(one_line(heading), [f"The average of {results.name_datasets(present)}."]), *entries])
    return rows


def _reuse_notes(results: Results, method: str) -> dict[str, str]:
    """By dataset, and empty where nothing was reused. A column that is joined from parts has one note for them all."""
    cells = [results.cell_info[dataset, method] for dataset in results.datasets]
    is_joined = all(len(cell.reused_splits) == results.n_splits[cell.dataset] for cell in cells)
    parts = ", ".join(dict.fromkeys(cell.reused_from for cell in cells if cell.reused_from))

    def note(cell: CellInfo) -> str:
        n_reused, n_splits = len(cell.reused_splits), results.n_splits[cell.dataset]
        taken = "Taken" if n_reused == n_splits else f"{n_reused} of {n_splits} splits are taken"
        return f"{taken} from {parts if is_joined else cell.reused_from}, not fitted in this run."

    return {cell.dataset: note(cell) if cell.reused_from else "" for cell in cells}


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
    parts = [caption, results.protocol_sentence()]
    if not results.is_users_study:
        return " ".join(parts)
    if protocol.predicts and not all(given) and "stratified" not in caption:
        parts.append(f"Splits are {'' if protocol.stratify else 'not '}stratified.")
    parts.append(f"Preprocessing: {', '.join(protocol.preprocessing) or 'none'}.")
    if folds := tuning_in_words(results):
        parts.append(f"Tuning: {folds}.")
    return " ".join(parts)


def tuning_in_words(results: Results) -> str:
    """Such as "3 folds, by accuracy"; nothing if no method is tuned."""
    protocol = results.provenance.protocol
    tuned = [method.settings for method in results.provenance.methods if method.settings.is_tuned]
    folds = f"{protocol.cv_folds} folds" if protocol.predicts else f"up to {protocol.cv_folds} folds of classes"
    return f"{folds}, by {METRICS[tuned[0].tuning_metric].title}" if tuned else ""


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
