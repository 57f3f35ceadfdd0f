"""A finished run, as Python programs see it."""

import os
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
import pandas as pd

from smilebench._errors import SetupError
from smilebench._files import unguard
from smilebench.config.model import make_config
from smilebench.metrics import METRICS
from smilebench.reporting.costs import COST_COLUMNS, Costs
from smilebench.reporting.results import Results
from smilebench.store import run as store
from smilebench.store.folder import SWEEP, VIEWS, Folder
from smilebench.store.provenance import Provenance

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
    sweep : DataFrame or None
        sweep.csv: the same columns, and the swept keys.
    """

    _temporary: Any = None  # the folder of a run from `evaluate` lasts as long as this
    sweep: pd.DataFrame | None = None

    def table(self, metric: str | None = None) -> pd.DataFrame:
        """Datasets x methods: the mean over the splits; NaN for a cell with a failed split.

        Of a metric, from 0 to 1; or of tune_seconds, fit_seconds, predict_seconds or model_size. The default is
        accuracy or, for unseen classes, the leading metric. Times from another machine than the rest are NaN.
        """
        metric = metric or ("accuracy" if self.provenance.protocol.predicts else self.provenance.metrics[0])
        if metric in COST_COLUMNS:
            return Costs(Results(self)).whole[metric]
        return Results(replace(self, scores=store.scores_with(self, metric)), metric).of_whole_cells(metric, "mean")

    def predictions(self, dataset: str, method: str, split: int = 0) -> pd.DataFrame:
        """The columns `row` (from 0, in the dataset), `label` and `predicted`, for each test row."""
        self.provenance.protocol.require_scorable("accuracy")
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
        from smilebench.api.model import split_of

        return split_of(self, store.source_with(self, dataset, split), split)

    def model(
        self, dataset: str, method: str, split: int | Literal["all"] = 0, point: Mapping[str, Any] | None = None
    ) -> "SplitModel":
        """A scikit-learn classifier of raw rows.

        It is fitted again with the parameters that this split chose, or tuned and fitted on "all" rows. For a `point`
        of the sweep, give a value of each swept key, such as `{"n_components": 64}`.
        """
        from smilebench.api.model import model_of

        return model_of(self, dataset, method, split, point, self.sweep)

    def latex(self, metric: str | None = None, **settings: Any) -> str:
        """The text of table1.tex, for the leading metric or another. `settings` are keys of the config's `latex`."""
        from smilebench.reporting.tables.write import for_a_paper, printed_table

        latex = make_config([{"latex": vars(self.provenance.latex) | settings}]).latex
        metric = metric or self.provenance.metrics[0]
        results = Results(replace(self, scores=store.scores_with(self, metric)), metric)
        return for_a_paper(printed_table(results, "table1"), results, "table1", latex)

    def report(self, folder: str | os.PathLike[str]) -> Path:
        """Write the tables, figures and page, as `smilebench report` does. Returns the page's path."""
        from smilebench.reporting.page.report import write_report
        from smilebench.reporting.tables.write import write_tables

        run, target = self, Folder(Path(folder))
        if target.holds_a_run():
            there = Provenance.load(target.path)
            if (there.stamp, there.created) != (self.provenance.stamp, self.provenance.created):
                raise SetupError(
                    f"{folder} holds another run, whose scores these tables are not made from. Choose another."
                )
            run = Run(self.scores, self.provenance, target.path)
        for metric in run.provenance.metrics:  # so that a refusal comes before any file is replaced
            run = replace(run, scores=store.scores_with(run, metric))
        with target.held(VIEWS), target.writing(VIEWS):
            write_tables(run, target.path)
            write_report(run, target.path)
        return target.path / "report.html"

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Write the run where `smilebench.load` and `smilebench report` can read it, in place of any run there."""
        target = Folder(Path(folder))
        with target.held():
            has_sweep = self.sweep is not None and self.sweep.equals(read_sweep(self.folder))  # and no later run's
            store.write_run(self, target, SWEEP if has_sweep else ())

    def _repr_html_(self) -> str:
        from smilebench.reporting.page.render import TEMPLATES, render
        from smilebench.reporting.tables.write import printed_table

        results = Results(self)
        names = ["table1", "controls"] if results.controls else ["table1"]
        tables = [replace(printed_table(results, name), remarks=()) for name in names]  # they follow the last table
        return render(TEMPLATES / "notebook.html", tables=tables, remarks=results.remarks(results.method_info))

    def __repr__(self) -> str:
        metric = self.provenance.metrics[0]
        table = f"Run with this mean {METRICS[metric].title}:\n{self.table(metric).round(3)}"
        results = Results(self)
        return "\n".join([table, results.protocol_sentence(), *results.warnings()])


def load(folder: str | os.PathLike[str]) -> Run:
    """Open a stored run of any released format. No method is imported."""
    stored = store.read_run(Path(folder))
    return Run(**vars(stored), sweep=read_sweep(stored.folder))


def read_sweep(folder: Path) -> pd.DataFrame | None:
    """A run's sweep.csv, if it has a readable one."""
    text = dict.fromkeys(("dataset", "method", "reason", "params", "warnings"), unguard)
    with suppress(FileNotFoundError, ValueError):  # a damaged one does not keep the scores from loading
        sweep = pd.read_csv(folder / SWEEP[0], converters=text, keep_default_na=False, na_values=[""])
        return sweep.rename(columns=unguard)
    return None
