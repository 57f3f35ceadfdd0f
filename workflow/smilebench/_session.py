"""A run as the Snakefile sees it: its manifest, its jobs' commands, its lock and its last lines."""

import fcntl
import os
import shlex
import sys
from collections import Counter
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn

from smilebench._errors import SetupError
from smilebench._files import read_json
from smilebench._paths import PROJECT
from smilebench.jobs._job import print_any_text, use_working_folder

# Jobs on a cluster read the Snakefile again. They must follow the plan that was made, not make another.
MANIFEST_VARIABLE = "SMILEBENCH_MANIFEST"

_TABLE_TARGETS = ("all", "tabulate", "write_report", "table1.md", "scores.csv", "report.html")


class Session:
    current: "Session | None" = None  # for the command line, which prints the table when Snakemake does not
    retry_hint = "--config retry_failed=true"

    def __init__(self, config: dict[str, Any], is_main_process: bool) -> None:
        use_working_folder()
        if is_main_process:
            self._plan(config)
        self._path = os.environ[MANIFEST_VARIABLE]
        self.manifest: dict[str, Any] = read_json(Path(self._path))
        self.output = Path(self.manifest["output_dir"])
        self.summarised = False
        Session.current = self

    @staticmethod
    def _plan(config: dict[str, Any]) -> None:
        from smilebench.planning._manifest import plan_run
        from smilebench.planning._stamps import refresh_stamps, store

        try:
            manifest = plan_run(config)
            os.environ[MANIFEST_VARIABLE] = str(store(manifest))
            refresh_stamps(manifest)
        except (SetupError, OSError) as error:
            stop(str(error))
        for note in manifest["reuse"]["notes"] if manifest["reuse"] else []:
            print(note, file=sys.stderr)

    def command(self, job: str, target: str, log: str) -> str:
        """Names no `python`, which is the wrong one in a conda rule or when the environment is not active."""
        script = PROJECT / "workflow" / "job.py"
        return shlex.join([sys.executable, str(script), self._path, job, target, log])

    def lock(self) -> None:
        """Unlike Snakemake's lock, this one ends with the process, so a killed run resumes without --unlock."""
        self._lock = (self.output / "manifests" / "lock").open("w")
        with suppress(OSError):  # a drive without locks
            try:
                fcntl.flock(self._lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                stop(f"Another run is writing to {self.output}.")

    def summarise(self, targets: Collection[Any]) -> None:
        """Print the tables, if they were asked for and are this plan's, and count the cells that lack results."""
        from smilebench.evaluation._run import Run
        from smilebench.planning._stamps import is_current

        self.summarised = True
        names = {Path(str(target)).name for target in targets}
        if names & {"theory", "theory.html"}:
            print(f"The experiments are in {self.output / 'theory' / 'theory.html'}", flush=True)
        if (names and names.isdisjoint(_TABLE_TARGETS)) or not is_current(self.manifest, "tables"):
            return
        has_controls = any(method["role"] == "control" for method in self.manifest["methods"].values())
        files = ["table1.md", "controls.md"] if has_controls else ["table1.md"]
        lines = ["", *((self.output / name).read_text(encoding="utf-8") for name in files)]
        lines.append(f"The results are in {self.output}")
        scores = Run.load(self.output).scores
        lacking = scores[scores["status"] != "ok"].drop_duplicates(["dataset", "method"])
        if len(lacking):
            counts = ", ".join(f"{count} {status}" for status, count in Counter(lacking["status"]).items())
            lines.append(f"{len(lacking)} of {len(self.manifest['cells'])} cells lack results: {counts}.")
        if (lacking["status"] != "skipped").any():
            lines.append(f"Tracebacks are in {self.output / 'cells'}. To retry them, add: {self.retry_hint}")
        print_any_text()
        print(*lines, sep="\n", flush=True)


def stop(message: str) -> NoReturn:
    print(f"smilebench: {message}", file=sys.stderr)
    raise SystemExit(1)
