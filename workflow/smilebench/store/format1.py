"""Runs of format 1: their provenance in today's form, and the hash by which they know a method's code."""

import hashlib
from typing import Any

from smilebench._files import PROJECT, digest, read_json
from smilebench.store.fingerprint.code_text import read_code
from smilebench.store.fingerprint.imports import Imports


def format1_source(imports: Imports, is_rule: bool) -> str:
    hashes = {name: hashlib.sha256(read_code(path)).hexdigest() for name, path in imports.files.items()}
    # Format 1 hashed some of our modules, as they then were, together with a rule's own files.
    around = read_json(PROJECT / "data" / "format1.json") if is_rule else {}
    return digest(hashes | around)


def migrated(old: dict[str, Any]) -> dict[str, Any]:
    """Format 1 had one protocol for all datasets, and no origin but the run's own."""
    sources = {method["name"]: method["source"] for method in old["methods"]}
    shared = {key: old[key] for key in ("evaluation_code", "versions", "hardware", "commit")}
    n_splits = old["protocol"]["n_splits"]
    origins: list[dict[str, Any]] = []
    cells = []
    for cell in old["cells"]:
        origin = {"code": sources[cell["method"]]} | ({} if cell["reused_from"] else shared)
        origins += [] if origin in origins else [origin]
        reused = list(range(n_splits)) if cell["reused_from"] else []
        cells.append(cell | {"reused_splits": reused, "origins": [origins.index(origin)] * n_splits})
    datasets = [dataset | {"protocol": old["protocol"]} for dataset in old["datasets"]]
    return old | {"datasets": datasets, "cells": cells, "origins": origins, "smilebench_commit": old["commit"]}
