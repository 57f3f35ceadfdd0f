"""`smilebench.evaluate`: the workflow's stages, called one after another from Python."""

import hashlib
import sys
import tempfile
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

import smilebench
from smilebench._errors import SetupError, about
from smilebench._files import use_working_folder
from smilebench.api.definitions import method_definition, written
from smilebench.api.run import Run
from smilebench.config.model import Config, make_config
from smilebench.config.sources import Source, resolve_source
from smilebench.datasets.dataset import Dataset
from smilebench.datasets.readers.read import read_arrays
from smilebench.evaluation.worker import as_in_a_job
from smilebench.pipeline import stages
from smilebench.pipeline.batches import Batch
from smilebench.pipeline.collect import collect
from smilebench.pipeline.job import in_new_process
from smilebench.pipeline.plan import Plan, make_plan
from smilebench.pipeline.session import holding, refuse_edited_downloads
from smilebench.store.fingerprint.code import reached
from smilebench.store.folder import Folder
from smilebench.store.run import write_run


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
    temporary = None if settings.get("output_dir") else tempfile.TemporaryDirectory(prefix="smilebench-")
    with as_in_a_job():
        in_memory, data_layer = _datasets(datasets)
        given = {key: value for key, value in settings.items() if key != "output_dir" or value}
        config = make_config([{"controls": []}, written(given), _methods(methods), data_layer])
        pairs = [_read_in_memory(name, given, config) for name, given in in_memory.items()]
        sources, arrays = [source for source, _ in pairs], {source.name: dataset for source, dataset in pairs}
        output = Folder(Path(temporary.name) if temporary else config.output)
        others = [folder for folder in config.reuse if not output.is_at(Path(folder))]  # its own cells are kept anyway
        in_folder = replace(config, output_dir=temporary.name if temporary else config.output_dir, reuse=others)
        plan = make_plan(in_folder, command="smilebench.evaluate", in_memory=sources, search_path=sys.path)
        if rules := [name for name, method in plan.methods.items() if method.settings.rule]:
            raise SetupError(f"Method {rules[0]!r} is a rule, which only the workflow can run: use `smilebench run`.")
        refuse_edited_downloads(plan)
        with holding(plan):
            remarks = [*plan.notes(), *_prepare(plan, arrays)]
            for batch in plan.all_batches():
                _fit(plan, batch)
            stored = collect(plan)
            write_run(stored, output)
    run = Run(stored.scores, stored.provenance, output.path, temporary)
    for remark in (*remarks, *run.provenance.warnings, *_failures(run)):
        warnings.warn(remark, stacklevel=2)
    return run


def _prepare(plan: Plan, arrays: dict[str, Dataset]) -> list[str]:
    """Read and split every dataset, so that a fault in the last comes before any fit. Their warnings are returned."""
    remarks = []
    for name in plan.needed_datasets():
        if name in arrays:
            arrays[name].save(plan.data_file(name))
        dataset = arrays.get(name) or stages.read(plan, name)
        is_stale = _changed_since_import(reached(("datasets.splits",)))
        splits = _elsewhere(stages.split, plan, [], name) if is_stale else stages.split(plan, name)
        remarks += [f"{name}: {text}" for text in (*dataset.warnings, *splits.warnings)]
    return remarks


def _fit(plan: Plan, batch: Batch) -> None:
    """In the caller's process; but in a new one to keep a time limit, and where this one may hold older code."""
    names, log = [cell.method for cell in batch.cells], plan.output / "logs" / "fit" / f"{batch.name}.log"
    is_stale = _changed_since_import({Path(file) for name in names for file in plan.code[name].files})
    if is_stale or any(
        plan.methods[name].settings.is_imported or plan.methods[name].settings.time_limit for name in names
    ):
        _elsewhere(stages.fit, plan, names, batch, log)
    else:
        stages.fit(plan, batch, log, in_this_process=True)


def _changed_since_import(files: Iterable[Path]) -> bool:
    return any(file.stat().st_mtime > smilebench._IMPORTED_AT for file in files)


def _elsewhere(stage: Callable[..., Any], plan: Plan, methods: list[str], *arguments: Any) -> Any:
    """Only these methods go along, since others may hold what cannot be sent."""
    config = replace(plan.config, method_definitions={})
    part = replace(plan, methods={name: plan.methods[name] for name in methods}, config=config)
    return in_new_process(partial(stage, part, *arguments), sys.path)


def _failures(run: Run) -> list[str]:
    lacking = run.scores[run.scores["status"] != "ok"].groupby(["dataset", "method"], sort=False)["reason"]
    return [
        f"{method} lacks {len(reasons)} of its results on {dataset}. {reasons.iloc[0]}"
        for (dataset, method), reasons in lacking
    ]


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
    with about(f"Dataset {name!r}"):
        dataset = read_arrays(**source.options | arrays)
    content = hashlib.sha256()
    for values in (dataset.features, dataset.labels, dataset.groups, dataset.is_test):
        content.update(b"" if values is None else np.ascontiguousarray(values).data)
    content.update(repr((dataset.class_values, dataset.text_columns)).encode())
    return replace(source, identity={"values": content.hexdigest()}, summary=dataset.summary()), dataset
