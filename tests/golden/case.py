"""A golden case: a config in cases/, run by the real plan and stages on a generated table."""

import sys
import tempfile
from contextlib import chdir
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import Any
from unittest import mock

import pandas as pd

from golden.data import Data
from smilebench._files import digest, read_yaml
from smilebench.config.methods import catalogue
from smilebench.config.model import make_config
from smilebench.config.protocol import Protocol
from smilebench.config.settings import RESULT_SETTINGS, Settings
from smilebench.config.values import estimators_in
from smilebench.evaluation import costs
from smilebench.evaluation.worker import InProcess
from smilebench.metrics import scored
from smilebench.pipeline import fitting, stages
from smilebench.pipeline.plan import make_plan
from smilebench.pipeline.session import holding
from smilebench.store import versions
from smilebench.store.run import stored_fits

HERE = Path(__file__).parent

_PROGRAM = [sys.executable, "-S", str(HERE / "program.py")]  # what every `rule` runs
_ROUNDING = 0.002  # lets another processor swap two nearly equal ranks, and is far below one test row
_UNLESS_SET = {"protocol": "paper", "controls": [], "n_splits": 1, "cv_folds": 2}


@dataclass(frozen=True)
class Key:
    """What a record is filed under."""

    pipeline_version: int
    method_versions: list[int]  # of the built-in estimators that it names
    settings: str  # a hash of the method's settings, the protocol, the metrics and the data


@dataclass(frozen=True)
class Result:
    """What is pinned of one split."""

    status: str
    choice: dict[str, Any]
    validation: list[float | None]  # each candidate's score at each k
    predicted: list[int]
    scores: dict[str, float]
    model_size: int | None


@dataclass(frozen=True)
class Case:
    """Its file has the keys of a config, and these.

    data       the options of Data
    methods    may be `all`: the catalogue's, but for those that `without` lists
    tolerance  how far a score may move, and the share of the predictions that may differ
    """

    name: str

    @cached_property
    def written(self):
        return read_yaml(HERE / "cases" / f"{self.name}.yaml")

    @property
    def data(self):
        return Data(**self.written["data"])

    @property
    def methods(self):
        names = self.written["methods"]
        names = catalogue()["methods"] if names == "all" else names
        return [name for name in names if name not in self.written.get("without", [])]

    @property
    def tolerance(self):
        return self.written.get("tolerance", _ROUNDING)

    def plan(self, methods):
        """In the working folder, which gets the data."""
        Path("data.csv").write_text(self.data.text(), newline="")
        Path("program.smk").touch()
        own = {"datasets": ["data"], "dataset_definitions": {"data": self.data.definition("data.csv")}}
        layer = {key: value for key, value in self.written.items() if key not in ("data", "without", "tolerance")}
        return make_plan(make_config([_UNLESS_SET | layer | own | {"methods": list(methods)}]))

    def dry_plan(self):
        with tempfile.TemporaryDirectory() as folder, chdir(folder):
            return self.plan(self.methods)

    def keys(self):
        """By method. Defaults are left out, so that a new setting leaves the older records in force."""
        plan, declared, keys = self.dry_plan(), versions.estimator_versions(), {}
        protocol = _changed(asdict(plan.sources["data"].protocol), asdict(Protocol()))
        shared = [protocol, scored(plan.config.metrics), self.data.text()]
        for name in self.methods:
            settings = plan.methods[name].settings
            deciding = _changed({key: getattr(settings, key) for key in RESULT_SETTINGS}, vars(Settings()))
            estimators = [settings.estimator, *estimators_in([settings.params, settings.grid])]
            numbers = [declared[path] for path in estimators if path in declared]
            keys[name] = Key(versions.PIPELINE_VERSION, numbers, digest([deciding, shared]))
        return keys

    def run(self, methods):
        """Each method's results. Even a program is called from this process, where coverage is measured."""
        without_workers = mock.patch.object(fitting, "Worker", lambda prepare, log: InProcess(prepare))
        untimed = mock.patch.object(costs, "_seconds_below", return_value=0)  # listing processes outlasts most fits
        with tempfile.TemporaryDirectory() as folder, chdir(folder), without_workers, untimed:
            plan = self.plan(methods)
            with holding(plan):
                stages.read(plan, "data")
                stages.split(plan, "data")
                for batch in plan.batches:
                    stages.fit_batch(plan, batch, plan.folder / "log", _PROGRAM)
                run = stages.tabulate(plan)
            return {name: [_result(run, name, fit) for fit in stored_fits(run, "data", name)] for name in methods}


def all_cases():
    return [Case(file.stem) for file in sorted((HERE / "cases").glob("*.yaml"))]


def _changed(values, defaults):
    return {name: value for name, value in values.items() if value != defaults[name]}


def _result(run, method, fit):
    row = run.scores.set_index(["method", "split"]).loc[method, fit.split]
    return Result(
        fit.status,
        fit.choice.params,
        [None if trial.score is None else round(trial.score, 6) for trial in fit.trials],
        fit.predictions.predicted if fit.predictions else [],
        {name: round(float(row[name]), 6) for name in scored(run.provenance.metrics) if pd.notna(row[name])},
        fit.costs.model_size,
    )
