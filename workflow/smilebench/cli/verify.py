"""`smilebench verify`."""

import json
import tempfile
from argparse import Namespace
from collections.abc import Iterator
from typing import Any

import numpy as np

from smilebench._errors import SetupError
from smilebench.cli.workflow import as_file, run_workflow
from smilebench.config.layers import Layer
from smilebench.metrics import METRICS
from smilebench.pipeline.snakemake.session import Session
from smilebench.store.records import Fit
from smilebench.store.reuse import method_difference, origin_differences, source_difference
from smilebench.store.run import Run, load, named, stored_fits

_ROUNDING = 1e-12  # far below one test row
_DIFFERENCES_SHOWN = 40


def main(options: Namespace) -> int:
    stored = load(options.folder)
    with tempfile.TemporaryDirectory() as folder, as_file(_settings(stored, options) | {"output_dir": folder}) as file:
        if run_workflow(options, ["tabulate", "--cores", options.cores], [file], [], with_table=False):
            return 1
        again = load(folder)
        differences = list(_differences(stored, again))
    cut = ["..."] if len(differences) > _DIFFERENCES_SHOWN else []
    for line in (*differences[:_DIFFERENCES_SHOWN], *cut, *_changes(stored, again)):
        print(line)
    if differences:
        print(f"{len(differences)} of {len(again.scores)} splits differ from {options.folder}.")
    else:
        print(f"All {len(again.scores)} splits that were fitted again agree with {options.folder}.")
    return int(bool(differences))


def _settings(stored: Run, options: Namespace) -> Layer:
    provenance = stored.provenance
    sources = [named(name, provenance.datasets, "dataset") for name in options.datasets or []] or provenance.datasets
    methods = [named(name, provenance.methods, "method") for name in options.methods or []] or provenance.methods
    for source in sources:
        if source.kind == "arrays":
            raise SetupError(f"{source.name} was handed to `evaluate` as arrays, so only that call can fit it again.")
    n_splits = provenance.protocol.n_splits
    if options.splits is not None and not 1 <= options.splits <= n_splits:
        raise SetupError(f"--splits must be from 1 to the run's {n_splits}.")
    return provenance.config | {
        "datasets": [source.name for source in sources],
        "methods": [method.name for method in methods],
        "controls": [],
        "n_splits": options.splits or n_splits,
        "reuse": None,
    }


def _differences(stored: Run, again: Run) -> Iterator[str]:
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
    for name in (*METRICS, "neighbors"):
        was, now = getattr(old, name, np.nan), getattr(new, name, np.nan)
        if not np.isclose(was, now, rtol=0, atol=_ROUNDING, equal_nan=True):
            return f"{name} was {was:.6g} and is {now:.6g}"
    if json.loads(old.params or "{}") != json.loads(new.params):
        return f"tuning chose {old.params} and chooses {new.params}"
    return ""


def _in_predictions(old: Fit, new: Fit) -> str:
    differ = old.predictions and new.predictions and old.predictions != new.predictions
    return "the scores agree, but not the predictions" if differ else ""


def _changes(stored: Run, again: Run) -> list[str]:
    """What is not as it was, and could explain a difference."""
    assert Session.current
    plan, old = Session.current.plan, stored.provenance
    found = {source.name: source_difference(source, old) for source in again.provenance.datasets}
    lines = [f"{name}: {text}." for name, text in found.items() if text]
    lines += [
        f"{name}: {text}."
        for name, method in plan.methods.items()
        if (text := method_difference(method, plan.code[name], old))
    ]
    libraries = {name: version for code in plan.code.values() for name, version in code.versions.items()}
    for origin in old.origins:
        lines += [f"The stored run: {text}." for text in origin_differences(origin, plan.evaluation_code, libraries)]
    was, now = (run.provenance.hardware.get("processor") for run in (stored, again))
    lines += [f"The processor was {was} and is {now}, which may round otherwise."] if was != now else []
    return [f"Note: {line}" for line in dict.fromkeys(lines)]
