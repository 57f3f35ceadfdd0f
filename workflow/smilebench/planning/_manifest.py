"""The manifest: everything that a run's jobs need to know, worked out once, before any of them starts."""

import re
from pathlib import Path
from typing import Any

from smilebench._errors import SetupError
from smilebench._files import digest, file_sha256
from smilebench._paths import PACKAGE, PROJECT
from smilebench.datasets._catalogue import built_in_datasets
from smilebench.evaluation._records import attempt_path, due_attempt
from smilebench.planning._code import code_of
from smilebench.planning._config import PROTOCOL_KEYS, departures, validated
from smilebench.planning._datasets import plan_dataset
from smilebench.planning._definitions import require_defined
from smilebench.planning._methods import plan_method
from smilebench.planning._reuse import plan_reuse

# All code between a dataset and a score. Supervising and storing change no number, and are left out.
_EVALUATION = ["smilebench.evaluation._solve"]
_RUN_CONTROL = ("mirror", "retry_failed", "stop_on_failure")  # these change no result


def plan_run(merged_config: dict[str, Any]) -> dict[str, Any]:
    config = validated(merged_config)
    output = _output_folder(config)
    require_defined(config["focus"], config)
    roles = dict.fromkeys(config["methods"], "method")
    roles |= {name: "control" for name in config["controls"] if name not in roles}
    selected, built_in = list(dict.fromkeys(config["datasets"])), built_in_datasets()
    datasets = {name: plan_dataset(name, config, built_in) for name in selected}
    methods: dict[str, Any] = {name: plan_method(name, config) | {"role": role} for name, role in roles.items()}
    evaluation = code_of(_EVALUATION)
    manifest: dict[str, Any] = {
        "config": {key: value for key, value in config.items() if key not in _RUN_CONTROL},
        "protocol": {key: config[key] for key in PROTOCOL_KEYS},
        "departures": departures(config),
        "selected_datasets": selected,
        "datasets": datasets,
        "methods": methods,
        "evaluation_code": evaluation.source,
        "versions": {name: version for method in methods.values() for name, version in method["versions"].items()},
        "reporting_code": _reporting_code(),
    }
    for dataset in datasets.values():
        dataset["file"] = str(output / "datasets" / f"{slug(dataset['name'])}-{dataset['fingerprint']}.npz")
    manifest["reuse"] = plan_reuse(config["reuse"], manifest) if config["reuse"] else None
    manifest["cells"] = _plan_cells(manifest, output, config["retry_failed"] or config["stop_on_failure"])
    manifest["stamps"] = {"tables": digest(manifest)}
    return manifest | {key: config[key] for key in _RUN_CONTROL} | {"output_dir": str(output)}


def slug(name: str) -> str:
    """A name as one harmless part of a path. Names that must be altered stay distinct."""
    safe = re.sub(r"[^A-Za-z0-9_]", "_", name)[:40]
    return name if safe == name else f"{safe}_{digest(name)[:6]}"


def _output_folder(config: dict[str, Any]) -> Path:
    output = Path(config["output_dir"]).expanduser()
    if re.search(r"[{}\n]|^\s|\s$", str(output)):
        raise SetupError(
            f"output_dir {str(output)!r} has a brace, a line break or an outer space, which Snakemake misreads."
        )
    if output.resolve().is_relative_to(Path("results/published").resolve()):
        raise SetupError("results/published is a snapshot that no rule writes; choose another output_dir.")
    if config["reuse"] and Path(config["reuse"]).resolve() == output.resolve():
        raise SetupError("reuse names the output_dir itself, whose finished cells are kept anyway; remove one of them.")
    return output


def _reporting_code() -> str:
    files = [path for path in (PACKAGE / "reporting").rglob("*") if path.is_file() and "__pycache__" not in path.parts]
    return digest(sorted(map(file_sha256, [*files, PROJECT / "data" / "table1_published.csv"])))


def _plan_cells(manifest: dict[str, Any], output: Path, retry: bool) -> list[dict[str, Any]]:
    reused = manifest["reuse"]["cells"] if manifest["reuse"] else []
    cells = []
    for dataset in manifest["selected_datasets"]:
        for name, method in manifest["methods"].items():
            cell: dict[str, Any] = {"dataset": dataset, "method": name, "output": None}
            if [dataset, name] not in reused:
                shared = [
                    manifest["datasets"][dataset]["fingerprint"],
                    manifest["protocol"],
                    manifest["evaluation_code"],
                ]
                fingerprint = digest([*shared, method["settings"], method["source"], method["versions"]])
                folder = Path("cells") / slug(dataset) / f"{slug(name)}-{fingerprint}"
                attempt = due_attempt(output / folder, retry)
                cell |= {
                    "folder": str(folder),
                    "attempt": attempt,
                    "output": str(attempt_path(output / folder, attempt)),
                }
            cells.append(cell)
    return cells
