"""Turn the experiments' stored rows into the tables behind the figures."""

import math
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from smilebench.learners._shared.smile_equations import loss
from smilebench.pipeline.theory import TheoryPlan
from smilebench.store.records import read_fields
from smilebench.theory._bound import lemma1_log_radius, log_c2, theorem3_log_bound
from smilebench.theory._problem import loss_slope
from smilebench.theory._verdicts import interval

Frames = dict[str, pd.DataFrame]

DELTA = 0.05  # as the measured radius and gap are 95th percentiles
_LN_10 = math.log(10)
_GAPS = ["gap", "error_gap", "train_loss", "test_loss", "train_error", "test_error"]
_SHARE = "larger_class_share"
_STATIONARY = 1e-4  # a gradient's norm
# Rotating the mapped space leaves Eq. 10 unchanged, so even a minimum has eigenvalues of 0, up to the solver's error.
FLAT = 1e-3


def stored_rows(theory: TheoryPlan, output: Path) -> Frames:
    """What the experiments measured, draw by draw."""
    rows: dict[str, list[dict[str, Any]]] = defaultdict(list)
    for part in [*theory.experiments, *theory.diagnostics]:
        names = {"dataset": part.dataset} | ({"method": part.name} if part in theory.diagnostics else {})
        for table, stored in read_fields(output / part.file)[1].items():
            rows[table] += [names | row for row in stored]
    return {table: pd.DataFrame(content) for table, content in rows.items()}


def summarise(raw: Frames) -> Frames:
    """Each table by the name of its CSV file."""
    margins = np.arange(-200, 401) / 100
    measured = raw["concentration"].drop(columns="dataset")
    tables = {
        "loss": pd.DataFrame({"margin": margins, "loss": loss(margins), "slope": loss_slope(margins)}),
        "concentration": measured[["n", "iteration", "radius"]],
        "regularization": _over_splits(raw["regularization"], "regularization"),
        "stopping_curves": raw["stopping_curves"],
        "stopping_stages": _over_splits(raw["stopping_stages"], "dataset"),
        "bound": _bound(measured, raw["constants"].iloc[0]),
        "constants": raw["constants"],
        "overfitting": _overfitting(raw["overfitting"], raw["overfitting_stops"]),
        "smoothness": with_c2(raw["smoothness"]),
        "optimizers": _optimizers(raw["optimizers"]),
        "optimizers_concentration": _spread(raw["optimizers_concentration"]),
        "capacity": _capacity(raw["capacity"], raw["capacity_constants"]),
        "stability": raw["stability"],
        "rademacher": raw["rademacher"],
        "adversarial": _over_splits(raw["adversarial"], "radius"),
        "convergence": raw["convergence"],
    }
    return {name: table[sorted(table, key=lambda column: _SHARE in column)] for name, table in tables.items()}


def log10_gap_bound(n: int, constants: Mapping[Any, Any], log10_c2: float) -> float:
    given = {key: constants[key] for key in ("n_parameters", "classifier_lipschitz")}
    return theorem3_log_bound(DELTA / 2, DELTA / 2, n=n, log_c2=log10_c2 * _LN_10, **given) / _LN_10


def log10_paper_c2(steps: int, rate: float, smoothness: float) -> float:
    return log_c2(np.full(steps, rate), 1 + rate * smoothness) / _LN_10


def with_c2(eigenvalues: pd.DataFrame) -> pd.DataFrame:
    """Add the local constant of one update, and C2 by those constants and by the paper's η = 1 + α L_s."""
    rows = []
    for _, path in eigenvalues.groupby("path", sort=False):
        rate, ends = path["learning_rate"].iloc[0], path[["smallest_eigenvalue", "largest_eigenvalue"]].to_numpy()
        local, iterations = np.abs(1 - rate * ends).max(axis=1), path["iteration"].to_numpy()
        log_local = -np.inf
        for place, row in enumerate(path.to_dict("records")):
            row["local_constant"] = local[place]
            if place:
                steps = iterations[place] - iterations[place - 1]
                eta = local[place - 1 : place + 1].max()  # the steps between two points get the worse of them
                log_local = np.logaddexp(log_local + steps * np.log(eta), log_c2(np.full(steps, rate), eta))
                row["log10_c2_local"] = log_local / _LN_10
                row["log10_c2_paper"] = log10_paper_c2(iterations[place], rate, np.abs(ends).max())
            rows.append(row)
    return pd.DataFrame(rows)


def ending(gradient_norm: float, smallest_eigenvalue: float) -> str:
    if gradient_norm > _STATIONARY:
        return "not stationary"
    return "saddle" if smallest_eigenvalue < -FLAT else "minimum"


def _over_splits(rows: pd.DataFrame, key: str) -> pd.DataFrame:
    """The mean of each number, and beside it the sample standard deviation."""
    groups = rows.drop(columns="split").groupby(key, sort=False)
    return groups.mean(numeric_only=True).join(groups.std(numeric_only=True).add_suffix("_std")).reset_index()


def _over_draws(rows: pd.DataFrame, keys: list[str], columns: list[str]) -> pd.DataFrame:
    """The mean of each of `columns`, and beside it the ends of its interval."""
    summary = []
    for key, draws in rows.groupby(keys, sort=False):
        row = dict(zip(keys, key, strict=True))
        for column in columns:
            found = interval(draws[column])
            row |= {column: found.mean, f"{column}_low": found.low, f"{column}_high": found.high}
        summary.append(row | {_SHARE: draws[_SHARE].mean()})
    return pd.DataFrame(summary)


def _bound(measured: pd.DataFrame, constants: pd.Series) -> pd.DataFrame:
    rows = []
    for row in measured[measured["iteration"] > 0].to_dict("records"):
        log10_c2 = log10_paper_c2(row["iteration"], constants["learning_rate"], constants["smoothness"])
        radius = lemma1_log_radius(
            DELTA,
            n=row["n"],
            n_parameters=constants["n_parameters"],
            log_c2=log10_c2 * _LN_10,
            risk_lipschitz=constants["classifier_lipschitz"],  # since the loss is 1-Lipschitz
        )
        gap = log10_gap_bound(row["n"], constants, log10_c2)
        rows.append(row | {"log10_radius_bound": radius / _LN_10, "log10_gap_bound": gap})
    return pd.DataFrame(rows)


def _overfitting(rows: pd.DataFrame, stops: pd.DataFrame) -> pd.DataFrame:
    at_stop = stops.groupby(["dataset", "n"]).agg(
        stop_iteration_median=("iteration", "median"),
        stop_gap=("gap", "mean"),
        stop_error_gap=("error_gap", "mean"),
        stop_test_error=("test_error", "mean"),
    )
    return _over_draws(rows, ["dataset", "n", "iteration"], _GAPS).join(at_stop, on=["dataset", "n"])


def _optimizers(rows: pd.DataFrame) -> pd.DataFrame:
    ends = rows.dropna(subset="smallest_eigenvalue")
    return rows.assign(
        excess=rows["objective"] - rows["objective"].min(),
        smallest_squared_gradient=rows.groupby("optimizer")["squared_gradient"].cummin(),
        ending=(ends["squared_gradient"] ** 0.5).combine(ends["smallest_eigenvalue"], ending),
    )


def _spread(rows: pd.DataFrame) -> pd.DataFrame:
    keys = ["dataset", "optimizer", "n", "iteration"]
    radii = rows.groupby(keys)["distance"].quantile(1 - DELTA).rename("radius")
    return _over_draws(rows, keys, ["distance"]).join(radii, on=keys)


def _capacity(rows: pd.DataFrame, constants: pd.DataFrame) -> pd.DataFrame:
    keys = ["dataset", "n_prototypes", "regularization"]
    bounds = [
        log10_gap_bound(cell["n"], cell, log10_paper_c2(cell["iteration"], cell["learning_rate"], cell["smoothness"]))
        for cell in constants.to_dict("records")
    ]
    measured = _over_draws(rows, keys, ["gap", "error_gap", "rademacher", "stability", "loss_stability"])
    return measured.merge(constants.assign(log10_gap_bound=bounds), on=keys)
