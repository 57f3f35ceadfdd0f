"""A run as the Snakefile sees it: its plan, its lock, its progress and its last lines."""

import atexit
import csv
import fcntl
import os
import shlex
import shutil
import signal
import sys
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar, NoReturn, TextIO

import psutil

from smilebench._csv_text import guard
from smilebench._errors import SetupError, print_any_text, say, say_error
from smilebench._paths import DEFAULTS, JOB_SCRIPT
from smilebench.config.layers import read_layer, replaced_by_presets
from smilebench.config.model import make_config
from smilebench.pipeline.plan import Plan, make_plan
from smilebench.pipeline.progress import Progress
from smilebench.pipeline.repair import clear_damage, refuse_edited_downloads
from smilebench.pipeline.seals import is_sealed
from smilebench.pipeline.snakemake.invocation import (
    Invocation,
    is_sweep,
    is_table,
    is_theory,
    program_words,
    targets_in,
    with_setting,
)
from smilebench.pipeline.snakemake.job import RUN_VARIABLE
from smilebench.store.records import read_record, write_record

# Jobs on a cluster read the Snakefile again. They must follow the plan that was made, not make another.
PLAN_VARIABLE = "SMILEBENCH_PLAN"


@dataclass(frozen=True)
class Launch:
    """How the run was started."""

    command: str
    arguments: Sequence[str] | None  # Snakemake's; None under its Python API, which could ask for any target
    retry: str  # the command that retries its failures
    terminal: TextIO | None = None  # where Snakemake's own talk is kept from it
    ends_with_table: bool = False  # the `smilebench` command prints that itself

    @classmethod
    def by_snakemake(cls, invocation: Invocation) -> "Launch":
        retry = with_setting([*program_words(), *sys.argv[1:]], "retry_failed=true", invocation.entries)
        is_command = "snakemake" in Path(sys.argv[0]).parts[-2:]
        return cls(shlex.join(["snakemake", *sys.argv[1:]]), sys.argv[1:] if is_command else None, retry)


class Session:
    launch: ClassVar[Launch | None] = None  # set by the `smilebench` command
    current: ClassVar["Session | None"] = None  # and read by it

    def __init__(self, invocation: Invocation) -> None:
        self._launch = Session.launch or Launch.by_snakemake(invocation)
        self._progress: Progress | None = None
        self._interrupted = False
        self._lock_file: TextIO | None = None
        self._with_table = True
        if invocation.is_main_process:
            try:
                self.plan = self._make_plan(invocation)
            except (SetupError, OSError) as error:
                stop(str(error))
        else:
            self.plan = read_record(Plan, Path(os.environ[PLAN_VARIABLE]))
        # As the caller finds it: Snakemake leaves a --directory before the run's last lines are printed.
        self.output = self.plan.output.absolute() if invocation.is_elsewhere else self.plan.output
        Session.current = self

    def _make_plan(self, invocation: Invocation) -> Plan:
        config = make_config([*map(read_layer, invocation.config_files), *invocation.overrides])
        if self._launch.arguments is None:
            targets = {"all", "theory", "sweep"} if config.sweep else {"all", "theory"}
        else:
            targets = targets_in(self._launch.arguments)
        self._with_table = any(is_table(target, config.output) for target in targets)
        with_theory = any(is_theory(target, config.output) for target in targets)
        with_sweep = any(is_sweep(target, config.output) for target in targets)
        plan = make_plan(config, invocation.cores, self._launch.command, with_theory, with_sweep=with_sweep)
        for line in (*replaced_by_presets([DEFAULTS, *invocation.config_files]), *plan.notes()):
            say(line)
        refuse_edited_downloads(plan)
        clear_damage(plan)
        write_record(plan.folder / "plan.json", plan)
        atexit.register(shutil.rmtree, plan.folder.resolve(), ignore_errors=True)
        os.environ[PLAN_VARIABLE] = str(plan.folder / "plan.json")
        return plan

    def command(self) -> str:
        """Names no `python`, which is the wrong one in a conda rule or when the environment is not active."""
        return shlex.join([sys.executable, str(JOB_SCRIPT), f"--plan={self.plan.folder / 'plan.json'}"])

    def unless_sealed(self, name: str) -> list[Path]:
        """An input that is newer than any output, and so has them made again, unless they are this plan's."""
        plan, theory = self.plan, self.plan.theory
        if name == "sweep":
            stands = plan.sweep is not None and is_sealed(plan.output, name, plan.sweep.stamp)
        elif name != "theory":
            # Snakemake would not make a missing input again for outputs that are there.
            files = [file for source in plan.needed_sources() for file in (source.file, source.splits_file)]
            stands = all((plan.output / file).exists() for file in files) and is_sealed(plan.output, name, plan.stamp)
        elif theory and not any(part.is_due for part in (*theory.experiments, *theory.diagnostics)):
            stands = is_sealed(plan.output, name, theory.stamp)
        else:
            stands = False
        return [] if stands else [plan.folder / "plan.json"]

    def start(self, jobs_run_here: bool) -> None:
        self._lock()
        for left_behind in set(self.plan.folder.parent.glob("*/")) - {self.plan.folder}:
            shutil.rmtree(left_behind, ignore_errors=True)
        if jobs_run_here:
            os.environ[RUN_VARIABLE] = str(os.getpid())
            for number in (signal.SIGINT, signal.SIGTERM):
                signal.signal(number, self._interrupt)
        terminal = self._launch.terminal
        self._progress = Progress(
            self.plan, self._with_table, terminal or sys.stderr, bool(terminal and terminal.isatty())
        )

    def end(self, succeeded: bool) -> None:
        self.close()
        if self._interrupted:
            say_error("Interrupted. The same command resumes the run.")
        if succeeded and not self._launch.ends_with_table:
            self.summarise()

    def close(self) -> None:
        """Also needed where Snakemake itself fails, and so calls no `end`."""
        if self._progress:
            self._progress.end()
        if self._lock_file:
            self._lock_file.close()

    def _lock(self) -> None:
        """Unlike Snakemake's lock, this one ends with the process, so a killed run resumes without --unlock."""
        self._lock_file = (self.plan.folder.parent / "lock").open("w")
        with suppress(OSError):  # a drive without locks
            try:
                fcntl.flock(self._lock_file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                stop(f"Another run is writing to {self.plan.output}.")

    def _interrupt(self, *_: object) -> NoReturn:
        """Snakemake waits for its jobs, which hear of a signal only if it was sent to their whole group."""
        self._interrupted = True
        for process in psutil.Process().children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                process.kill()  # a method may have taken over the gentler signals
        raise KeyboardInterrupt

    def summarise(self) -> None:
        """Print the tables, if they were asked for and are this plan's, and count the cells that lack results."""
        plan, output = self.plan, self.output
        lines = []
        if self._with_table and is_sealed(output, "tables", plan.stamp):
            has_controls = any(plan.methods[cell.method].role == "control" for cell in plan.cells)
            files = ["table1.md", "controls.md"] if has_controls else ["table1.md"]
            lines += ["", *((output / name).read_text(encoding="utf-8") for name in files)]
            lines += [*self._lacking(output / "scores.csv", "cells"), f"The results are in {output}"]
            lines += [f"The page is {output / 'report.html'}"] if is_sealed(output, "report", plan.stamp) else []
        if plan.sweep and plan.config.sweep and is_sealed(output, "sweep", plan.sweep.stamp):
            lines += self._lacking(output / "sweep" / "sweep.csv", "points", guard(plan.config.sweep.key))
            lines.append(f"The sweep is in {output / 'sweep'}: sweep.csv, sweep.pdf and sweep.png")
        if plan.theory and is_sealed(output, "theory", plan.theory.stamp):
            lines.append(f"The experiments are in {output / 'theory' / 'theory.html'}")
        print_any_text()
        print(*lines, sep="\n", end="\n" * bool(lines), flush=True)

    def _lacking(self, scores: Path, noun: str, swept: str = "") -> list[str]:
        with scores.open(encoding="utf-8", newline="") as file:
            rows = [((row["dataset"], row["method"], row.get(swept)), row["status"]) for row in csv.DictReader(file)]
        cells = {cell: status for cell, status in rows if status != "ok"}
        counts = ", ".join(f"{count} {status}" for status, count in Counter(cells.values()).items())
        lines = [f"{len(cells)} of {len(dict(rows))} {noun} lack results: {counts}."] if cells else []
        if set(cells.values()) - {"skipped"}:
            lines.append(f"Tracebacks are in {self.output / 'cells'}. To retry them, run: {self._launch.retry}")
        return lines


def stop(message: str) -> NoReturn:
    say_error(message)
    raise SystemExit(1)
