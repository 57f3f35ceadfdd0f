"""Bring what an earlier release stored to today's form, as it is loaded. No other code knows of those releases.

Each step leaves alone what already has its form: a run that is loaded and saved again keeps the number of the format
that it was made in, since that tells what it holds.
"""

import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from smilebench._files import read_json, slug
from smilebench.metrics import ALWAYS_SCORED, METRICS, RETRIEVAL, of_maps

Fields = dict[str, Any]

# Classes that stored runs name, and where they are now
MOVED: dict[str, str] = {}

_DETAILS_OF_FORMAT_1 = ("classes", "text_columns", "notes", "warnings")


def provenance(old: Fields, version: int, folder: Path) -> Fields:
    """The fields of a provenance.json."""
    if version == 1 and "origins" not in old:
        old = _with_origins(old, folder)
    if "manifest" in old:
        old = _without_code_hashes(old)
    config = {"protocol": "paper", "metrics": ALWAYS_SCORED} | old["config"]  # before there was a choice of them
    methods = [method | {"settings": _with_metrics_at_fit(method["settings"])} for method in old["methods"]]
    return old | {"methods": _with_moved_classes(methods), "config": _with_moved_classes(config)}


def fit(old: Fields, version: int) -> Fields:
    """The fields of a split's record."""
    if version < 3:
        old = old | {"map_metrics": RETRIEVAL if old.get("retrieval") else []}
    if "map_metrics" in old:
        lacking = [name for name in old["map_metrics"] if name not in old.get("scores", {})]
        old = {"unscored": {name: METRICS[name].needs for name in lacking}} | old
    if "is_passing" in old:
        old = old | {"is_transient": old["is_passing"]}
    return old | {key: _with_moved_classes(old[key]) for key in ("choice", "trials") if key in old}


def has_records(version: int) -> bool:
    """Whether a run's cells hold more than its scores.csv does. Those of format 1 do not, and are not read."""
    return version > 1


def dataset_details(old: Any, width: int, missing: Sequence[str]) -> Fields:
    """Of a parsed dataset. Format 1 has a list of details, and format 2 the names and categories of its columns."""
    if isinstance(old, dict):
        old = {"table_columns" if name == "source_columns" else name: value for name, value in old.items()}
    if "types" in old:
        return old
    fields = dict(zip(_DETAILS_OF_FORMAT_1, old, strict=False)) if isinstance(old, list) else dict(old)
    names = fields.pop("columns", None) or [str(index + 1) for index in range(width)]
    categories = dict(zip(fields["text_columns"], fields.pop("categories", []), strict=False))
    types = [{"name": name.strip(), "missing": list(missing)} for name in names]
    for index, values in categories.items():
        types[index] |= {"categories": values, "decimal": ""}
    classes = fields["classes"]
    return fields | {"classes": list(map(str, classes)), "label_values": classes, "types": types}


def own_names(folder: Path) -> list[str]:
    """The names in an output folder that release 3 listed as its own, without hashes."""
    with suppress(OSError, ValueError, TypeError):
        return list(read_json(folder / ".smilebench" / "names.json"))
    return []


def stamp_files(folder: Path) -> list[Path]:
    """Where releases 2 and 3 kept the hashes of what the workflow wrote."""
    return sorted(folder.glob("seals/*.json"))


def _with_origins(old: Fields, folder: Path) -> Fields:
    """Format 1 had one protocol for all datasets, and no origin but the run's own."""
    hashes = {method["name"]: method["source"] for method in old["methods"]}
    shared = {key: old[key] for key in ("versions", "hardware", "commit")}
    n_splits = old["protocol"]["n_splits"]
    origins: list[Fields] = []
    cells = []
    for cell in old["cells"]:
        origin = {"code": hashes[cell["method"]]} | ({} if cell["reused_from"] else shared)
        origins += [] if origin in origins else [origin]
        reused = list(range(n_splits)) if cell["reused_from"] else []
        cells.append(cell | {"reused_splits": reused, "origins": [origins.index(origin)] * n_splits})
    datasets = [_located(dataset, old["config"], folder) | {"protocol": old["protocol"]} for dataset in old["datasets"]]
    return old | {"datasets": datasets, "cells": cells, "origins": origins, "smilebench_commit": old["commit"]}


def _located(dataset: Fields, config: Fields, folder: Path) -> Fields:
    """Format 1 left it to the config to say where a dataset came from, and did not name its parsed copy."""
    name, identity = dataset["name"], dataset["identity"]
    definition = (config.get("dataset_definitions") or {}).get(name)
    if definition:
        options = {key: value for key, value in definition.items() if key not in ("title", "notes")}
        origin = {"kind": "file", "options": options}
    else:
        origin = {"kind": "generated" if "generator" in identity else "download", "options": {"built_in": name}}
    copies = [f"datasets/{file.name}" for file in folder.glob(f"datasets/{slug(name)}-*.npz")]
    return dataset | origin | {"file": copies[0] if len(copies) == 1 else ""}


def _without_code_hashes(old: Fields) -> Fields:
    """Up to format 3, code was known by hashes. They name no version, so these results are not reused."""
    config = old["config"]
    # Before format 3, a method's settings did not name the metrics of its map.
    map_metrics = of_maps(config.get("metrics", ALWAYS_SCORED))
    methods = []
    for method in old["methods"]:
        settings = {"map_metrics": [] if method["settings"]["rule"] else map_metrics} | method["settings"]
        settings |= {"in_users_terms": False}  # the keys of a class_weight were class codes
        methods.append(method | {"version": method["source"], "settings": settings})
    # These told what had not been reused, which is no footnote of any cell.
    notes = [note for note in old["notes"] if not re.search("fitted anew|have no valid result there", note)]
    return old | {"stamp": old["manifest"], "pipeline": "", "methods": methods, "notes": notes}


def _with_metrics_at_fit(settings: Fields) -> Fields:
    return {"metrics_at_fit" if name == "map_metrics" else name: value for name, value in settings.items()}


def _with_moved_classes(value: Any) -> Any:
    """At any depth, since a parameter may name an estimator."""
    if isinstance(value, list):
        return list(map(_with_moved_classes, value))
    if not isinstance(value, dict):
        return value
    fields = {key: _with_moved_classes(item) for key, item in value.items()}
    if isinstance(path := fields.get("estimator"), str):
        fields["estimator"] = MOVED.get(path, path)
    return fields
