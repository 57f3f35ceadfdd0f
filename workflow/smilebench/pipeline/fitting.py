"""Fit the splits of a batch, and record each as it ends."""

import importlib
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from smilebench._errors import SetupError
from smilebench._files import write_text
from smilebench._paths import PACKAGE
from smilebench.config.methods import Settings
from smilebench.config.values import holds_live_values
from smilebench.datasets.dataset import Dataset
from smilebench.datasets.split_file import Splits
from smilebench.datasets.splits import Task
from smilebench.evaluation.estimators import build
from smilebench.evaluation.fit import Runner, fit
from smilebench.evaluation.in_process import InProcess
from smilebench.evaluation.solve import Answer, solve
from smilebench.evaluation.worker import Worker
from smilebench.pipeline.cells import Cell
from smilebench.pipeline.plan import Plan
from smilebench.store.environment import hardware
from smilebench.store.fingerprint.code import Code
from smilebench.store.fingerprint.code_text import code_hash
from smilebench.store.fingerprint.loaded import Watch
from smilebench.store.records import Damaged, Fit, Origin, fit_path, read_record, write_record

Solver = Callable[[Task], Answer]


def fit_cell(
    plan: Plan, cell: Cell, numbers: list[int], dataset: Dataset, splits: Splits, runner: Runner
) -> Iterator[Fit]:
    settings, code = plan.methods[cell.method].settings, plan.code[cell.method]
    folder, protocol = plan.output / cell.folder, plan.sources[cell.dataset].protocol
    origin = Origin(code.source, plan.evaluation_code, code.versions, hardware(), plan.commit)
    try:
        for number in numbers:
            if _is_done(fit_path(folder, number), plan):
                continue
            result, traceback = fit(dataset, protocol, splits.each[number], settings, runner)
            require_unchanged(code)
            details = folder / f"split-{number}.traceback.txt"
            write_text(details, traceback) if traceback else details.unlink(missing_ok=True)
            write_record(fit_path(folder, number), replace(result, origin=origin, plan=plan.id))
            if traceback and plan.config.stop_on_failure:
                raise SetupError(
                    f"Split {number} failed, and stop_on_failure is set. {result.reason}\nThe traceback is in {details}"
                )
            yield result
    except SetupError as error:
        raise SetupError(f"{cell.method} on {cell.dataset}: {error}") from error


def require_unchanged(code: Code) -> None:
    """A result must never be stored under the key of something else."""
    if not code.is_unchanged():
        raise SetupError("The method's code changed after this run began. Run it again.")


def worker_for(settings: Settings, code: Code, log: Path, folder: Path, program: Sequence[str] = ()) -> Worker:
    if settings.rule and not program:
        raise SetupError(f"The shell command in {settings.rule} names no program after the wrapper.")
    if settings.rule:
        from smilebench.evaluation.program import solve_with_program

        return Worker(lambda: partial(solve_with_program, list(program), folder), log)
    if settings.is_users:
        return Worker(partial(_watched_solver, settings, code), log)
    with suppress(SetupError):  # once for all of this job's workers, which report any fault
        _solver(settings)
    return Worker(partial(_solver, settings), log)


def runner_in_python(settings: Settings, code: Code, log: Path, folder: Path) -> Runner:
    """A worker only where it is needed: to keep a time limit, or two methods' modules apart."""
    is_live = holds_live_values([settings.estimator, settings.params, settings.grid])
    is_imported = is_live or not settings.is_users or str(settings.estimator).rpartition(".")[0] in sys.modules
    if is_imported and not settings.time_limit:
        return InProcess(partial(_solver, settings))
    return worker_for(settings, code, log, folder)


def _is_done(path: Path, plan: Plan) -> bool:
    """By an earlier attempt of this job, as on a cluster that pre-empts."""
    try:
        stored = read_record(Fit, path)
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
    return partial(solve, settings)


def _watched_solver(settings: Settings, code: Code) -> Solver:
    """Planning saw what importing the method loads. This notes what only fitting does."""
    watch = Watch()
    solver = _solver(settings)

    def loaded_late() -> dict[str, str]:
        paths = watch.files([str(settings.estimator)]) - set(map(Path, code.files))
        users = (path for path in paths if not path.is_relative_to(PACKAGE))
        return {
            os.path.relpath(path) if path.is_relative_to(Path.cwd()) else str(path): code_hash(path) for path in users
        }

    def solve_and_note(task: Task) -> Answer:
        try:
            return replace(solver(task), loaded=loaded_late())
        except Exception as error:
            vars(error)["loaded"] = loaded_late()
            raise

    return solve_and_note
