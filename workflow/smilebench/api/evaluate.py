"""`smilebench.evaluate`: the workflow's stages, called one after another from Python."""

import hashlib
import tempfile
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from smilebench._errors import SetupError
from smilebench._paths import use_working_folder
from smilebench.config.from_python import method_definition, written
from smilebench.config.model import Config, make_config
from smilebench.config.sources import Source, resolve_source
from smilebench.datasets.dataset import Dataset
from smilebench.datasets.read import read
from smilebench.datasets.readers.read import read_arrays
from smilebench.datasets.splits import split
from smilebench.evaluation.in_process import as_in_a_job
from smilebench.pipeline.collect import collect
from smilebench.pipeline.fitting import fit_cell, runner_in_python
from smilebench.pipeline.plan import Plan, make_plan
from smilebench.store.run import Run


def evaluate(
    methods: Mapping[str, Any] | Sequence[Any], datasets: Mapping[str, Any] | Sequence[str], **settings: Any
) -> Run:
    """Compare methods on datasets, with the splits, tuning and numbers of the workflow.

    Parameters
    ----------
    methods : mapping from name to method, or list of built-in names
        A method is a built-in name, an estimator, or a definition as in `method_definitions`, whose
        `estimator` may be either.
    datasets : mapping from name to dataset, or list of built-in names
        A dataset is a built-in name, a pair `(X, y)`, or a definition as in `dataset_definitions`,
        which may have `data=(X, y)` in place of a path.
    **settings
        Keys of the config. The defaults are the config's, but there are no controls, and the run is saved
        only if `output_dir` is given.

    Examples
    --------
    >>> run = evaluate(["smile", "knn5"], ["sklearn_wdbc"], n_splits=2)
    >>> run.table().shape
    (1, 2)
    """
    if settings.get("sweep"):
        raise SetupError("Only the workflow runs a sweep: use `smilebench run sweep`.")
    use_working_folder()
    temporary = tempfile.TemporaryDirectory(prefix="smilebench-")
    with as_in_a_job():
        in_memory, data_layer = _datasets(datasets)
        config = make_config([{"controls": []}, written(settings), _methods(methods), data_layer])
        pairs = [_read_in_memory(name, given, config) for name, given in in_memory.items()]
        sources, arrays = [source for source, _ in pairs], {source.name: dataset for source, dataset in pairs}
        plan = make_plan(replace(config, output_dir=temporary.name), command="smilebench.evaluate", arrays=sources)
        if rules := [name for name, method in plan.methods.items() if method.settings.rule]:
            raise SetupError(f"Method {rules[0]!r} is a rule, which only the workflow can run: use `smilebench run`.")
        remarks = list(plan.reuse_notes)
        for source in plan.needed_sources():
            dataset = arrays.get(source.name) or read(source, config.mirror, plan.folder / "hosts")
            remarks += _run_dataset(plan, source, dataset)
        run = replace(collect(plan), _temporary=temporary)
    for remark in remarks:
        warnings.warn(remark, stacklevel=2)
    if settings.get("output_dir"):
        run.save(config.output)
    return run


def _run_dataset(plan: Plan, source: Source, dataset: Dataset) -> list[str]:
    """Split and fit; what the caller should hear of is returned."""
    splits = split(dataset, source.protocol)
    dataset.save(plan.output / source.file)
    splits.save(plan.output / source.splits_file)
    remarks = [f"{source.name}: {text}" for text in (*dataset.warnings, *splits.warnings)]
    for cell in (cell for cell in plan.cells if cell.dataset == source.name and cell.due):
        folder = plan.output / cell.folder
        with runner_in_python(
            plan.methods[cell.method].settings, plan.code[cell.method], folder / "log", folder
        ) as runner:
            reasons = [
                fit.reason for fit in fit_cell(plan, cell, list(cell.due), dataset, splits, runner) if fit.reason
            ]
        if reasons:
            remarks.append(f"{cell.method} lacks {len(reasons)} of its results on {source.name}. {reasons[0]}")
    return remarks


def _by_name(given: Any) -> dict[str, Any]:
    if isinstance(given, Mapping):
        return dict(given)
    entries = [given] if isinstance(given, str) else list(given)
    if not all(isinstance(entry, str) for entry in entries):
        raise SetupError('A list takes built-in names only. Give your own methods and data names: {"mine": ...}.')
    return {name: name for name in entries}


def _methods(given: Any) -> dict[str, Any]:
    methods = _by_name(given)
    own = {name: method for name, method in methods.items() if not (isinstance(method, str) and method == name)}
    return {"methods": list(methods), "method_definitions": {name: method_definition(own[name]) for name in own}}


def _datasets(given: Any) -> tuple[dict[str, dict[str, Any]], dict[str, Any]]:
    """For each dataset in memory the arguments that are arrays, and the config layer that lists all datasets."""
    datasets = _by_name(given)
    in_memory: dict[str, dict[str, Any]] = {}
    definitions: dict[str, Any] = {}
    for name, dataset in datasets.items():
        if isinstance(dataset, str):
            definitions |= {name: {"extends": dataset}} if dataset != name else {}
            continue
        definition = dict(dataset) if isinstance(dataset, Mapping) else {"data": dataset}
        if "data" in definition:
            pair = definition.pop("data")
            if not isinstance(pair, tuple | list) or len(pair) != 2:
                raise SetupError(f"Dataset {name!r} must be a built-in name, a pair (X, y), or a definition.")
            per_row = {key: definition[key] for key in ("group", "split_column") if np.ndim(definition.get(key, ""))}
            in_memory[name] = {"X": pair[0], "y": pair[1], **per_row}
            definition |= {key: key for key in per_row}  # the config holds names, and no arrays
        definitions[name] = written(definition)
    return in_memory, {"datasets": list(datasets), "dataset_definitions": definitions}


def _read_in_memory(name: str, arrays: dict[str, Any], config: Config) -> tuple[Source, Dataset]:
    source = resolve_source(name, config, in_memory=True)
    try:
        dataset = read_arrays(**source.options | arrays)
    except SetupError as error:
        raise SetupError(f"Dataset {name!r}: {error}") from error
    content = hashlib.sha256()
    for values in (dataset.features, dataset.labels, dataset.groups, dataset.is_test):
        content.update(b"" if values is None else np.ascontiguousarray(values).data)
    content.update(repr((dataset.class_values, dataset.text_columns)).encode())
    return replace(source, identity={"values": content.hexdigest()}, summary=dataset.summary()), dataset
