"""The manifest: everything that a run's jobs need to know, worked out once, before any of them starts."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from smilebench._errors import SetupError
from smilebench._files import digest, file_sha256
from smilebench._paths import PACKAGE, PROJECT
from smilebench.datasets._catalogue import built_in_datasets
from smilebench.evaluation._records import due_attempt, job_path
from smilebench.planning._code import code_of
from smilebench.planning._config import PROTOCOL_KEYS, departures, validated
from smilebench.planning._datasets import plan_dataset
from smilebench.planning._definitions import require_defined
from smilebench.planning._methods import plan_method
from smilebench.planning._names import slug
from smilebench.planning._reuse import plan_reuse
from smilebench.planning._theory import plan_theory, theory_datasets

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
    methods: dict[str, Any] = {name: plan_method(name, config) | {"role": role} for name, role in roles.items()}
    manifest: dict[str, Any] = {
        "config": {key: value for key, value in config.items() if key not in (*_RUN_CONTROL, "theory")},
        "protocol": {key: config[key] for key in PROTOCOL_KEYS},
        "departures": departures(config),
        "selected_datasets": selected,
        "datasets": {name: plan_dataset(name, config, built_in, output) for name in selected},
        "methods": methods,
        "evaluation_code": code_of(_EVALUATION).source,
        "versions": {name: version for method in methods.values() for name, version in method["versions"].items()},
    }
    manifest["reuse"] = plan_reuse(config["reuse"], manifest) if config["reuse"] else None
    manifest["cells"] = list(_plan_cells(manifest))
    manifest["fits"] = list(_plan_fits(manifest, output, config["retry_failed"] or config["stop_on_failure"]))
    reporting = _files_hash(PACKAGE / "reporting", PROJECT / "data" / "table1_published.csv")
    tables_stamp = digest([manifest, reporting])

    for name in theory_datasets(config):
        manifest["datasets"][name] = manifest["datasets"].get(name) or plan_dataset(name, config, built_in, output)
    manifest["theory"] = plan_theory(config, manifest, output)
    shown = [manifest["theory"], manifest["datasets"], manifest["departures"]]
    manifest["stamps"] = {"tables": tables_stamp, "theory": digest([shown, reporting, _files_hash(PACKAGE / "theory")])}
    return manifest | {key: config[key] for key in _RUN_CONTROL} | {"output_dir": str(output)}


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


def _files_hash(folder: Path, *more: Path) -> str:
    files = [path for path in folder.rglob("*") if path.suffix in (".py", ".html", ".css")]
    return digest(sorted(map(file_sha256, [*files, *more])))


def _plan_cells(manifest: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """A reused cell has no folder."""
    reused = manifest["reuse"]["cells"] if manifest["reuse"] else []
    for dataset in manifest["selected_datasets"]:
        shared = [manifest["datasets"][dataset]["fingerprint"], manifest["protocol"], manifest["evaluation_code"]]
        for name, method in manifest["methods"].items():
            fingerprint = digest([*shared, method["settings"], method["source"], method["versions"]])
            folder = f"cells/{slug(dataset)}/{slug(name)}-{fingerprint}"
            yield {"dataset": dataset, "method": name, "folder": None if [dataset, name] in reused else folder}


def _plan_fits(manifest: dict[str, Any], output: Path, retry: bool) -> Iterator[dict[str, Any]]:
    """The jobs: one per cell, unless its method is slow enough to ask for more."""
    every = list(range(manifest["protocol"]["n_splits"]))
    for cell in (cell for cell in manifest["cells"] if cell["folder"]):
        folder, size = output / cell["folder"], manifest["methods"][cell["method"]]["splits_per_job"] or len(every)
        for splits in (every[first : first + size] for first in every[::size]):
            attempt = due_attempt(folder, splits, retry)
            yield cell | {"splits": splits, "attempt": attempt, "output": str(job_path(folder, splits, attempt))}
