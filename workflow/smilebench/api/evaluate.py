"""`smilebench.evaluate`: the workflow's stages, called one after another from Python."""

import hashlib
import sys
import tempfile
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from numbers import Integral
from pathlib import Path
from typing import Any

import numpy as np

from smilebench._errors import SetupError, about
from smilebench._files import use_working_folder
from smilebench.api.definitions import listed, method_definition, written
from smilebench.api.run import Run, read_sweep
from smilebench.config.layers import Layer, preset_file, read_layer
from smilebench.config.methods import catalogue
from smilebench.config.model import Config, make_config
from smilebench.config.sources import Source, resolve_source
from smilebench.datasets.dataset import Dataset
from smilebench.datasets.readers.read import read_arrays
from smilebench.evaluation.worker import as_in_a_job
from smilebench.pipeline.local import carry_out
from smilebench.pipeline.plan import Supplied, Targets, make_plan
from smilebench.store.folder import Folder


def evaluate(
    methods: Mapping[str, Any] | Sequence[Any],
    datasets: Mapping[str, Any] | Sequence[str] | None = None,
    *,
    preset: str | None = None,
    cores: int = 1,
    **settings: Any,
) -> Run:
    """Compare methods on datasets, with the splits, tuning and numbers of the workflow.

    Parameters
    ----------
    methods : mapping from name to method, or list of built-in names
        A method is a built-in name, an estimator, or a definition as in `method_definitions`, whose
        `estimator` may be either. Under the standard protocol a transformer is followed by k-NN, with k tuned.
    datasets : mapping from name to dataset, or list of built-in names, optional
        A dataset is a built-in name, a pair `(X, y)`, or a definition as in `dataset_definitions`,
        which may have `data=(X, y)` in place of a path. Leave it out to join the `preset`'s whole experiment:
        its datasets and controls, and its methods before yours.
    preset : str, optional
        Such as "suite". It gives the protocol and the definitions.
    cores : int, default=1
        With more than one, methods are fitted in that many new processes.
    **settings
        Keys of the config. `protocol` is "standard", unless you or the preset name "paper". With `datasets` there
        are no controls. The focus is your first own method, and the run is saved only if `output_dir` is given.

    Examples
    --------
    >>> run = evaluate(["smile", "knn5"], ["sklearn_wdbc"], n_splits=2)
    >>> run.table().shape
    (1, 2)
    """
    if not isinstance(cores, Integral) or cores < 1:
        raise SetupError(f"cores must be a whole number from 1, not {cores!r}.")
    if datasets is None and not preset:
        raise SetupError('Name the datasets, or a preset to join, such as preset="suite".')
    use_working_folder()
    temporary = None if settings.get("output_dir") else tempfile.TemporaryDirectory(prefix="smilebench-")
    if isinstance(settings.get("sweep"), Mapping):
        settings["sweep"] = {key: listed(values) for key, values in settings["sweep"].items()}
    settings |= {"output_dir": temporary.name} if temporary else {}
    with as_in_a_job():
        in_memory, data_layer = ({}, None) if datasets is None else _datasets(datasets)
        config = _config(preset, written(settings), _methods(methods), data_layer)
        pairs = [_read_in_memory(name, given, config) for name, given in in_memory.items()]
        sources, arrays = [source for source, _ in pairs], {source.name: dataset for source, dataset in pairs}
        supplied = Supplied(sources, search_path=sys.path)
        targets = Targets(sweep=bool(config.sweep))
        plan = make_plan(config, targets, cores, "smilebench.evaluate", supplied, will_run=True)
        if rules := [name for name, method in plan.methods.items() if method.settings.rule]:
            raise SetupError(f"Method {rules[0]!r} is a rule, which only the workflow can run: use `smilebench run`.")
        stored = carry_out(plan, cores, arrays, partial(warnings.warn, stacklevel=3))
    run = Run(stored.scores, stored.provenance, plan.output.absolute(), temporary, read_sweep(plan.output))
    for remark in (*run.provenance.warnings, *_failures(run)):
        warnings.warn(remark, stacklevel=2)
    return run


def _config(preset: str | None, settings: Layer, methods: Layer, datasets: Layer | None) -> Config:
    base = read_layer(preset_file(preset)) if preset else {}
    protocol = settings.get("protocol") or base.get("protocol") or "standard"
    if datasets is None:
        theirs = make_config([base]).methods
        layers = [settings, methods | {"methods": [*theirs, *methods["methods"]]}]
    else:
        layers = [{"controls": [], "notice": None}, settings, methods, datasets]
    config = make_config([base, *layers, {"protocol": protocol}])
    focus = config.focus if "focus" in settings else _focus(config)
    others = [folder for folder in config.reuse if not Folder(config.output).is_at(Path(folder))]
    return replace(config, focus=focus, reuse=others)  # the output's own cells are kept anyway


def _focus(config: Config) -> str:
    """The first method with an estimator of the user's, else their first variant of a built-in one, else the usual."""
    built_in = catalogue()["methods"]
    defined = {name: config.method_definitions[name] for name in config.methods if name in config.method_definitions}
    own = [name for name, definition in defined.items() if "estimator" in definition]
    variants = [name for name, definition in defined.items() if name not in built_in and len(definition) > 1]
    usual = config.focus if config.focus in config.columns else config.methods[0]
    return next(iter([*own, *variants]), usual)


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
