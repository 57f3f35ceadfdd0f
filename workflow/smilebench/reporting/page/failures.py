"""The splits without a result, what to do about them, and what the fits warned of."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import pandas as pd

from smilebench.reporting.prose import Prose, prose
from smilebench.reporting.results import Results
from smilebench.reporting.tables.score_table import STATUS_WORDS
from smilebench.reporting.text import Table, Text, count, entries, shorten
from smilebench.store.provenance import RETRY_ADVICE, retry_command

_MESSAGE_LENGTH = 1000
_TRACEBACK_LENGTH = 6000
_MOST_TRACEBACKS = 50
_FOLDERS_OF_A_FILE = re.compile(r'(?<=File ")[^"\n]*[/\\](?=[^/\\"]+[/\\][^/\\"]+")')  # but for the last


@dataclass(frozen=True)
class FailedSplits:
    """The splits of one cell that lack a result for one reason."""

    dataset: str
    method: str
    splits: str
    reason: str
    traceback: str  # of the first of them


@dataclass(frozen=True)
class Failures:
    """The section on failed cells. The `rows` go into `table`."""

    hint: str
    table: Table
    rows: list[FailedSplits]
    remedies: list[Prose]
    warnings: Table


def failures(results: Results) -> Failures:
    """Every split that failed, or that gave a warning."""
    scores = results.scores
    failed, warned = scores[scores["status"] != "ok"], scores[scores["warnings"] != ""]
    hint = f"{count(len(failed), 'split')} without a result" if len(failed) else "none"
    if len(warned):
        hint += f"; warnings from {count(len(warned), 'split')}"
    rows: list[FailedSplits] = []
    for (dataset, method, _, _), alike in failed.groupby(["dataset", "method", "status", "reason"], sort=False):
        numbers = "all" if len(alike) == results.n_splits[dataset] else ", ".join(map(str, alike["split"]))
        first, labels = alike.iloc[0], (results.dataset_label[dataset], results.method_label[method])
        traceback = _traceback(results, first) if len(rows) < _MOST_TRACEBACKS else ""
        rows.append(FailedSplits(*labels, numbers, failure(first, _MESSAGE_LENGTH), traceback))
    table = Table("Splits without a result, counted from 0.", entries("Dataset", "Method", "Splits", "Reason"), [])
    return Failures(hint, table, rows, remedies(results, set(failed["status"])), _warnings(results, warned))


def failure(row: Any, length: int) -> str:
    """Why a row of scores.csv has no result, in about `length` characters."""
    return f"{STATUS_WORDS[row.status]}: {shorten(row.reason, length)}"


def _traceback(results: Results, row: Any) -> str:
    """Without the folders of its files, since a page gets sent to others."""
    folder = results.folder / (results.cell_info[row.dataset, row.method].folder or "")
    file = folder / f"split-{row.split}.traceback.txt"
    if not (file.is_file() and file.resolve().is_relative_to(results.folder.resolve())):
        return ""
    return shorten(_FOLDERS_OF_A_FILE.sub("", file.read_text(encoding="utf-8", errors="replace")), _TRACEBACK_LENGTH)


def remedies(results: Results, statuses: Collection[str]) -> list[Prose]:
    """What to do about splits with these statuses."""
    advice = []
    if "failed" in statuses or "timeout" in statuses:
        advice.append(_retry(results))
    if "timeout" in statuses:
        advice.append(prose("A longer time_limit in the method's definition also fits it again."))
    if "skipped" in statuses:
        advice.append(prose("To fit a split that a limit skipped, raise limits in the method's definition."))
    return advice


def _retry(results: Results) -> Prose:
    provenance = results.provenance
    if provenance.command == "smilebench.evaluate":
        return prose("To retry, call evaluate again.")
    if not provenance.command:
        return prose("To retry, run its command again with retry_failed: true.")
    return prose(f"{RETRY_ADVICE} ", Text(retry_command(provenance.command), is_code=True))


def _warnings(results: Results, warned: pd.DataFrame) -> Table:
    rows = []
    for (method, message), datasets in warned.groupby(["method", "warnings"], sort=False)["dataset"]:
        n_splits = datasets.value_counts(sort=False)
        where = ", ".join(f"{results.dataset_label[dataset]} ({number})" for dataset, number in n_splits.items())
        rows.append(entries(results.method_label[method], shorten(message, _MESSAGE_LENGTH), where))
    caption = "What the final fits warned of, and the candidates that tuning could not fit."
    return Table(caption, entries("Method", "Warning", "Datasets (splits)"), rows)
