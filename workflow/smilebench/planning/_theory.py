"""The theory experiments' part of the manifest."""

from pathlib import Path
from typing import Any

from smilebench._errors import SetupError, suggest
from smilebench._files import digest
from smilebench.evaluation._records import job_path
from smilebench.learners import SMILE
from smilebench.planning._code import code_of
from smilebench.planning._methods import plan_method
from smilebench.planning._names import slug


def theory_datasets(config: dict[str, Any]) -> list[str]:
    return [config["theory"][section]["dataset"] for section in ("concentration", "regularization", "diagnostics")]


def plan_theory(config: dict[str, Any], manifest: dict[str, Any], output: Path) -> dict[str, Any]:
    """`parts` are experiments on SMILE. `cells` are a method's diagnostics, which that method's own rule runs."""
    settings = _sorted_grids(config["theory"])
    for name in settings["smile"].keys() - SMILE().get_params().keys():
        raise SetupError(f"Unknown key {name!r} in theory.smile. {suggest(name, SMILE().get_params())}")
    diagnostics = settings["diagnostics"]
    methods = {name: plan_method(name, config) for name in diagnostics["methods"]}

    def fingerprint(dataset: str, *more: Any) -> str:
        return digest([manifest["datasets"][dataset]["fingerprint"], manifest["protocol"], *more])

    experiments = [
        ("concentration", settings["concentration"]),
        ("regularization", settings["regularization"]),
        ("smile_diagnostics", {key: diagnostics[key] for key in ("dataset", "radii", "long_run")}),
        *(("early_stopping", {"dataset": name}) for name in manifest["selected_datasets"]),
    ]
    code, parts = code_of(["smilebench.theory._experiments"]), []
    for experiment, own in experiments:
        given, dataset = own | {key: settings[key] for key in ("smile", "record_every")}, own["dataset"]
        file = f"{experiment}-{slug(dataset)}-{fingerprint(dataset, given, code.source, code.versions)}.json"
        part = {"experiment": experiment, "dataset": dataset, "settings": given}
        parts.append(part | {"output": str(output / "theory" / "parts" / file)})

    shared = [diagnostics["sizes"], diagnostics["repeats"], code_of(["smilebench.theory._method_diagnostics"]).source]
    cells = []
    for name, method in methods.items():
        key = fingerprint(diagnostics["dataset"], *shared, method["settings"], method["source"], method["versions"])
        folder = Path("cells") / "diagnostics" / f"{slug(name)}-{key}"
        cell = {"dataset": diagnostics["dataset"], "method": name, "folder": str(folder), "splits": [0], "attempt": 1}
        cells.append(cell | {"output": str(job_path(output / folder, [0], 1))})
    return {"settings": settings, "methods": methods, "parts": parts, "cells": cells, "versions": code.versions}


def _sorted_grids(value: Any, key: str = "") -> Any:
    if isinstance(value, dict):
        return {name: _sorted_grids(item, name) for name, item in value.items()}
    return sorted(set(value)) if key in ("sizes", "grid", "radii") else value
