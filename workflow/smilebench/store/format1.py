"""Runs of format 1: their provenance in today's form, and the hash by which they know a method's code."""

import hashlib
from typing import Any

from smilebench._files import digest
from smilebench.store.fingerprint.code_text import read_code
from smilebench.store.fingerprint.imports import Imports

# Format 1 hashed these modules, as release 1 had them, together with a rule's own files.
_AROUND_A_RULE = {
    "_errors": "868389c098ea3b6645262de2e29e0e3148e2e4108e33b02eb91bde5a395b2743",
    "_files": "84f8fe44b318d3ebb798609eaa977bcf6b3d100141c3f9e4a85cfbad36bf527d",
    "datasets._dataset": "88180b3236cdcd031e5a8dd56810d6d3bae6765bba110d495429c5872a1754b3",
    "datasets._preprocess": "34192926c9981b666393f30aaaa2b8cc31efb85788453b90e1c3ac434972f476",
    "datasets._splits": "63c6daaead8d9a8f1352d456357dce7884e983338a70c2ce9c4f4fdb72b7dcd2",
    "evaluation._estimators": "422dbcae6c9ef42dbb323b83319318aaba47133d9590528d645094dc740bac2d",
    "evaluation._model": "430a122a118df5e6a44de8dd89a6c58e65d14559c7982a4833ed210ff1e76264",
    "evaluation._program": "d23b608abcdae5cc70f74a10d1218a725eb7892b31b0864885909be1dc15f052",
    "evaluation._scoring": "10faf4bfa00ae07c3fac6d422945ecbcaba824d2aa13f809f84883fc68c7b0ba",
    "evaluation._solve": "0d1971298459acd9f1bda61f30f835e6999e6dbb2cf856ca617fa2aaa9e63537",
    "evaluation._tuning": "248e9b37fe0f7fa8ed4886bb4898fb34f2d8a9de86af4e4be6666530e24d8863",
    "learners._compile": "0164594788467c6f7eebea74692275609c7e11a23102fee2836c63bc4a99525f",
    "learners._neighbors": "3fe0745544114045a1e32d8b101e7c32ee6c38af44cfbac1982693ef588a594e",
    "learners._simd": "42a21a4866d6d3a1bd54e1c4b7417a6b2677e86d84a1a32228c4754c305bd836",
    "learners._tiles": "d6324ddde9475632b89c488f472505a29c5beddea8176e25d8bb22afa0426cf6",
}


def format1_source(imports: Imports, is_rule: bool) -> str:
    hashes = {name: hashlib.sha256(read_code(path)).hexdigest() for name, path in imports.files.items()}
    around = {f"smilebench.{name}": value for name, value in _AROUND_A_RULE.items()} if is_rule else {}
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
