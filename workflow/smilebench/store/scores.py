"""scores.csv: one row per dataset, method and split."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any, get_args

import pandas as pd

from smilebench._errors import Damaged
from smilebench._files import guard, replacing, unguard
from smilebench.metrics import METRICS, scored, scored_at_fit
from smilebench.store.provenance import Provenance
from smilebench.store.records import Choice, Costs, Fit, Origin, Status, cell_scores

_BEFORE_METRICS: dict[str, type] = {"dataset": str, "method": str, "split": int, "status": str}
_AFTER_METRICS: dict[str, type] = {
    "reason": str,
    "params": str,  # JSON
    "neighbors": float,
    "tune_seconds": float,
    "fit_seconds": float,
    "predict_seconds": float,
    "model_size": float,
    "warnings": str,
}


def column_types(metrics: Iterable[str] = ()) -> dict[str, type]:
    """The columns in order. A metric runs from 0 to 1 and, like every float, is NaN where there is no value."""
    return _BEFORE_METRICS | dict.fromkeys(scored(metrics), float) | _AFTER_METRICS


def score_table(rows: Iterable[dict[str, Any]], metrics: Iterable[str] = ()) -> pd.DataFrame:
    """Rows as a table with all columns; what a row lacks is empty."""
    columns = column_types(metrics)
    cells = [[row.get(column, "" if kind is str else None) for column, kind in columns.items()] for row in rows]
    return pd.DataFrame(cells, columns=list(columns), dtype=object).astype(columns)


def rows_of(dataset: str, method: str, fits: list[Fit], metrics: Iterable[str]) -> list[dict[str, Any]]:
    """The rows of a cell's splits."""
    columns = {name: cell_scores(fits, name) for name in scored(metrics)}
    scores = [dict(zip(columns, values, strict=True)) for values in zip(*columns.values(), strict=True)]
    return [_row(dataset, method, fit, own) for fit, own in zip(fits, scores, strict=True)]


def _row(dataset: str, method: str, fit: Fit, scores: dict[str, float]) -> dict[str, Any]:
    return {
        "dataset": dataset,
        "method": method,
        "split": fit.split,
        "status": fit.status,
        **scores,
        "reason": _why_unscored(fit, scores) if fit.status == "ok" else fit.reason,
        "params": json.dumps(fit.choice.params),
        "neighbors": fit.choice.neighbors,
        **vars(fit.costs),
        "warnings": fit.warnings,
    }


def _why_unscored(fit: Fit, scores: dict[str, float]) -> str:
    """For unseen classes no metric of labels has a value, which needs no word."""
    lacking = [name for name, value in scores.items() if pd.isna(value)]
    if "accuracy" in lacking:
        lacking = [name for name in lacking if METRICS[name].is_scored_at_fit]
    return " ".join(dict.fromkeys(fit.unscored.get(name, METRICS[name].needs) for name in lacking))


def fit_of(row: Any, origin: Origin) -> Fit:
    """All that a row tells of its split."""

    def known(value: float, kind: type = float) -> Any:
        return None if pd.isna(value) else kind(value)

    metrics = [name for name in row._fields if name in METRICS]
    seconds = map(known, (row.tune_seconds, row.fit_seconds, row.predict_seconds))
    return Fit(
        row.split,
        row.status,
        "" if row.status == "ok" else row.reason,
        scores={name: getattr(row, name) for name in metrics if pd.notna(getattr(row, name))},
        unscored={name: row.reason for name in scored_at_fit(metrics) if pd.isna(getattr(row, name))},
        choice=Choice(json.loads(row.params or "{}"), known(row.neighbors, int)),
        costs=Costs(*seconds, known(row.model_size, int)),  # type: ignore[call-arg]
        warnings=row.warnings,
        origin=origin,
    )


def write_scores(path: Path, scores: pd.DataFrame) -> None:
    """Write scores.csv, with users' text guarded for a spreadsheet."""
    table = scores.astype({"neighbors": "Int64", "model_size": "Int64"})
    text = [column for column, kind in column_types().items() if kind is str]
    table[text] = table[text].map(guard)
    with replacing(path) as temporary:
        # With CRLF the writer also quotes a lone carriage return in a cell.
        table.to_csv(temporary, index=False, lineterminator="\r\n", errors="backslashreplace")


def read_scores(path: Path, provenance: Provenance) -> pd.DataFrame:
    """Read scores.csv, and check it against the run's provenance."""
    columns = column_types(provenance.metrics)
    try:
        cells = pd.read_csv(path, dtype=object, keep_default_na=False, encoding="utf-8-sig")
        if missing := [column for column in columns if column not in cells]:
            raise ValueError(f"it lacks the columns {', '.join(missing)}")
        if not isinstance(cells.index, pd.RangeIndex):
            raise ValueError("its rows are longer than its header")
        if not path.read_bytes().endswith(b"\n") and cells.iloc[-1:]["model_size"].eq("").all():
            raise ValueError("its last line is cut short")
        scores = score_table((_parsed(row, columns) for row in cells.to_dict("records")), provenance.metrics)
        _check(scores, provenance)
    except ValueError as error:
        raise Damaged(f"{path} is damaged: {str(error).strip()}.") from error
    return scores


def _parsed(cells: dict[Any, str], columns: dict[str, type]) -> dict[str, Any]:
    return {name: unguard(cells[name]) if kind is str else kind(cells[name] or "nan") for name, kind in columns.items()}


def _check(scores: pd.DataFrame, provenance: Provenance) -> None:
    if unknown := set(scores["status"]) - set(get_args(Status)):
        raise ValueError(f"it has the unknown status {min(unknown)!r}")
    results = scores[scores["status"] == "ok"]
    for name in scored(provenance.metrics):
        is_certain = name == "accuracy" and provenance.protocol.predicts
        values = results[name] if is_certain else results[name].dropna()
        if not values.between(0, 1).all():
            raise ValueError(f"{name} must lie between 0 and 1")
    n_splits = {source.name: source.protocol.n_splits for source in provenance.datasets}
    expected = [(cell.dataset, cell.method, n) for cell in provenance.cells for n in range(n_splits[cell.dataset])]
    if sorted(zip(scores["dataset"], scores["method"], scores["split"], strict=True)) != sorted(expected):
        raise ValueError(f"its {len(scores)} rows are not the {len(expected)} splits that provenance.json lists")
