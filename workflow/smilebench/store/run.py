"""A finished run: its scores and provenance, and a way into the records of its splits."""

import os
import shutil
import warnings
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
import pandas as pd

from smilebench._errors import SetupError, suggest
from smilebench._paths import use_working_folder
from smilebench.config.methods import Method
from smilebench.config.sources import Source
from smilebench.metrics import METRICS
from smilebench.store.provenance import CellInfo, Provenance
from smilebench.store.records import Damaged, Fit, fit_path, read_record
from smilebench.store.scores import fit_of, read_scores, row_of, score_table, write_scores

if TYPE_CHECKING:
    from smilebench.api.model import SplitModel
    from smilebench.datasets.splits import Split

Named = TypeVar("Named", Source, Method)


@dataclass(frozen=True, eq=False, repr=False)
class Run:
    """The results of a run, from `smilebench.load` or `smilebench.evaluate`.

    Attributes
    ----------
    scores : DataFrame
        scores.csv: one row per dataset, method and split.
    """

    scores: pd.DataFrame
    provenance: Provenance
    folder: Path = Path()
    _temporary: Any = field(default=None)  # the folder of a run from `evaluate` lasts as long as this

    def table(self, metric: str = "accuracy") -> pd.DataFrame:
        """Datasets x methods: the mean over the splits that have a result, from 0 to 1."""
        means = scores_with(self, metric).groupby(["dataset", "method"])[metric].mean().unstack()
        datasets, methods = (
            [entry.name for entry in kind] for kind in (self.provenance.datasets, self.provenance.methods)
        )
        return means.reindex(index=datasets, columns=methods)

    def predictions(self, dataset: str, method: str, split: int = 0) -> pd.DataFrame:
        """The columns `row` (from 0, in the dataset), `label` and `predicted`, for each test row."""
        stored = self._result(dataset, method, split, "predictions").predictions
        summary = named(dataset, self.provenance.datasets, "dataset").summary
        assert stored
        assert summary
        classes = np.array(summary.class_values or list(summary.classes))
        return pd.DataFrame(
            {"row": stored.rows, "label": classes[stored.labels], "predicted": classes[stored.predicted]}
        )

    def tuning(self, dataset: str, method: str) -> pd.DataFrame:
        """Each candidate's cross-validation `score` in each `split`; NaN where it could not be fitted."""
        splits = [fit.split for fit in stored_fits(self, dataset, method) if fit.status == "ok"]
        fits = [self._result(dataset, method, split, "scores of candidates") for split in splits]
        trials = [(fit.split, trial) for fit in fits for trial in fit.trials]
        table = pd.DataFrame([trial.params for _, trial in trials])
        table.insert(0, "split", [split for split, _ in trials], allow_duplicates=True)
        table.insert(
            table.shape[1], "score", np.array([trial.score for _, trial in trials], float), allow_duplicates=True
        )
        return table

    def split(self, dataset: str, split: int = 0) -> "Split":
        """The row numbers `train` and `test`, and `folds`: each training row's fold."""
        from smilebench.datasets.splits import Splits

        source = self._source_with(dataset, split)
        return Splits.load(self._stored(source.splits_file, "splits")).each[split]

    def model(self, dataset: str, method: str, split: int = 0) -> "SplitModel":
        """A scikit-learn classifier of raw rows, fitted again with the parameters that this split chose."""
        from smilebench.api.model import SplitModel
        from smilebench.datasets.dataset import Dataset

        settings = named(method, self.provenance.methods, "method").settings
        if settings.rule:
            raise SetupError(f"{method} is a program, which leaves predictions but no model.")
        fit, source = (
            self._result(dataset, method, split, "predictions to check a model by"),
            self._source_with(dataset, split),
        )
        data = Dataset.load(self._stored(source.file, "data"), source.options.get("missing", ()))
        rows = self.split(dataset, split)
        use_working_folder()
        model = SplitModel(settings, fit.choice, data, source.protocol, split)
        model.fit_coded(data.features[rows.train], data.labels[rows.train])
        assert fit.predictions
        if n_other := (model.predict_coded(data.features[rows.test]) != fit.predictions.predicted).sum():
            warnings.warn(
                f"This model predicts {n_other} of {len(rows.test)} test rows otherwise than the stored one did. "
                "Its code, a library or the processor differs, or it draws random numbers without a random_state.",
                stacklevel=2,
            )
        return model

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Write the run where `smilebench.load` and `smilebench report` can read it, in place of any run there."""
        target = Path(folder).expanduser()
        if target.resolve() != self.folder.resolve():
            files = [name for source in self.provenance.datasets for name in (source.file, source.splits_file)]
            copy_stored(self.folder, target, [*files, *(cell.folder for cell in self.provenance.cells)])
        write_scores(target / "scores.csv", self.scores)
        self.provenance.save(target)

    def __repr__(self) -> str:
        metric = self.provenance.metrics[0]
        return f"Run with this mean {METRICS[metric].title}:\n{self.table(metric).round(3)}"

    def _source_with(self, dataset: str, split: int) -> Source:
        source = named(dataset, self.provenance.datasets, "dataset")
        if split not in range(source.protocol.n_splits):
            raise SetupError(f"{dataset} has the splits 0 to {source.protocol.n_splits - 1}, not {split!r}.")
        return source

    def _result(self, dataset: str, method: str, split: int, wanted: str) -> Fit:
        self._source_with(dataset, split)
        cell = _cell(self.provenance, dataset, method)
        path = self._stored(str(fit_path(Path(cell.folder or ""), split, split in cell.reused_splits)), wanted)
        fit = read_record(Fit, path).under(named(method, self.provenance.methods, "method").settings)
        if fit.status != "ok":
            raise SetupError(f"Split {split} of {method} on {dataset} has no result. {fit.reason}")
        if not fit.predictions:
            raise SetupError(f"{method} on {dataset} was taken from {cell.reused_from}, which holds no {wanted}.")
        return fit

    def _stored(self, name: str, wanted: str) -> Path:
        if self.provenance.format_version == 1:
            raise SetupError(f"{self.folder} is in format 1, which stored no {wanted}. Run it again to have them.")
        if not (self.folder / name).is_file():
            raise SetupError(
                f"{self.folder} holds no {wanted}: {name} is missing. A published snapshot keeps the scores only. "
                "Run its run.yaml again to have the rest."
            )
        return self.folder / name


def load(folder: str | os.PathLike[str]) -> Run:
    """Open a stored run of any released format. No method is imported."""
    path = Path(folder).expanduser()
    try:
        provenance = Provenance.load(path)
        return Run(_scores(path, provenance), provenance, path.absolute())
    except OSError as error:
        raise SetupError(f"{folder} does not hold a readable run: {error}") from error


def scores_with(run: Run, metric: str) -> pd.DataFrame:
    """The run's scores, with a column for `metric`. One that scores.csv lacks comes from the predictions."""
    if metric not in METRICS:
        raise SetupError(f"Unknown metric {metric!r}. {suggest(metric, METRICS)}")
    if metric in run.scores:
        return run.scores
    if METRICS[metric].needs_map:
        raise SetupError(
            f"{metric} is computed as a fit ends, and this run lacks it. Add it to `metrics`, and run again."
        )
    from smilebench.evaluation.scoring import score

    results = run.scores.loc[run.scores["status"] == "ok", ["dataset", "method", "split"]]
    wanted = f"predictions to compute {metric} from"
    fits = (run._result(row.dataset, row.method, row.split, wanted) for row in results.itertuples())
    return run.scores.assign(**{metric: pd.Series([score(fit, metric) for fit in fits], results.index, float)})


def stored_fits(run: Run, dataset: str, method: str) -> list[Fit]:
    """A cell's splits: each from its record, or from its row of scores.csv where the run has no records."""
    cell, scores = _cell(run.provenance, dataset, method), run.scores
    rows = scores[(scores["dataset"] == dataset) & (scores["method"] == method)].sort_values("split")
    fits = []
    for row in rows.itertuples():
        path = fit_path(run.folder / (cell.folder or ""), row.split, row.split in cell.reused_splits)
        has_record = run.provenance.format_version > 1 and row.status == "ok" and path.is_file()
        fits.append(
            read_record(Fit, path) if has_record else fit_of(row, run.provenance.origins[cell.origins[row.split]])
        )
    return fits


def copy_stored(origin: Path, target: Path, names: list[Any]) -> None:
    """Copy those of a run's files and folders that exist and lie inside it."""
    for name in filter(None, names):
        path = origin / name
        if path.exists() and not Path(name).is_absolute() and ".." not in Path(name).parts:
            (target / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copytree(path, target / name, dirs_exist_ok=True) if path.is_dir() else shutil.copy(
                path, target / name
            )


def _scores(folder: Path, provenance: Provenance) -> pd.DataFrame:
    try:
        return read_scores(folder / "scores.csv", provenance)
    except (Damaged, FileNotFoundError) as damage:
        n_splits = {source.name: source.protocol.n_splits for source in provenance.datasets}
        settings = {method.name: method.settings for method in provenance.methods}
        paths = [
            (cell, fit_path(folder / (cell.folder or ""), split, split in cell.reused_splits))
            for cell in provenance.cells
            for split in range(n_splits[cell.dataset])
        ]
        if provenance.format_version == 1 or not all(path.is_file() for _, path in paths):
            raise
        warnings.warn(f"{damage} The scores are taken from the cells.", stacklevel=3)
        fits = ((cell, read_record(Fit, path).under(settings[cell.method])) for cell, path in paths)
        return score_table((row_of(cell.dataset, cell.method, fit) for cell, fit in fits), provenance.metrics)


def named(name: str, entries: list[Named], kind: str) -> Named:
    by_name = {entry.name: entry for entry in entries}
    if name not in by_name:
        raise SetupError(f"This run has no {kind} {name!r}. {suggest(str(name), by_name)}")
    return by_name[name]


def _cell(provenance: Provenance, dataset: str, method: str) -> CellInfo:
    key = named(dataset, provenance.datasets, "dataset").name, named(method, provenance.methods, "method").name
    return next(cell for cell in provenance.cells if (cell.dataset, cell.method) == key)
