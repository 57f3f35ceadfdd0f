"""A stored run: its scores and provenance, and a way into the records of its splits."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from smilebench._errors import Damaged, SetupError, suggest
from smilebench.config.methods import Method
from smilebench.config.sources import Source
from smilebench.metrics import METRICS
from smilebench.store import migrate
from smilebench.store.folder import SWEEP, Folder
from smilebench.store.provenance import CellInfo, Provenance
from smilebench.store.records import Fit, cell_scores, fit_path, read_fit
from smilebench.store.scores import fit_of, read_scores, rows_of, score_table, write_scores

Named = TypeVar("Named", Source, Method)


@dataclass(frozen=True, eq=False, repr=False)
class StoredRun:
    """The scores and the provenance of the run in `folder`."""

    scores: pd.DataFrame
    provenance: Provenance
    folder: Path = Path()


def read_run(folder: Path) -> StoredRun:
    """The run in a folder, of any released format. No method is imported."""
    path = folder.expanduser()
    try:
        provenance = Provenance.load(path)
        return StoredRun(_scores(path, provenance), provenance, path.absolute())
    except OSError as error:
        raise SetupError(f"{folder} does not hold a readable run: {error}") from error


def write_run(run: StoredRun, target: Folder, sweep: Sequence[str] = ()) -> None:
    """Write a run in place of any there. The caller, or the run that it is a job of, holds the folder."""
    with target.replacing_run() as staged:
        if not target.is_at(run.folder):
            files = [name for source in run.provenance.datasets for name in (source.file, source.splits_file)]
            target.copy_in(run.folder, [*files, *sweep, *(cell.folder for cell in run.provenance.cells)], staged)
        write_scores(staged / "scores.csv", run.scores)
        run.provenance.save(staged)
        target.remove([] if target.is_at(run.folder) else SWEEP)


def scores_with(run: StoredRun, metric: str) -> pd.DataFrame:
    """The run's scores, with a column for `metric`. One that scores.csv lacks comes from the predictions."""
    if metric not in METRICS:
        raise SetupError(f"Unknown metric {metric!r}. {suggest(metric, METRICS)}")
    run.provenance.protocol.require_scorable(metric)
    if metric in run.scores:
        return run.scores
    if METRICS[metric].is_scored_at_fit:
        raise SetupError(
            f"{metric} is computed as a fit ends, and this run lacks it. Add it to `metrics`, and run again."
        )
    values, wanted = pd.Series(np.nan, run.scores.index), f"predictions to compute {metric} from"
    for _, rows in run.scores[run.scores["status"] == "ok"].groupby(["dataset", "method"]):
        fits = [result(run, row.dataset, row.method, row.split, wanted) for row in rows.itertuples()]
        values[rows.index] = cell_scores(fits, metric)
    return run.scores.assign(**{metric: values})


def result(run: StoredRun, dataset: str, method: str, split: int, wanted: str) -> Fit:
    """The record of a split that has predictions. `wanted` says what for."""
    fit, cell = result_or_scores(run, dataset, method, split), _cell(run.provenance, dataset, method)
    if not migrate.has_records(run.provenance.format_version):
        raise SetupError(f"{run.folder} is in format 1, which stored no {wanted}. Run it again to have them.")
    stored_file(run, _record(cell, split), wanted)
    if run.provenance.protocol.predicts and not fit.predictions:
        raise SetupError(f"{method} on {dataset} was taken from {cell.reused_from}, which holds no {wanted}.")
    return fit


def result_or_scores(run: StoredRun, dataset: str, method: str, split: int) -> Fit:
    """As `result`, or the split's scores and choice alone where the run has no more."""
    source_with(run, dataset, split)
    cell = _cell(run.provenance, dataset, method)
    row = list(_rows(run, cell).itertuples())[split]
    fit = _stored_fit(run, cell, row)
    if fit.status != "ok":
        raise SetupError(f"Split {split} of {method} on {dataset} has no result. {fit.reason}")
    recorded = np.array([fit.score("accuracy"), fit.costs.fit_seconds], float)
    if not np.allclose([row.accuracy, row.fit_seconds], recorded, equal_nan=True):
        path = run.folder / _record(cell, split)
        raise SetupError(f"{path} is not the fit that scores.csv was made from. Run the benchmark again to its end.")
    return fit


def stored_fits(run: StoredRun, dataset: str, method: str) -> list[Fit]:
    """Every split of a cell."""
    cell = _cell(run.provenance, dataset, method)
    return [_stored_fit(run, cell, row) for row in _rows(run, cell).itertuples()]


def _stored_fit(run: StoredRun, cell: CellInfo, row: Any) -> Fit:
    """From its record, or from its row of scores.csv where the run has no records."""
    path = run.folder / _record(cell, row.split)
    has_record = migrate.has_records(run.provenance.format_version) and row.status == "ok" and path.is_file()
    return read_fit(path) if has_record else fit_of(row, run.provenance.origins[cell.origins[row.split]])


def stored_file(run: StoredRun, name: str | Path, wanted: str) -> Path:
    """A file of the run, or an error that says why it lacks what is `wanted`."""
    if not (run.folder / name).is_file():
        raise SetupError(
            f"{run.folder} holds no {wanted}: {name} is missing. A published snapshot keeps the scores only. "
            "Run its run.yaml again to have the rest."
        )
    return run.folder / name


def source_with(run: StoredRun, dataset: str, split: int) -> Source:
    """The dataset of that name, which must have that split."""
    source = named(dataset, run.provenance.datasets, "dataset")
    if split not in range(source.protocol.n_splits):
        raise SetupError(f"{dataset} has the splits 0 to {source.protocol.n_splits - 1}, not {split!r}.")
    return source


def named(name: str, entries: list[Named], kind: str) -> Named:
    """The entry of that name; or of that title, unless another has it too."""
    titles = [entry.label for entry in entries]
    by_name = {entry.label: entry for entry in entries if titles.count(entry.label) == 1}
    by_name |= {entry.name: entry for entry in entries}
    if name not in by_name:
        raise SetupError(f"This run has no {kind} {name!r}. {suggest(str(name), (entry.name for entry in entries))}")
    return by_name[name]


def _scores(folder: Path, provenance: Provenance) -> pd.DataFrame:
    try:
        return read_scores(folder / "scores.csv", provenance)
    except (Damaged, FileNotFoundError) as damage:
        n_splits = {source.name: source.protocol.n_splits for source in provenance.datasets}
        settings = {method.name: method.settings for method in provenance.methods}
        paths = [[folder / _record(cell, n) for n in range(n_splits[cell.dataset])] for cell in provenance.cells]
        if not migrate.has_records(provenance.format_version) or not all(map(Path.is_file, chain(*paths))):
            raise
        warnings.warn(f"{damage} The scores are taken from the cells.", stacklevel=4)
        rows = []
        for cell, files in zip(provenance.cells, paths, strict=True):
            fits = [read_fit(file).under(settings[cell.method]) for file in files]
            rows += rows_of(cell.dataset, cell.method, fits, provenance.metrics)
        return score_table(rows, provenance.metrics)


def _cell(provenance: Provenance, dataset: str, method: str) -> CellInfo:
    key = named(dataset, provenance.datasets, "dataset").name, named(method, provenance.methods, "method").name
    return next(cell for cell in provenance.cells if (cell.dataset, cell.method) == key)


def _rows(run: StoredRun, cell: CellInfo) -> pd.DataFrame:
    scores = run.scores
    return scores[(scores["dataset"] == cell.dataset) & (scores["method"] == cell.method)].sort_values("split")


def _record(cell: CellInfo, split: int) -> Path:
    return fit_path(Path(cell.folder or ""), split, split in cell.reused_splits)
