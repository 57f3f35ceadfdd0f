"""What a cell of a score table opens to on the page: its splits, and for a failure what follows from it."""

import json
import os
import shlex
from dataclasses import replace
from pathlib import Path
from typing import Any
from urllib.parse import quote

from smilebench.config.model import shown
from smilebench.reporting.results import Results
from smilebench.reporting.tables.score_table import STATUS_WORDS
from smilebench.reporting.tables.table import Sheet, Table, Text, plain
from smilebench.reporting.wording import points, shorten

_MESSAGE_LENGTH = 400


def link_to(path: Path, page_folder: Path) -> str:
    """A relative address; empty if there is no such file."""
    return quote(os.fsencode(os.path.relpath(path.resolve(), page_folder.resolve()))) if path.is_file() else ""


def failure_text(results: Results, row: Any, page_folder: Path, length: int) -> Text:
    """Why a row of scores.csv has no result, with a link to its traceback."""
    folder = results.cell_info[row.dataset, row.method].folder or ""
    link = link_to(results.folder / folder / f"split-{row.split}.traceback.txt", page_folder)
    return Text(f"{STATUS_WORDS[row.status]}: {shorten(row.reason, length)}", link=link)


def with_sheets(table: Table, results: Results, methods: list[str], page_folder: Path) -> Table:
    """`table` is the score table of these methods."""
    splits: dict[tuple[str, str], list[Any]] = {}
    for row in results.scores.sort_values("split", kind="stable").itertuples():
        splits.setdefault((row.dataset, row.method), []).append(row)
    rows = []
    for dataset, (heading, *cells) in zip(results.datasets, table.rows, strict=True):
        sheets = (_sheet(results, splits[dataset, method], page_folder) for method in methods)
        rows.append([heading, *(replace(cell, sheet=sheet) for cell, sheet in zip(cells, sheets, strict=True))])
    return replace(table, rows=rows)


def _sheet(results: Results, splits: list[Any], page_folder: Path) -> Sheet:
    rows = []
    for row in splits:
        chosen = ", ".join(f"{name} = {shown(value)}" for name, value in json.loads(row.params or "{}").items())
        if row.status == "ok":
            remark = Text(shorten(row.warnings, _MESSAGE_LENGTH))
        else:
            remark = failure_text(results, row, page_folder, _MESSAGE_LENGTH)
        rows.append([*plain(str(row.split), points(100 * getattr(row, results.metric)), chosen), remark])
    header = plain("Split", f"{results.metric_heading} (%)", "Chosen", "Warnings and failures")
    filled = [column for column in range(len(header)) if any(row[column].text for row in rows)]
    title = f"{results.method_label[splits[0].method]} on {results.dataset_label[splits[0].dataset]}"
    statuses = {row.status for row in splits}
    remarks = [_effect("ok" in statuses), *remedies(results, statuses)] if statuses != {"ok"} else []
    return Sheet(title, [header[column] for column in filled], [[row[i] for i in filled] for row in rows], remarks)


def _effect(has_some: bool) -> str:
    if has_some:
        return "The mean of the other splits counts in the average and the ranks."
    return (
        "This method's average lacks the dataset, so it is not comparable with those that have it. "
        "The ranks leave out the method or the dataset; Statistics says which."
    )


def remedies(results: Results, statuses: set[str]) -> list[str]:
    lines = []
    if statuses & {"failed", "timeout"}:
        lines.append(f"To retry, {_retry(results)}")
    if "timeout" in statuses:
        lines.append("A longer time_limit in the method's definition also fits it again.")
    if "skipped" in statuses:
        lines.append("To fit a skipped split, raise limits in the method's definition.")
    return lines


def _retry(results: Results) -> str:
    if results.provenance.command == "smilebench.evaluate":
        return "call evaluate again."
    settings = Path(results.provenance.config.get("output_dir", ""), "run.yaml")
    if results.provenance.format_version == 1:
        return "run its command again with retry_failed: true."
    command = ["smilebench", "run", "--configfile", str(settings.expanduser()), "--config", "retry_failed=true"]
    return f"run this where the run was started: {shlex.join(command)}"
