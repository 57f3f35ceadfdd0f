"""A finished run, as Python programs see it."""

import os
import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from smilebench._errors import SetupError
from smilebench._files import unguard, use_working_folder
from smilebench.datasets.dataset import Dataset
from smilebench.metrics import METRICS
from smilebench.store import run as store
from smilebench.store.folder import SWEEP, Folder

if TYPE_CHECKING:
    from smilebench.api.model import SplitModel
    from smilebench.datasets.splits import Split


@dataclass(frozen=True, eq=False, repr=False)
class Run(store.StoredRun):
    """The results of a run, from `smilebench.load` or `smilebench.evaluate`.

    Attributes
    ----------
    scores : DataFrame
        scores.csv: one row per dataset, method and split.
    """

    _temporary: Any = None  # the folder of a run from `evaluate` lasts as long as this

    def table(self, metric: str = "accuracy") -> pd.DataFrame:
        """Datasets x methods: the mean over the splits that have a result, from 0 to 1."""
        means = store.scores_with(self, metric).groupby(["dataset", "method"])[metric].mean().unstack()
        datasets = [source.name for source in self.provenance.datasets]
        return means.reindex(index=datasets, columns=[method.name for method in self.provenance.methods])

    @property
    def sweep(self) -> pd.DataFrame | None:
        """sweep.csv: the columns of `scores` and the swept keys. None if the run has no sweep."""
        if not (file := self.folder / SWEEP[0]).is_file():
            return None
        text = dict.fromkeys(("dataset", "method", "reason", "params", "warnings"), unguard)
        return pd.read_csv(file, converters=text, keep_default_na=False, na_values=[""]).rename(columns=unguard)

    def predictions(self, dataset: str, method: str, split: int = 0) -> pd.DataFrame:
        """The columns `row` (from 0, in the dataset), `label` and `predicted`, for each test row."""
        stored = store.result(self, dataset, method, split, "predictions").predictions
        summary = store.named(dataset, self.provenance.datasets, "dataset").summary
        assert stored
        assert summary
        classes = np.array(summary.class_values or list(summary.classes))
        label, predicted = classes[stored.labels], classes[stored.predicted]
        return pd.DataFrame({"row": stored.rows, "label": label, "predicted": predicted})

    def tuning(self, dataset: str, method: str) -> pd.DataFrame:
        """Each candidate's cross-validation `score` in each `split`; NaN where it could not be fitted."""
        splits = [fit.split for fit in store.stored_fits(self, dataset, method) if fit.status == "ok"]
        fits = [store.result(self, dataset, method, split, "scores of candidates") for split in splits]
        trials = [(fit.split, trial) for fit in fits for trial in fit.trials]
        table = pd.DataFrame([trial.params for _, trial in trials])
        table.insert(0, "split", [split for split, _ in trials], allow_duplicates=True)
        scores = np.array([trial.score for _, trial in trials], float)
        table.insert(table.shape[1], "score", scores, allow_duplicates=True)
        return table

    def split(self, dataset: str, split: int = 0) -> "Split":
        """The row numbers `train` and `test`, and `folds`: each training row's fold."""
        from smilebench.datasets.splits import Splits

        source = store.source_with(self, dataset, split)
        return Splits.load(store.stored_file(self, source.splits_file, "splits")).each[split]

    def model(self, dataset: str, method: str, split: int = 0) -> "SplitModel":
        """A scikit-learn classifier of raw rows, fitted again with the parameters that this split chose."""
        from smilebench.api.model import SplitModel

        settings = store.named(method, self.provenance.methods, "method").settings
        if settings.rule:
            raise SetupError(f"{method} is a program, which leaves predictions but no model.")
        fit = store.result(self, dataset, method, split, "predictions to check a model by")
        source = store.source_with(self, dataset, split)
        data = Dataset.load(store.stored_file(self, source.file, "data"), source.options.get("missing", ()))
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
        target = Folder(Path(folder))
        with target.held():
            store.write_run(self, target)

    def __repr__(self) -> str:
        metric = self.provenance.metrics[0]
        return f"Run with this mean {METRICS[metric].title}:\n{self.table(metric).round(3)}"


def load(folder: str | os.PathLike[str]) -> Run:
    """Open a stored run of any released format. No method is imported."""
    return Run(**vars(store.read_run(Path(folder))))
