"""A run as the rules see it. This patches private parts of Snakemake, so pyproject.toml bounds its version."""

import atexit
import os
import shlex
import signal
import sys
import threading
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NoReturn

import psutil
import snakemake.cli
import snakemake.io
from snakemake.exceptions import WorkflowError

from smilebench._errors import SetupError, say, say_error
from smilebench._files import DEFAULTS, JOB_SCRIPT, RAW_DATA
from smilebench.config.layers import Layer, parse_override, read_layer, replaced_by_presets
from smilebench.config.model import make_config
from smilebench.pipeline import job, processes, session
from smilebench.pipeline.plan import Plan
from smilebench.pipeline.snakemake.launch import PLAN_KEY, only_asks, plan_for, started
from smilebench.pipeline.snakemake.scheduler import spare_idle_rounds
from smilebench.pipeline.snakemake.shell import make_commands_safe
from smilebench.store.folder import Folder, is_editable
from smilebench.store.records import read_record

_ONE_STAGE_AT_A_TIME = threading.Lock()  # warning filters and Matplotlib's settings belong to the whole process


@dataclass(frozen=True)
class Jobs:
    """A plan, and the ways in which a rule runs one of its stages."""

    plan: Plan
    plan_file: Path

    @classmethod
    def of(cls, workflow: Any, config: Mapping[str, Any]) -> "Jobs":
        """The `smilebench` command brings a plan. A job that reads the Snakefile again must not make another."""
        n_earlier = sum(name.startswith("SMILEBENCH_PLAN") for name in workflow.envvars)  # other modules' plans
        variable = f"SMILEBENCH_PLAN{n_earlier or ''}"
        try:
            if workflow.is_main_process:
                os.environ[variable] = config.get(PLAN_KEY) or str(_start(workflow, config))
            workflow.register_envvars(variable)
            plan_file = Path(os.environ[variable])
            plan = read_record(Plan, plan_file)
            if workflow.is_main_process:
                _guard_commands(workflow, variable)
                _guard_edits(workflow, Folder(plan.output))
                spare_idle_rounds()
            return cls(plan, plan_file)
        except (SetupError, OSError) as error:
            stop(str(error))

    def command(self, stage: str, name: str, log: Any) -> str:
        """Names no `python`, which is the wrong one in a conda rule or when the environment is not active."""
        return shlex.join(map(str, [sys.executable, JOB_SCRIPT, self.plan_file, stage, name, log]))

    def run(self, stage: str, log: Any, dataset: str = "") -> None:
        """In Snakemake's own process, which saves starting another; but not what may take long and need stopping."""
        if dataset and not self._is_quick(dataset):
            snakemake.shell(self.command(stage, dataset, log).replace("{", "{{").replace("}", "}}"))
            return
        with _ONE_STAGE_AT_A_TIME:
            if not job.run_stage(self.plan, stage, dataset, Path(str(log))):
                raise WorkflowError(f"The cause is in {log}.")

    def unless_stamped(self, name: str) -> list[Path]:
        """An input that is newer than any output, and so has them made again, unless they are this plan's."""
        plan = self.plan
        if name == "sweep":
            stamp = plan.sweep.stamp if plan.sweep else None
        elif name == "theory":
            stamp = plan.theory.stamp if plan.theory and not plan.theory.due() else None
        else:  # Snakemake would not make a missing input again for outputs that are there
            files = [file for name in plan.needed_datasets() for file in (plan.data_file(name), plan.splits_file(name))]
            stamp = plan.stamp if all(map(Path.exists, files)) else None
        return [] if stamp and Folder(plan.output).has_stamp(name, stamp) else [self.plan_file]

    def _is_quick(self, name: str) -> bool:
        source = self.plan.sources[name]
        if source.kind != "download" or self.plan.data_file(name).exists():
            return source.is_small
        folders = (RAW_DATA, Path(self.plan.config.mirror or os.environ.get("SMILEBENCH_MIRROR") or RAW_DATA))
        files = [Path(source.options["built_in"], entry.file) for entry in source.built_in.files]
        return source.is_small and all(any((folder / file).exists() for folder in folders) for file in files)


def _start(workflow: Any, module_config: Mapping[str, Any]) -> Path:
    """Plan a run that Snakemake was started for, and keep it going for as long as the workflow lasts."""
    settings, resources = workflow.config_settings, workflow.resource_settings
    if workflow.modifier.skip_configfile:  # a module with a config of its own
        files, layers = [], [dict(module_config)]
    else:
        files, layers = list(settings.configfiles), _overrides(settings)
    config = make_config([*map(read_layer, files), *layers])
    is_command = "snakemake" in Path(sys.argv[0]).parts[-2:]
    given = snakemake.cli.get_argument_parser().parse_known_args(sys.argv[1:] if is_command else [])[0]
    is_ours = is_command and workflow.modifier.is_main_snakefile()  # or else it could ask for any target
    command = shlex.join(["snakemake", *sys.argv[1:]])
    will_run = not only_asks(given)
    plan = plan_for(config, given if is_ours else None, resources.cores, resources.nodes, command, will_run)
    for line in replaced_by_presets([DEFAULTS, *files]):
        say(line)
    stack = ExitStack()
    plan_file = stack.enter_context(started(plan, only_asks(given), sys.stderr if is_ours else None))
    # Snakemake leaves a --directory before the run's last lines are printed.
    output = plan.output.absolute() if workflow.overwrite_workdir else plan.output
    snakemakes_own = workflow.tear_down

    def tear_down() -> None:
        """Unlike `onsuccess`, this is also called for a module, after a fault, and with nothing to do."""
        stack.close()
        snakemakes_own()
        if is_ours and not only_asks(given):
            session.summarise(plan, output)

    workflow.tear_down = tear_down
    atexit.register(stack.close)
    return plan_file


def _overrides(settings: Any) -> list[Layer]:
    """--config as it was typed, since Snakemake's reading drops a repeated key. Its Python API has only a mapping."""
    if snakemake.cli.parse_config(settings.config_args) == dict(settings.config):
        return [parse_override(entry) for entry in settings.config_args]
    return [dict(settings.config)]


def _guard_commands(workflow: Any, variable: str) -> None:
    """Only as the workflow starts is its executor known."""
    snakemakes_own = workflow.execute

    def execute(executor_plugin: Any, **settings: Any) -> None:
        try:
            make_commands_safe(workflow, executor_plugin, variable)
        except (SetupError, OSError) as error:
            stop(str(error))
        snakemakes_own(executor_plugin, **settings)

    workflow.execute = execute


def _guard_edits(workflow: Any, folder: Folder) -> None:
    """Snakemake deletes a rule's outputs before it runs and after it fails. It must do so as the folder would."""
    snakemakes_remove, snakemakes_tear_down = snakemake.io.remove, workflow.tear_down

    async def remove(file: str, *arguments: Any, **options: Any) -> None:
        name = os.path.relpath(file, folder.path)
        if is_editable(name):
            folder.remove([name])
        else:
            await snakemakes_remove(file, *arguments, **options)

    def tear_down() -> None:
        snakemake.io.remove = snakemakes_remove
        snakemakes_tear_down()

    snakemake.io.remove, workflow.tear_down = remove, tear_down


def end_jobs_with_the_run(workflow: Any) -> None:
    """Have a signal end the run at once. Snakemake would wait for its jobs, which may never hear of it."""

    def interrupt(*_: object) -> NoReturn:
        for process in psutil.Process().children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                process.kill()  # a method may have taken over the gentler signals
        say_error("Interrupted. The same command resumes the run.")
        raise KeyboardInterrupt

    if workflow.local_exec:
        os.environ[processes.RUN_VARIABLE] = str(os.getpid())
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, interrupt)


def stop(message: str) -> NoReturn:
    """End the workflow with an error of ours, and no traceback."""
    say_error(message)
    raise SystemExit(1)
