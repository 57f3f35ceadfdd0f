"""Gather the manifest's cells, fitted and reused, into a Run."""

import json
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, cast

from smilebench._environment import environment
from smilebench.datasets._dataset import Dataset
from smilebench.evaluation._records import FORMAT_VERSION, read_record
from smilebench.evaluation._run import DatasetInfo, MethodInfo, Provenance, Run, score_table


def collect(manifest: dict[str, Any]) -> Run:
    reuse = manifest["reuse"]
    earlier = Run.load(Path(reuse["folder"])) if reuse else None
    rows, cells = [], []
    for cell in manifest["cells"]:
        if earlier and not cell["folder"]:
            scores = earlier.scores
            taken = scores[(scores["dataset"] == cell["dataset"]) & (scores["method"] == cell["method"])]
            rows += taken.sort_values("split").to_dict("records")
            cells.append(cell | {"reused_from": reuse["folder"], "job_seconds": None})
            continue
        jobs = [read_record(Path(fit["output"])) for fit in manifest["fits"] if fit["folder"] == cell["folder"]]
        for record in (record for job in jobs for record in job["splits"]):
            rows.append(cell | record | {"params": json.dumps(record.get("params", {}))})
        cells.append(cell | {"reused_from": None, "job_seconds": max(job["seconds"] for job in jobs)})
    provenance = {
        "format_version": FORMAT_VERSION,
        "manifest": manifest["stamps"]["tables"],
        "created": datetime.now(UTC).isoformat(timespec="seconds"),
        "focus": manifest["config"]["focus"],
        "notes": reuse["notes"] if reuse else [],
        **{key: manifest[key] for key in ("config", "protocol", "departures", "evaluation_code")},
        **environment(manifest["versions"]),
        "datasets": [_dataset_info(manifest, name, earlier) for name in manifest["selected_datasets"]],
        "methods": [
            {key: method[key] for key in MethodInfo.__annotations__} for method in manifest["methods"].values()
        ],
        "cells": cells,
    }
    return Run(score_table(rows), cast(Provenance, provenance))


def _dataset_info(manifest: dict[str, Any], name: str, earlier: Run | None) -> dict[str, Any]:
    dataset = manifest["datasets"][name]
    if earlier and all(fit["dataset"] != name for fit in manifest["fits"]):
        summary = next(info["summary"] for info in earlier.provenance["datasets"] if info["name"] == name)
    else:
        summary = Dataset.load(Path(dataset["file"])).summary()
    return {key: dataset.get(key) for key in DatasetInfo.__annotations__} | {"summary": summary}
