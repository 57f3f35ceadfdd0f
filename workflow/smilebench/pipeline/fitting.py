"""Fit the splits of a batch, and record each as it ends."""

import importlib
import os
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from smilebench._errors import Damaged, SetupError, about
from smilebench._files import PACKAGE, write_text
from smilebench.config.settings import Settings
from smilebench.datasets.dataset import Dataset
from smilebench.datasets.splits import Splits, Task
from smilebench.evaluation.answer import Answer, answer_task
from smilebench.evaluation.estimators import build
from smilebench.evaluation.failures import Failure
from smilebench.evaluation.fit import Runner, fit_split
from smilebench.evaluation.worker import CAN_FORK, InProcess, Worker
from smilebench.pipeline.cells import Cell
from smilebench.pipeline.plan import Plan
from smilebench.pipeline.progress import report_event
from smilebench.store.code import Code
from smilebench.store.fingerprint.code_text import input_hash
from smilebench.store.fingerprint.imports import Watch
from smilebench.store.provenance import hardware
from smilebench.store.records import Origin, fit_path, read_fit, write_record

Solver = Callable[[Task], Answer | Failure]


def fit_cell(plan: Plan, cell: Cell, runner: Runner) -> None:
    """Fit a cell's due splits, and write the record of each."""
    settings, code = plan.methods[cell.method].settings, plan.code[cell.method]
    folder, protocol = plan.output / cell.folder, plan.sources[cell.dataset].protocol
    origin = Origin(code.version, plan.pipeline.version, code.libraries, hardware(), plan.started_by["commit"])
    dataset, splits = Dataset.load(plan.data_file(cell.dataset)), Splits.load(plan.splits_file(cell.dataset))
    with about(f"{cell.method} on {cell.dataset}"):
        for number in (number for number in cell.due if not _is_done(fit_path(folder, number), plan)):
            report_event(plan, cell.folder, "started")
            result, traceback = fit_split(dataset, protocol, splits.each[number], settings, runner)
            _require_unchanged(plan, cell)
            details = folder / f"split-{number}.traceback.txt"
            write_text(details, traceback) if traceback else details.unlink(missing_ok=True)
            write_record(fit_path(folder, number), replace(result, origin=origin, plan=plan.id))
            if traceback and plan.config.stop_on_failure:
                raise SetupError(
                    f"Split {number} failed, and stop_on_failure is set. {result.reason}\nThe traceback is in {details}"
                )
            report_event(plan, cell.folder, result.status)


def diagnose_cell(plan: Plan, cell: Cell, runner: Runner) -> None:
    """The theory's diagnostics of a method, in place of its splits."""
    from smilebench.theory.experiments.method_diagnostics import diagnose

    settings, file = plan.methods[cell.method].settings, f"{cell.folder}/diagnostics.json"
    dataset, protocol = Dataset.load(plan.data_file(cell.dataset)), plan.sources[cell.dataset].protocol
    tables = diagnose(dataset, protocol, settings, runner, plan.config)
    _require_unchanged(plan, cell)
    write_record(plan.output / file, tables)
    report_event(plan, file, "ok")


def runner_for(plan: Plan, cell: Cell, log: Path, program: Sequence[str], in_this_process: bool) -> Runner:
    """What calls the cell's method: a supervised worker, or this process."""
    settings = plan.methods[cell.method].settings
    if settings.rule and not program:
        raise SetupError(f"The shell command in {settings.rule} names no program after the wrapper.")
    if settings.rule:
        from smilebench.evaluation.program import Program

        return Worker(
            lambda: partial(answer_task, settings, program=Program(list(program), plan.output / cell.folder)), log
        )
    if in_this_process or not (CAN_FORK or settings.time_limit or settings.is_users):
        return InProcess(partial(_solver, settings))
    if settings.is_imported:
        return Worker(partial(_watched_solver, settings, plan.code[cell.method]), log)
    with suppress(SetupError):  # once for all of this job's workers, which report any fault
        _solver(settings)
    return Worker(partial(_solver, settings), log)


def _require_unchanged(plan: Plan, cell: Cell) -> None:
    """A result must never be stored under the key of something else."""
    if not (plan.code[cell.method].is_unchanged() and plan.pipeline.is_unchanged()):
        raise SetupError("The method's code changed after this run began. Run it again.")


def _is_done(path: Path, plan: Plan) -> bool:
    """By an earlier attempt of this job, as on a cluster that pre-empts."""
    try:
        stored = read_fit(path)
    except (FileNotFoundError, Damaged):
        return False
    return stored.plan == plan.id and not (stored.status != "ok" and plan.config.stop_on_failure)


def _solver(settings: Settings) -> Solver:
    """Imports and compiles, so that neither is timed."""
    build(settings, 0)
    if settings.neighbors:
        importlib.import_module("smilebench.learners._shared.neighbors")
    if kernels := sys.modules.get("smilebench.learners.kernels.compile"):
        kernels.compile_imported()
    return partial(answer_task, settings)


def _watched_solver(settings: Settings, code: Code) -> Solver:
    """Planning saw what importing the method loads. This notes what only fitting loads, and the files that it reads."""
    watch = Watch()
    solver = _solver(settings)

    def loaded_late() -> dict[str, str]:
        paths = (watch.files([str(settings.estimator)]) | watch.inputs()) - set(map(Path, code.files))
        users = (path for path in paths if not path.is_relative_to(PACKAGE))
        return {_relative_if_near(path): input_hash(path) for path in users}

    def solve_and_note(task: Task) -> Answer | Failure:
        try:
            return replace(solver(task), loaded=loaded_late())
        except Exception as error:
            vars(error)["loaded"] = loaded_late()
            raise

    return solve_and_note


def _relative_if_near(path: Path) -> str:
    """So that a project can be moved."""
    return os.path.relpath(path) if path.is_relative_to(Path.cwd()) else str(path)
