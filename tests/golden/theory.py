"""The golden record of the theory: the sum of each part's numbers, in a small run."""

import json
import tempfile
from contextlib import chdir
from pathlib import Path

import numpy as np

from golden.case import HERE
from golden.data import Data
from smilebench._files import digest
from smilebench.config.model import make_config
from smilebench.pipeline import stages
from smilebench.pipeline.plan import Targets, make_plan
from smilebench.pipeline.session import holding
from smilebench.store import versions
from smilebench.store.records import read_fields

RECORD = HERE / "records" / "theory.json"

_DATA = Data(sizes=[40, 40], columns=3)
_SMALL = {
    "smile": {"max_iter": 200},
    "concentration": {"dataset": "data", "sizes": [10, 30], "repeats": 3},
    "regularization": {"dataset": "data", "grid": [0.5, 1]},
    "diagnostics": {"dataset": "data", "methods": ["knn1"], "sizes": [20], "repeats": 2, "long_run": 2},
    "overfitting": {"sizes": [20], "max_iter": 50},
    "smoothness": {"points": 3},
    "optimizers": {"size": 20, "passes": 5, "steps": 5},
    "capacity": {"size": 20, "prototypes": [1, 2], "grid": [0.1], "max_iter": 50},
}


def key():
    """What the record is filed under."""
    smile = versions.estimator_versions()["smilebench.learners.SMILE"]
    return [versions.THEORY_VERSION, versions.PIPELINE_VERSION, smile, digest([_SMALL, _DATA.text()])]


def recorded():
    """The sums by part, if they are filed under the present key."""
    stored = json.loads(RECORD.read_text()) if RECORD.is_file() else {}
    return stored["sums"] if stored.get("key") == key() else None


def record():
    """Whether it was due."""
    if recorded():
        return False
    RECORD.write_text(json.dumps({"key": key(), "sums": sums()}, indent=1) + "\n", newline="")
    return True


def sums():
    layer = {"datasets": ["data"], "dataset_definitions": {"data": _DATA.definition("data.csv")}, "theory": _SMALL}
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        Path("data.csv").write_text(_DATA.text(), newline="")
        config = make_config([layer | {"protocol": "paper", "methods": ["knn1"], "controls": [], "n_splits": 2}])
        plan = make_plan(config, Targets(table=False, theory=True))
        with holding(plan):
            stages.read(plan, "data")
            for part in plan.theory.experiments:
                stages.experiment(plan, Path(part.file).stem)
            for batch in plan.theory.batches:
                stages.fit_batch(plan, batch, plan.folder / "log", in_this_process=True)
        parts = [*plan.theory.experiments, *plan.theory.diagnostics]
        return {part.name: _sum_of(read_fields(plan.output / part.file)[1]) for part in parts}


def _sum_of(value):
    """Each number is squeezed below π/2 first, so that a large one does not hide the rest."""
    if isinstance(value, dict | list):
        return sum(map(_sum_of, value.values() if isinstance(value, dict) else value))
    return float(np.arctan(abs(value))) if isinstance(value, float) and np.isfinite(value) else 0
