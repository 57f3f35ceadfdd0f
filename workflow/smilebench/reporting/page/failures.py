"""The splits without a result, what to do about them, and what the fits warned of."""

import shlex
from collections.abc import Callable, Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from smilebench.reporting.prose import Prose, prose, sentences
from smilebench.reporting.results import Results
from smilebench.reporting.tables.score_table import STATUS_WORDS
from smilebench.reporting.text import Table, Text, count, entries, shorten

LinkToRun = Callable[[Path], str]  # the page's address of a file in the run's folder; empty if it has none

_MESSAGE_LENGTH = 1000


@dataclass(frozen=True)
class FailedSplits:
    """The splits of one cell that lack a result for one reason."""

    dataset: str
    method: str
    splits: str
    reason: Prose


@dataclass(frozen=True)
class Failures:
    """The section on failed cells. The `rows` go into `table`."""

    hint: str
    table: Table
    rows: list[FailedSplits]
    remedies: list[Prose]
    warnings: Table


def failures(results: Results, link: LinkToRun) -> Failures:
    """Every split that failed, or that gave a warning."""
    scores = results.scores
    failed, warned = scores[scores["status"] != "ok"], scores[scores["warnings"] != ""]
    hint = f"{count(len(failed), 'split')} without a result" if len(failed) else "none"
    if len(warned):
        hint += f"; warnings from {count(len(warned), 'split')}"
    rows = []
    for (dataset, method, _, _), alike in failed.groupby(["dataset", "method", "status", "reason"], sort=False):
        numbers = "all" if len(alike) == results.n_splits[dataset] else ", ".join(map(str, alike["split"]))
        reason = failure(results, alike.iloc[0], link, _MESSAGE_LENGTH)
        rows.append(FailedSplits(results.dataset_label[dataset], results.method_label[method], numbers, reason))
    table = Table("Splits without a result, counted from 0.", entries("Dataset", "Method", "Splits", "Reason"), [])
    return Failures(hint, table, rows, remedies(results, set(failed["status"])), _warnings(results, warned))


def failure(results: Results, row: Any, link: LinkToRun, length: int) -> Prose:
    """Why a row of scores.csv has no result, in about `length` characters, with a link to its traceback."""
    folder = results.cell_info[row.dataset, row.method].folder or ""
    address = link(Path(folder, f"split-{row.split}.traceback.txt"))
    reason = f"{STATUS_WORDS[row.status]}: {shorten(row.reason, length)}"
    return sentences(reason, Text("Traceback", link=address) if address else "")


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
    settings = Path(provenance.config.get("output_dir", ""), "run.yaml").expanduser()
    command = shlex.join(["smilebench", "run", "--configfile", str(settings), "--config", "retry_failed=true"])
    return prose("To retry, run this where the run was started: ", Text(command, is_code=True))


def _warnings(results: Results, warned: pd.DataFrame) -> Table:
    rows = []
    for (method, message), datasets in warned.groupby(["method", "warnings"], sort=False)["dataset"]:
        n_splits = datasets.value_counts(sort=False)
        where = ", ".join(f"{results.dataset_label[dataset]} ({number})" for dataset, number in n_splits.items())
        rows.append(entries(results.method_label[method], shorten(message, _MESSAGE_LENGTH), where))
    caption = "What the final fits warned of, and the candidates that tuning could not fit."
    return Table(caption, entries("Method", "Warning", "Datasets (splits)"), rows)
