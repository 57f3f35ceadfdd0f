"""Decide which cells an earlier run can supply."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from smilebench._errors import SetupError
from smilebench._files import file_sha256
from smilebench.evaluation._run import Run
from smilebench.planning._definitions import RESULT_SETTINGS


def plan_reuse(folder: str, manifest: dict[str, Any]) -> dict[str, Any]:
    """The `cells` to take, `notes` on what did not match or differs harmlessly, and hashes of the files."""
    earlier = Run.load(Path(folder))
    notes: list[str] = []
    try:
        cells = _matching_cells(earlier, manifest, notes)
        if cells:
            notes += _differences_in_code(earlier.provenance, manifest)
    except (KeyError, TypeError) as error:
        raise SetupError(f"{folder}/provenance.json is incomplete: {error!r}") from error
    return {
        "folder": folder,
        "cells": cells,
        "notes": [f"Reuse of {folder}: {note}" for note in notes],
        "sha256": reused_hashes(folder),
    }


def reused_hashes(folder: str) -> list[str]:
    return [file_sha256(Path(folder) / name) for name in ("scores.csv", "provenance.json")]


def _matching_cells(earlier: Run, manifest: dict[str, Any], notes: list[str]) -> list[list[str]]:
    protocol = manifest["protocol"]
    if mismatch := _mismatch(protocol, earlier.provenance["protocol"], protocol):
        notes.append(f"nothing is reused, because the protocol differs ({mismatch}).")
        return []
    datasets, methods = [], []
    for old in earlier.provenance["datasets"]:
        if old["name"] in manifest["selected_datasets"]:
            identity = manifest["datasets"][old["name"]]["identity"]
            if mismatch := _mismatch(identity, old["identity"], {*identity, *old["identity"]}):
                notes.append(f"{old['name']} is fitted anew, because its data differs ({mismatch}).")
            else:
                datasets.append(old["name"])
    for theirs in earlier.provenance["methods"]:
        if ours := manifest["methods"].get(theirs["name"]):
            if mismatch := _mismatch(ours["settings"], theirs["settings"], RESULT_SETTINGS):
                notes.append(f"{ours['name']} is fitted anew, because its settings differ ({mismatch}).")
            elif ours["source"] != theirs["source"]:
                notes.append(f"{ours['name']} is fitted anew, because its source code differs.")
            else:
                methods.append(ours["name"])
    cells = []
    for key, rows in earlier.scores.groupby(["dataset", "method"]):
        dataset, method = key
        if dataset in datasets and method in methods:
            if sorted(rows["split"]) == list(range(protocol["n_splits"])) and (rows["status"] == "ok").all():
                cells.append([dataset, method])
            else:
                notes.append(f"{method} on {dataset} is fitted anew, because it lacks one result per split there.")
    return cells


def _mismatch(ours: Mapping[str, Any], theirs: Mapping[str, Any], keys: Iterable[str]) -> str:
    return "; ".join(
        f"{key} is {ours.get(key)} here and {theirs.get(key)} there"
        for key in sorted(keys)
        if ours.get(key) != theirs.get(key)
    )


def _differences_in_code(theirs: Mapping[str, Any], manifest: dict[str, Any]) -> list[str]:
    notes = []
    if theirs["evaluation_code"] != manifest["evaluation_code"]:
        notes.append("its cells were made by another version of the shared evaluation code.")
    ours = manifest["versions"]
    if mismatch := _mismatch(ours, theirs["versions"], ours.keys() & theirs["versions"].keys()):
        notes.append(f"its cells were fitted with other libraries ({mismatch}).")
    return notes
