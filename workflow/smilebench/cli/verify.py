"""`smilebench verify`."""

import json
import tempfile
from argparse import Namespace
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from smilebench._errors import SetupError
from smilebench._files import file_sha256
from smilebench.cli.run import carry_out, request
from smilebench.config.layers import Layer
from smilebench.config.model import make_config
from smilebench.config.sources import Source, resolve_source
from smilebench.metrics import METRICS, scored
from smilebench.pipeline.plan import Plan, Supplied
from smilebench.store.provenance import hardware
from smilebench.store.records import Fit
from smilebench.store.reuse import library_difference, source_difference, version_difference
from smilebench.store.run import StoredRun, named, read_run, stored_file, stored_fits

_ROUNDING = 1e-12  # far below one test row
_DIFFERENCES_SHOWN = 40


def main(options: Namespace) -> int:
    """Fit a stored run again, print how it differs, and return 1 if it does."""
    stored, tolerance = read_run(options.folder), options.tolerance
    if tolerance is not None and not 0 <= tolerance <= 100:
        raise SetupError("--tolerance must be from 0 to 100 percentage points.")
    layer, supplied = _selected(stored, options)
    # In the working folder, which a cluster's nodes share.
    with tempfile.TemporaryDirectory(prefix=".verify-", dir=".") as folder:
        layers = [layer, {"output_dir": Path(folder).name}]
        asked = request(options, ["tabulate", "--cores", options.cores], [], layers, supplied)
        if carry_out(asked, options, prints=False):
            return 1
        again = read_run(Path(folder))
        if options.splits not in (None, stored.provenance.protocol.n_splits):
            _forget_pooled_scores(stored, again)
        differences = list(_differences(stored, again))
    faults = differences if tolerance is None else list(_beyond(tolerance, stored, again))
    cut = ["..."] if len(faults) > _DIFFERENCES_SHOWN else []
    for line in (*faults[:_DIFFERENCES_SHOWN], *cut, *_changes(stored, asked.plan)):
        print(line)
    if differences:
        print(f"{len(differences)} of {len(again.scores)} splits differ from {options.folder}.")
    else:
        print(f"All {len(again.scores)} splits that were fitted again agree with {options.folder}.")
    if tolerance is not None:
        n_cells = len(again.provenance.cells)
        print(f"{n_cells - len(faults)} of {n_cells} cells have their means within {tolerance:g} points.")
    return int(bool(faults))


def _selected(stored: StoredRun, options: Namespace) -> tuple[Layer, Supplied]:
    """The part to fit again. Its methods and protocols are the run's own, whatever their names stand for today."""
    provenance = stored.provenance
    sources = [named(name, provenance.datasets, "dataset") for name in options.datasets or []] or provenance.datasets
    methods = [named(name, provenance.methods, "method") for name in options.methods or []] or provenance.methods
    n_splits = provenance.protocol.n_splits
    if options.splits is not None and not 1 <= options.splits <= n_splits:
        raise SetupError(f"--splits must be from 1 to the run's {n_splits}.")
    if provenance.protocol.splitting == "folds" and options.splits not in (None, n_splits):
        raise SetupError(f"--splits cannot select among the run's {n_splits} folds. Use --datasets or --methods.")
    n_splits = options.splits or n_splits
    layer = provenance.config | {
        "datasets": [source.name for source in sources],
        "methods": [method.name for method in methods],
        "controls": [],
        "focus": methods[0].name,
        "n_splits": n_splits,
        "reuse": None,
    }
    sources = [_readable(stored, source, n_splits) for source in sources]
    return layer, Supplied(sources, [replace(method, role="method") for method in methods])


def _readable(stored: StoredRun, source: Source, most_splits: int) -> Source:
    """The folder's parsed data serves, so the original file need not be at hand. A snapshot's is read again."""
    protocol = replace(source.protocol, n_splits=min(source.protocol.n_splits, most_splits))
    if source.kind == "arrays" or (stored.folder / source.file).is_file():
        options = source.options | {"path": str(stored_file(stored, source.file, f"data of {source.name}"))}
        return replace(source, kind="stored", options=options, protocol=protocol)
    return replace(resolve_source(source.name, make_config([stored.provenance.config])), protocol=protocol)


def _forget_pooled_scores(stored: StoredRun, again: StoredRun) -> None:
    """Where a test side lacks a class, a mean over the classes draws on splits that were not fitted again."""
    pooled = [name for name in scored(again.provenance.metrics) if METRICS[name].of_classes]
    n_classes = {source.name: len(source.summary.classes) for source in again.provenance.datasets if source.summary}
    for cell in again.provenance.cells:
        sides = [fit.predictions.labels for fit in stored_fits(again, cell.dataset, cell.method) if fit.predictions]
        if any(len(set(labels)) < n_classes[cell.dataset] for labels in sides):
            for scores in (stored.scores, again.scores):
                scores.loc[scores["dataset"] == cell.dataset, pooled] = np.nan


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


def _changes(stored: StoredRun, plan: Plan) -> list[str]:
    """What is not as it was for the splits that were fitted again, and could explain a difference."""
    old, machine = stored.provenance, hardware()
    lines = [f"{name}: {text}." for name in plan.sources if (text := _data_difference(stored, plan.sources[name]))]
    cells = {(cell.dataset, cell.method): cell for cell in old.cells}
    for cell in plan.cells:
        code = plan.code[cell.method]
        for origin in (old.origins[cells[cell.dataset, cell.method].origins[split]] for split in cell.due):
            if text := version_difference(origin, code.version, plan.pipeline.version):
                is_methods_own = origin.pipeline == plan.pipeline.version
                lines.append(f"{cell.method if is_methods_own else 'The stored run'}: {text}.")
            if text := library_difference(origin, code.libraries):
                lines.append(f"The stored run: {text}.")
            for part, verb in (("processor", "was {} and is {}"), ("vector instructions", "were {} and are {}")):
                if (was := (origin.hardware or old.hardware).get(part, "not recorded")) != machine[part]:
                    lines.append(f"The {part} {verb.format(was, machine[part])}, which may round otherwise.")
    return [f"Note: {line}" for line in dict.fromkeys(lines)]


def _data_difference(stored: StoredRun, source: Source) -> str | None:
    if source.kind != "stored":
        return source_difference(source, stored.provenance)
    original = named(source.name, stored.provenance.datasets, "dataset")
    file = Path(original.options["path"]).expanduser() if original.kind == "file" else None
    if file and file.is_file() and file_sha256(file) != original.identity["sha256"]:
        return f"{file} has changed since. The data that the run stored was used"
    return None
