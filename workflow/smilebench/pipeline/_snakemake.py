"""All that is read from Snakemake's `workflow` object, whose attributes it does not document."""

import os
import shlex
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from smilebench.config._layers import Layer, parse_override


@dataclass(frozen=True)
class Invocation:
    is_main_process: bool  # and not a job on a cluster, which reads the Snakefile again
    config_files: list[Path]
    overrides: list[Layer]
    targets: set[str]
    cores: int  # or the jobs that a cluster may run at once

    @classmethod
    def of(cls, workflow: Any) -> "Invocation":
        if not workflow.is_main_process:
            return cls(False, [], [], set(), 1)
        config, dag, resources = workflow.config_settings, workflow.dag_settings, workflow.resource_settings
        targets = {str(target) for target in (*dag.targets, *dag.forcerun, *dag.until)} if dag else set()
        cores = min(filter(None, [resources.cores, resources.nodes]), default=1)
        return cls(True, list(config.configfiles), _overrides(config), targets, cores)


def runs_jobs_here(workflow: Any) -> bool:
    """Known only once the run starts."""
    return bool(workflow.local_exec)


def _overrides(settings: Any) -> list[Layer]:
    """--config as it was typed, since Snakemake's reading drops a repeated key. Its Python API has only a mapping."""
    from snakemake.cli import parse_config

    if parse_config(settings.config_args) == dict(settings.config):
        return [parse_override(entry) for entry in settings.config_args]
    return [dict(settings.config)]


def program_words() -> list[str]:
    """How this program was started, as briefly as will start it again."""
    program = sys.argv[0]
    if not os.access(program, os.X_OK):  # python -m, or -c
        return sys.orig_argv[: len(sys.orig_argv) - len(sys.argv) + 1]
    on_path = shutil.which(Path(program).name)
    return [Path(program).name if on_path and Path(on_path).samefile(program) else program]


def with_setting(words: list[str], setting: str) -> str:
    """A command line with one more KEY=VALUE. Snakemake heeds only the last --config, so it goes into that one."""
    end = words.index("--") if "--" in words else len(words)
    options, targets = [], words[end:]
    for word in words[:end]:
        options += word.split("=", 1) if word.startswith("--config=") else [word]
    options = [word for word in options if word.partition("=")[0] != setting.partition("=")[0]]
    flags = [index for index, word in enumerate(options) if word in ("--config", "-C")]
    place, added = (flags[-1] + 1, [setting]) if flags else (len(options), ["--config", setting])
    return shlex.join([*options[:place], *added, *options[place:], *targets])
