"""A finished run on disk: scores.csv and provenance.json. Reports and `reuse` read nothing else."""

import csv
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypedDict

import pandas as pd

from smilebench._csv_text import guard, unguard
from smilebench._errors import SetupError
from smilebench._files import read_json, replacing, write_json
from smilebench.evaluation._records import check_format

SCORE_COLUMNS: dict[str, type] = {
    "dataset": str,
    "method": str,
    "split": int,
    "status": str,  # ok, failed, timeout or skipped
    "accuracy": float,  # 0 to 1; like every float, NaN where there is no value
    "balanced_accuracy": float,
    "reason": str,  # why the status is not ok
    "params": str,  # JSON: what cross-validation chose
    "neighbors": float,  # the k that predicted, for a k-NN method
    "tune_seconds": float,  # processor time, like the next two
    "fit_seconds": float,
    "predict_seconds": float,
    "model_size": float,  # how many numbers the fitted model must keep
    "warnings": str,  # the distinct warnings of the final fit
}


class DatasetInfo(TypedDict):
    name: str
    label: str  # for display
    published: bool  # one of the paper's 12, so `name` is a row of the published table
    identity: dict[str, Any]  # the data's `sha256` (absent if generated) and how it is read
    notes: list[str]  # footnotes
    summary: dict[str, Any]  # Dataset.summary()


class MethodInfo(TypedDict):
    name: str
    label: str
    role: str  # "method": a column of Table 1; "control": tabled apart
    published: str | None  # its column of the published table, if it runs with the catalogue's settings
    neighbors: list[int]  # empty: no k-NN; one value: fixed; more: tuned
    notes: list[str]  # footnotes, due wherever its numbers appear
    inferred: list[str]  # settings that were inferred with the paper's table in view
    settings: dict[str, Any]
    source: str  # a hash of its code


class CellInfo(TypedDict):
    dataset: str
    method: str
    folder: str | None  # its records and tracebacks, relative to the run's folder; None if reused
    reused_from: str | None
    job_seconds: float | None  # wall time of the longest job that fitted it


class Provenance(TypedDict):
    format_version: int
    manifest: str
    created: str
    config: dict[str, Any]
    protocol: dict[str, Any]  # n_splits, train_fraction, cv_folds, seed, stratify, preprocessing
    focus: str
    departures: list[str]  # footnotes: where the settings leave the paper's protocol
    notes: list[str]  # other footnotes of the whole run, such as what was reused
    datasets: list[DatasetInfo]  # in display order, like `methods`
    methods: list[MethodInfo]
    cells: list[CellInfo]
    evaluation_code: str
    versions: dict[str, str]
    commit: str | None
    hardware: dict[str, str]


@dataclass(frozen=True)
class Run:
    scores: pd.DataFrame  # SCORE_COLUMNS, one row per dataset x method x split
    provenance: Provenance

    def save(self, folder: Path) -> None:
        scores = self.scores[list(SCORE_COLUMNS)].copy()
        for column, kind in SCORE_COLUMNS.items():
            if kind is str:
                scores[column] = scores[column].map(guard)
        scores = scores.astype({"neighbors": "Int64", "model_size": "Int64"})
        with replacing(folder / "scores.csv") as temporary:
            # With CRLF the writer also quotes a lone carriage return in a cell.
            scores.to_csv(temporary, index=False, lineterminator="\r\n", errors="backslashreplace")
        write_json(folder / "provenance.json", self.provenance)

    @classmethod
    def load(cls, folder: Path) -> "Run":
        try:
            provenance = read_json(folder / "provenance.json")
            check_format(provenance, folder / "provenance.json")
            return cls(_read_scores(folder / "scores.csv"), provenance)
        except (OSError, ValueError, csv.Error) as error:
            raise SetupError(f"{folder} does not hold a readable run: {error}") from error


def score_table(rows: list[dict[str, Any]]) -> pd.DataFrame:
    """Rows as a table with every column of SCORE_COLUMNS; what a row lacks is empty."""
    table = pd.DataFrame(rows, columns=list(SCORE_COLUMNS), dtype=object)
    for column, kind in SCORE_COLUMNS.items():
        table[column] = (table[column].fillna("") if kind is str else table[column]).astype(kind)
    return table


def _read_scores(path: Path) -> pd.DataFrame:
    with path.open(encoding="utf-8-sig", newline="") as file:
        reader = csv.DictReader(file)
        if missing := [column for column in SCORE_COLUMNS if column not in (reader.fieldnames or [])]:
            raise ValueError(f"{path.name} lacks the columns {', '.join(missing)}")
        rows = []
        for row in reader:
            try:
                rows.append(_parse_row(row))
            except ValueError as error:
                raise ValueError(f"{path.name}, line {reader.line_num}: {error}") from error
    return score_table(rows)


def _parse_row(cells: dict[Any, Any]) -> dict[str, Any]:
    if None in cells or None in cells.values():
        raise ValueError("the row and the header differ in length")
    row: dict[str, Any] = {
        column: unguard(cells[column]) if kind is str else kind(cells[column] or "nan")
        for column, kind in SCORE_COLUMNS.items()
    }
    if row["status"] not in ("ok", "failed", "timeout", "skipped"):
        raise ValueError(f"unknown status {row['status']!r}")
    if row["status"] == "ok" and not all(0 <= row[score] <= 1 for score in ("accuracy", "balanced_accuracy")):
        raise ValueError("accuracies must lie between 0 and 1")
    return row
