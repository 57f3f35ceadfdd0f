"""Run one method on one dataset: a cell of the table, or the method's diagnostics for the theory page."""

import functools
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from smilebench._errors import SetupError
from smilebench.datasets._dataset import Dataset
from smilebench.datasets._splits import Task
from smilebench.evaluation._cell import Cell, run_cell
from smilebench.evaluation._program import solve_with_program
from smilebench.evaluation._records import write_record
from smilebench.evaluation._solve import Answer, solve
from smilebench.jobs._job import Job, require_unchanged
from smilebench.learners.kernels._compile import compile_imported
from smilebench.planning._methods import method_code
from smilebench.theory._method_diagnostics import diagnose


def run(job: Job) -> None:
    manifest, theory = job.manifest, job.manifest["theory"]
    planned = job.planned([*manifest["fits"], *theory["cells"]])
    method = (theory["methods"] | manifest["methods"])[planned["method"]]
    title = f"{planned['method']} on {planned['dataset']}"
    cell = Cell(
        title,
        job.target.parent,
        method["settings"],
        manifest["protocol"],
        planned["splits"],
        planned["attempt"],
        manifest["stop_on_failure"],
    )
    dataset = Dataset.load(Path(manifest["datasets"][planned["dataset"]]["file"]))
    try:
        solver = _solver(job, method)
        starting = time.monotonic() - job.started
        if planned in theory["cells"]:
            write_record(job.target, diagnose(cell, dataset, solver, job.log, theory["settings"]["diagnostics"]))
            return
        records = run_cell(cell, dataset, solver, job.log)
    except SetupError as error:
        raise SetupError(f"{title}: {error}") from error
    seconds = round(starting + sum(record["wall_seconds"] for record in records), 2)
    write_record(job.target, {"seconds": seconds, "splits": records})


def _solver(job: Job, method: dict[str, Any]) -> Callable[[Task], Answer]:
    settings = method["settings"]

    def require_planned_code() -> None:
        require_unchanged("The method's code", method_code(settings).source, method["source"])

    def run_program(task: Task) -> Answer:
        answer = solve_with_program(job.program, job.target.parent, task)
        require_planned_code()  # a program is read anew for each split
        return answer

    require_planned_code()
    if settings["estimator"]:
        compile_imported()
        return functools.partial(solve, settings)
    if not job.program:
        raise SetupError(f"The shell command in {settings['rule']} names no program after the wrapper.")
    return run_program
