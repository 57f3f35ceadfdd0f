"""`smilebench verify`."""

import json
import tempfile
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from smilebench._errors import SetupError
from smilebench.cli.run import carry_out, request
from smilebench.config.layers import Layer
from smilebench.metrics import METRICS, scored
from smilebench.pipeline.plan import Plan
from smilebench.store.records import Fit
from smilebench.store.reuse import method_difference, origin_differences, source_difference
from smilebench.store.run import StoredRun, named, read_run, stored_fits

_ROUNDING = 1e-12  # far below one test row
_DIFFERENCES_SHOWN = 40


def main(options: Namespace) -> int:
    stored, tolerance = read_run(options.folder), options.tolerance
    if tolerance is not None and not 0 <= tolerance <= 100:
        raise SetupError("--tolerance must be from 0 to 100 percentage points.")
    # In the working folder, which a cluster's nodes share.
    with tempfile.TemporaryDirectory(prefix=".verify-", dir=".") as folder:
        settings = _settings(stored, options) | {"output_dir": Path(folder).name}
        asked = request(options, ["tabulate", "--cores", options.cores], [], [settings])
        if carry_out(asked, options, None):
            return 1
        again = read_run(Path(folder))
        differences = list(_differences(stored, again))
    faults = differences if tolerance is None else list(_beyond(tolerance, stored, again))
    cut = ["..."] if len(faults) > _DIFFERENCES_SHOWN else []
    for line in (*faults[:_DIFFERENCES_SHOWN], *cut, *_changes(stored, again, asked.plan)):
        print(line)
    if differences:
        print(f"{len(differences)} of {len(again.scores)} splits differ from {options.folder}.")
    else:
        print(f"All {len(again.scores)} splits that were fitted again agree with {options.folder}.")
    if tolerance is not None:
        n_cells = len(again.provenance.cells)
        print(f"{n_cells - len(faults)} of {n_cells} cells have their means within {tolerance:g} points.")
    return int(bool(faults))


def _settings(stored: StoredRun, options: Namespace) -> Layer:
    provenance = stored.provenance
    sources = [named(name, provenance.datasets, "dataset") for name in options.datasets or []] or provenance.datasets
    methods = [named(name, provenance.methods, "method") for name in options.methods or []] or provenance.methods
    for source in sources:
        if source.kind == "arrays":
            raise SetupError(f"{source.name} was handed to `evaluate` as arrays, so only that call can fit it again.")
    n_splits = provenance.protocol.n_splits
    if options.splits is not None and not 1 <= options.splits <= n_splits:
        raise SetupError(f"--splits must be from 1 to the run's {n_splits}.")
    if provenance.protocol.splitting == "folds" and options.splits not in (None, n_splits):
        raise SetupError(f"--splits cannot select among the run's {n_splits} folds. Use --datasets or --methods.")
    return provenance.config | {
        "datasets": [source.name for source in sources],
        "methods": [method.name for method in methods],
        "controls": [],
        "n_splits": options.splits or n_splits,
        "reuse": None,
    }


def _differences(stored: StoredRun, again: StoredRun) -> Iterator[str]:
    """A line for each split that differs: in what scores.csv says of it, or in a stored prediction."""
    rows = {(row.dataset, row.method, row.split): row for row in stored.scores.itertuples()}
    for (dataset, method), cell in again.scores.groupby(["dataset", "method"], sort=False):
        fits = zip(stored_fits(stored, dataset, method), stored_fits(again, dataset, method), strict=False)
        for new, (old_fit, new_fit) in zip(cell.itertuples(), fits, strict=True):
            if found := _in_rows(rows[dataset, method, new.split], new) or _in_predictions(old_fit, new_fit):
                yield f"{method} on {dataset}, split {new.split}: {found}"


def _in_rows(old: Any, new: Any) -> str:
    if old.status != new.status:
        return f"the status was {old.status} and is {new.status}. {new.reason}"
    for name in (name for name in new._fields if name in METRICS or name == "neighbors"):
        was, now = getattr(old, name, np.nan), getattr(new, name, np.nan)
        if not np.isclose(was, now, rtol=0, atol=_ROUNDING, equal_nan=True):
            return f"{name} was {was:.6g} and is {now:.6g}"
    if json.loads(old.params or "{}") != json.loads(new.params):
        return f"tuning chose {old.params} and chooses {new.params}"
    return ""


def _in_predictions(old: Fit, new: Fit) -> str:
    differ = old.predictions and new.predictions and old.predictions != new.predictions
    return "the scores agree, but not the predictions" if differ else ""


def _beyond(tolerance: float, stored: StoredRun, again: StoredRun) -> Iterator[str]:
    """A line for each cell whose mean of a metric, on the same splits, has moved further, or whose failures differ."""
    both = again.scores.merge(stored.scores, on=["dataset", "method", "split"], suffixes=("", " then"))
    for (dataset, method), cell in both.groupby(["dataset", "method"], sort=False):
        means = {name: 100 * cell[[f"{name} then", name]].mean() for name in scored(again.provenance.metrics)}
        moved = [
            f"the mean {name} was {was:.3f}% and is {now:.3f}%"
            for name, (was, now) in means.items()
            if not np.isclose(was, now, rtol=0, atol=tolerance + _ROUNDING, equal_nan=True)
        ]
        if moved or not cell["status"].equals(cell["status then"]):
            yield f"{method} on {dataset}: {moved[0] if moved else 'other splits have a result'}"


def _changes(stored: StoredRun, again: StoredRun, plan: Plan) -> list[str]:
    """What is not as it was, and could explain a difference."""
    old = stored.provenance
    found = [(source.name, source_difference(source, old)) for source in again.provenance.datasets]
    found += [(name, method_difference(method, plan.code[name], old)) for name, method in plan.methods.items()]
    lines = [f"{name}: {text}." for name, text in found if text]
    libraries = {name: version for code in plan.code.values() for name, version in code.versions.items()}
    for origin in old.origins:
        lines += [f"The stored run: {text}." for text in origin_differences(origin, plan.evaluation_code, libraries)]
    for part, verb in (("processor", "was {} and is {}"), ("vector instructions", "were {} and are {}")):
        now = again.provenance.hardware[part]
        for was in {(origin.hardware or old.hardware).get(part, "not recorded") for origin in old.origins} - {now}:
            lines.append(f"The {part} {verb.format(was, now)}, which may round otherwise.")
    return [f"Note: {line}" for line in dict.fromkeys(lines)]
