"""scores.csv: one row per dataset, method and split."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any, get_args

import pandas as pd

from smilebench._csv_text import guard, unguard
from smilebench._files import replacing
from smilebench.store._provenance import Provenance
from smilebench.store._records import Choice, Costs, Damaged, Fit, Origin, Status

SCORES = ("accuracy", "balanced_accuracy")
COLUMNS: dict[str, type] = {
    "dataset": str,
    "method": str,
    "split": int,
    "status": str,
    **dict.fromkeys(SCORES, float),  # 0 to 1; like every float, NaN where there is no value
    "reason": str,
    "params": str,  # JSON
    "neighbors": float,
    "tune_seconds": float,
    "fit_seconds": float,
    "predict_seconds": float,
    "model_size": float,
    "warnings": str,
}
_TEXT = [column for column, kind in COLUMNS.items() if kind is str]


def score_table(rows: Iterable[dict[str, Any]]) -> pd.DataFrame:
    """Rows as a table with all COLUMNS; what a row lacks is empty."""
    cells = [[row.get(column, "" if kind is str else None) for column, kind in COLUMNS.items()] for row in rows]
    return pd.DataFrame(cells, columns=list(COLUMNS), dtype=object).astype(COLUMNS)


def row_of(dataset: str, method: str, fit: Fit) -> dict[str, Any]:
    from smilebench.evaluation._scoring import score  # scikit-learn, which reading a run does without

    return {
        "dataset": dataset,
        "method": method,
        "split": fit.split,
        "status": fit.status,
        **{name: score(fit, name) for name in SCORES},
        "reason": fit.reason,
        "params": json.dumps(fit.choice.params),
        "neighbors": fit.choice.neighbors,
        **vars(fit.costs),
        "warnings": fit.warnings,
    }


def fit_of(row: Any, origin: Origin) -> Fit:
    """All that a row tells of its split."""

    def known(value: float, kind: type = float) -> Any:
        return None if pd.isna(value) else kind(value)

    seconds = map(known, (row.tune_seconds, row.fit_seconds, row.predict_seconds))
    return Fit(
        row.split,
        row.status,
        row.reason,
        scores={name: getattr(row, name) for name in SCORES} if row.status == "ok" else {},
        choice=Choice(json.loads(row.params or "{}"), known(row.neighbors, int)),
        costs=Costs(*seconds, known(row.model_size, int)),  # type: ignore[call-arg]
        warnings=row.warnings,
        origin=origin,
    )


def write_scores(path: Path, scores: pd.DataFrame) -> None:
    table = scores[list(COLUMNS)].astype({"neighbors": "Int64", "model_size": "Int64"})
    table[_TEXT] = table[_TEXT].map(guard)
    with replacing(path) as temporary:
        # With CRLF the writer also quotes a lone carriage return in a cell.
        table.to_csv(temporary, index=False, lineterminator="\r\n", errors="backslashreplace")


def read_scores(path: Path, provenance: Provenance) -> pd.DataFrame:
    try:
        cells = pd.read_csv(path, dtype=object, keep_default_na=False, encoding="utf-8-sig")
        if missing := [column for column in COLUMNS if column not in cells]:
            raise ValueError(f"it lacks the columns {', '.join(missing)}")
        if not isinstance(cells.index, pd.RangeIndex):
            raise ValueError("its rows are longer than its header")
        if not path.read_bytes().endswith(b"\n") and cells.iloc[-1:]["model_size"].eq("").all():
            raise ValueError("its last line is cut short")
        scores = score_table(map(_parsed, cells.to_dict("records")))
        _check(scores, provenance)
    except ValueError as error:
        raise Damaged(f"{path} is damaged: {str(error).strip()}.") from error
    return scores


def _parsed(cells: dict[Any, str]) -> dict[str, Any]:
    return {name: unguard(cells[name]) if kind is str else kind(cells[name] or "nan") for name, kind in COLUMNS.items()}


def _check(scores: pd.DataFrame, provenance: Provenance) -> None:
    if unknown := set(scores["status"]) - set(get_args(Status)):
        raise ValueError(f"it has the unknown status {min(unknown)!r}")
    if not all(scores.loc[scores["status"] == "ok", name].between(0, 1).all() for name in SCORES):
        raise ValueError("accuracies must lie between 0 and 1")
    n_splits = {source.name: source.protocol.n_splits for source in provenance.datasets}
    expected = [(cell.dataset, cell.method, n) for cell in provenance.cells for n in range(n_splits[cell.dataset])]
    if sorted(zip(scores["dataset"], scores["method"], scores["split"], strict=True)) != sorted(expected):
        raise ValueError(f"its {len(scores)} rows are not the {len(expected)} splits that provenance.json lists")
