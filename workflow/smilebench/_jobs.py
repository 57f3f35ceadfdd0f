"""What each rule runs: `job.py MANIFEST JOB TARGET LOG [PROGRAM ...]`.

Each job imports what it needs when it starts. Starting is a large part of a short job's time.
"""

import functools
import os
import sys
import time
import traceback
from pathlib import Path
from typing import Any

from smilebench._errors import SetupError
from smilebench._files import file_sha256, read_json
from smilebench._paths import RAW_DATA

_STARTED = time.monotonic()


def main(arguments: list[str]) -> int:
    manifest_path, job, target, log_name, *program = arguments
    manifest, log = read_json(Path(manifest_path)), Path(log_name)
    use_working_folder()
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        if job == "fit":
            _fit(manifest, target, log, program)
        else:
            {"prepare": _prepare, "tabulate": _tabulate, "report": _report}[job](manifest, target)
    except (SetupError, OSError) as error:
        message = f"smilebench: {error}"
    except Exception:
        message = traceback.format_exc()
    else:
        log.touch()
        return 0
    print(f"\n{message}\n", file=sys.stderr)
    with log.open("a", encoding="utf-8", errors="backslashreplace") as file:
        print(message, file=file)
    return 1


def use_working_folder() -> None:
    """Make the user's modules importable. Last, so that a stray file cannot shadow a library."""
    if os.getcwd() not in sys.path:
        sys.path.append(os.getcwd())


def _prepare(manifest: dict[str, Any], target: str) -> None:
    planned = next(dataset for dataset in manifest["datasets"].values() if dataset["file"] == target)
    name, source = planned["name"], dict(planned["source"])
    if planned["kind"] == "download":
        from smilebench.datasets._download import fetch
        from smilebench.datasets._published import read_published

        path = fetch(name, source, RAW_DATA, manifest["mirror"] or os.environ.get("SMILEBENCH_MIRROR"))
        dataset = read_published(path, source["layout"], source["expect"])
    elif planned["kind"] == "generated":
        from smilebench.datasets._generated import generate

        dataset = generate(source["generator"])
    else:
        from smilebench.datasets._user import read_user_file

        path = Path(source.pop("path")).expanduser()
        dataset = read_user_file(path, **source)
        _require_unchanged(str(path), file_sha256(path), planned["identity"]["sha256"])
        lines = [*dataset.notes, *(f"Warning: {warning}" for warning in dataset.warnings)]
        print(f"Dataset {name}:", *lines, sep="\n  ", flush=True)
    dataset.save(Path(target))


def _fit(manifest: dict[str, Any], target: str, log: Path, program: list[str]) -> None:
    from smilebench.datasets._dataset import Dataset
    from smilebench.evaluation._cell import Cell, run_cell
    from smilebench.evaluation._program import solve_with_program
    from smilebench.evaluation._records import write_record
    from smilebench.evaluation._solve import solve
    from smilebench.learners._compile import compile_imported
    from smilebench.planning._methods import method_code

    planned = next(cell for cell in manifest["cells"] if cell["output"] == target)
    method, folder = manifest["methods"][planned["method"]], Path(target).parent
    settings, title = method["settings"], f"{planned['method']} on {planned['dataset']}"
    cell = Cell(title, folder, settings, manifest["protocol"], planned["attempt"], manifest["stop_on_failure"])

    def require_planned_code() -> None:
        _require_unchanged("The method's code", method_code(settings).source, method["source"])

    def run_program(task: Any) -> Any:
        answer = solve_with_program(program, folder, task)
        require_planned_code()  # a program is read anew for each split
        return answer

    try:
        require_planned_code()
        if not settings["rule"]:
            compile_imported()
        elif not program:
            raise SetupError(f"The shell command in {settings['rule']} names no program after the wrapper.")
        dataset = Dataset.load(Path(manifest["datasets"][planned["dataset"]]["file"]))
        starting = time.monotonic() - _STARTED
        records = run_cell(cell, dataset, run_program if settings["rule"] else functools.partial(solve, settings), log)
    except SetupError as error:
        raise SetupError(f"{title}: {error}") from error
    seconds = round(starting + sum(record["wall_seconds"] for record in records), 2)
    write_record(Path(target), {"seconds": seconds, "splits": records})


def _tabulate(manifest: dict[str, Any], target: str) -> None:
    from smilebench.evaluation._collect import collect
    from smilebench.planning._reuse import reused_hashes
    from smilebench.reporting._tables import write_tables

    run = collect(manifest)
    if reuse := manifest["reuse"]:
        _require_unchanged(reuse["folder"], reused_hashes(reuse["folder"]), reuse["sha256"])
    write_tables(run, Path(target).parent)
    run.save(Path(target).parent)


def _report(manifest: dict[str, Any], target: str) -> None:
    from smilebench.evaluation._run import Run
    from smilebench.reporting._report import write_report

    write_report(Run.load(Path(target).parent), Path(target).parent)


def _require_unchanged(what: str, found: Any, planned: Any) -> None:
    """A result must never be stored under the fingerprint of something else."""
    if found != planned:
        raise SetupError(f"{what} changed after this run began. Run it again.")
