"""Turn the experiments' stored rows into the tables behind the figures."""

import math
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from smilebench.pipeline._theory import TheoryPlan
from smilebench.store._records import read_fields
from smilebench.theory._bound import lemma1_log_radius, log_c2, theorem3_log_bound
from smilebench.theory._measures import surrogate_loss, surrogate_slope

DELTA = 0.05  # as the measured radius and gap are 95th percentiles


def gather(theory: TheoryPlan, output: Path) -> dict[str, pd.DataFrame]:
    """Each table by the name of its CSV file."""
    rows: dict[str, list[dict[str, Any]]] = defaultdict(list)
    for part in [*theory.experiments, *theory.diagnostics]:
        names = {"dataset": part.dataset} | ({"method": part.name} if part in theory.diagnostics else {})
        for table, stored in read_fields(output / part.file)[1].items():
            rows[table] += [names | row for row in stored]
    raw = {table: pd.DataFrame(content) for table, content in rows.items()}
    margins = np.arange(-200, 401) / 100
    measured = raw["concentration"].drop(columns="dataset")
    return {
        "loss": pd.DataFrame({"margin": margins, "loss": surrogate_loss(margins), "slope": surrogate_slope(margins)}),
        "concentration": measured[["n", "iteration", "radius"]],
        "regularization": _over_splits(raw["regularization"], "regularization"),
        "stopping_curves": raw["stopping_curves"],
        "stopping_stages": _over_splits(raw["stopping_stages"], "dataset"),
        "bound": _bound(measured, raw["constants"].iloc[0]),
        "constants": raw["constants"],
        "stability": raw["stability"],
        "rademacher": raw["rademacher"],
        "adversarial": _over_splits(raw["adversarial"], "radius"),
        "convergence": raw["convergence"],
    }


def _over_splits(rows: pd.DataFrame, key: str) -> pd.DataFrame:
    """The mean of each number, and beside it the sample standard deviation."""
    groups = rows.drop(columns="split").groupby(key, sort=False)
    return groups.mean(numeric_only=True).join(groups.std(numeric_only=True).add_suffix("_std")).reset_index()


def _bound(measured: pd.DataFrame, constants: pd.Series) -> pd.DataFrame:
    rate, lipschitz = constants["learning_rate"], constants["classifier_lipschitz"]
    eta, rows = 1 + rate * constants["smoothness"], []
    for row in measured[measured["iteration"] > 0].to_dict("records"):
        given = {
            "n": row["n"],
            "n_parameters": constants["n_parameters"],
            "log_c2": log_c2(np.full(row["iteration"], rate), eta),
        }
        # The loss is 1-Lipschitz, so the classifier's constant serves for the risk too.
        radius = lemma1_log_radius(DELTA, risk_lipschitz=lipschitz, **given)
        gap = theorem3_log_bound(DELTA / 2, DELTA / 2, classifier_lipschitz=lipschitz, **given)
        rows.append(row | {"log10_radius_bound": radius / math.log(10), "log10_gap_bound": gap / math.log(10)})
    return pd.DataFrame(rows)
