"""One job: a method on the splits of a dataset, with a record of each split as it ends."""

import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from smilebench._errors import SetupError
from smilebench._files import write_text
from smilebench.datasets._dataset import Dataset
from smilebench.datasets._splits import Task, make_split
from smilebench.evaluation._records import FAULTS, read_record, split_path, write_record
from smilebench.evaluation._scoring import score
from smilebench.evaluation._solve import Answer
from smilebench.evaluation._worker import Failure, Worker

_PROGRESS_SECONDS = 15


@dataclass(frozen=True)
class Cell:
    title: str
    folder: Path
    settings: dict[str, Any]
    protocol: dict[str, Any]
    splits: list[int]
    attempt: int  # a failure recorded by an earlier attempt is tried again
    stop_on_failure: bool


def run_cell(cell: Cell, dataset: Dataset, solve: Callable[[Task], Answer], log: Path) -> list[dict[str, Any]]:
    """The record of each of the job's splits. Those that a killed run left behind are kept."""
    records, reported = [], time.monotonic()
    with Worker(solve, log) as worker:
        for split in cell.splits:
            path = split_path(cell.folder, split)
            record = read_record(path) if path.exists() else None
            if record is None or (
                record["status"] in FAULTS and (record["attempt"] < cell.attempt or cell.stop_on_failure)
            ):
                started = time.monotonic()
                record = _run_split(cell, dataset, worker, split)
                record |= {"split": split, "attempt": cell.attempt, "wall_seconds": time.monotonic() - started}
                write_record(path, record)
            if cell.stop_on_failure and record["status"] in FAULTS:
                raise SetupError(
                    f"Split {split} failed, and stop_on_failure is set. {record['reason']}\n"
                    f"The traceback is in {_traceback_path(cell, split)}"
                )
            records.append(record)
            if time.monotonic() - reported > _PROGRESS_SECONDS:
                print(
                    f"{cell.title}: split {split + 1} of {cell.protocol['n_splits']} is done",
                    file=sys.stderr,
                    flush=True,
                )
                reported = time.monotonic()
    return records


def _traceback_path(cell: Cell, split: int) -> Path:
    return cell.folder / f"split-{split}.traceback.txt"


def _run_split(cell: Cell, dataset: Dataset, worker: Worker, split: int) -> dict[str, Any]:
    task, test_labels = make_split(dataset, cell.protocol, split)
    if reason := beyond_limits(cell.settings["limits"], task, len(dataset.classes)):
        return {"status": "skipped", "reason": reason}
    outcome = worker.call(task, cell.settings["time_limit"])
    if isinstance(outcome, Failure):
        write_text(_traceback_path(cell, split), f"{outcome.reason}\n\n{outcome.traceback}")
        return {"status": outcome.status, "reason": outcome.reason}
    _traceback_path(cell, split).unlink(missing_ok=True)
    return {"status": "ok", **score(outcome.predictions, test_labels), **outcome.details}


def beyond_limits(limits: dict[str, int], task: Task, n_classes: int) -> str | None:
    sizes = {"rows": len(task.X_train), "features": task.X_train.shape[1], "classes": n_classes}
    for name, size in sizes.items():
        if size > limits.get(name, size):
            what = "training rows" if name == "rows" else name
            return f"{size:,} {what} are over this method's limit of {limits[name]:,}; see `limits` in its definition."
    return None
