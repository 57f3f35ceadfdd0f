"""All that is read from Snakemake's `workflow` object, whose attributes it does not document."""

import os
import shlex
import shutil
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from smilebench.config.layers import Layer, parse_override


@dataclass(frozen=True)
class Invocation:
    is_main_process: bool  # and not a job on a cluster, which reads the Snakefile again
    config_files: list[Path]
    overrides: list[Layer]
    cores: int  # or the jobs that a cluster may run at once
    is_elsewhere: bool = False  # --directory: the working folder is not the caller's
    entries: Sequence[str] = ()  # those of --config, which a profile may have given

    @classmethod
    def of(cls, workflow: Any) -> "Invocation":
        if not workflow.is_main_process:
            return cls(False, [], [], 1)
        config, resources = workflow.config_settings, workflow.resource_settings
        cores = min(filter(None, [resources.cores, resources.nodes]), default=1)
        is_elsewhere, entries = bool(workflow.overwrite_workdir), config.config_args or ()
        return cls(True, list(config.configfiles), _overrides(config), cores, is_elsewhere, entries)


def targets_in(arguments: Sequence[str]) -> set[str]:
    """From Snakemake's command line: `workflow` learns its targets only after the Snakefile has been read."""
    from snakemake.cli import get_argument_parser

    given, _ = get_argument_parser().parse_known_args(list(arguments))
    return set(map(str, [*(given.targets or ["all"]), *(given.forcerun or []), *(given.until or [])]))


def is_theory(target: str, output: Path) -> bool:
    return target in ("theory", "run_experiment") or _lies_in(target, output / "theory")


def is_sweep(target: str, output: Path) -> bool:
    return target == "sweep" or _lies_in(target, output / "sweep")


def is_table(target: str, output: Path) -> bool:
    return not (is_theory(target, output) or is_sweep(target, output) or _is_data(target, output))


def _is_data(target: str, output: Path) -> bool:
    is_file = _lies_in(target, output / "datasets") or _lies_in(target, output / "splits")
    return is_file or target in ("data", "download", "read", "split")


def _lies_in(target: str, folder: Path) -> bool:
    return Path(target).resolve().is_relative_to(folder.resolve())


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


def with_setting(words: list[str], setting: str, entries: Sequence[str] = ()) -> str:
    """A command line with one more KEY=VALUE. Snakemake heeds only the last --config, so it goes into that one.

    Where there is none, the new one must repeat `entries`, since it replaces a profile's.
    """
    end = words.index("--") if "--" in words else len(words)
    options, targets = [], words[end:]
    for word in words[:end]:
        options += word.split("=", 1) if word.startswith("--config=") else [word]
    options = [word for word in options if word.partition("=")[0] != setting.partition("=")[0]]
    flags = [index for index, word in enumerate(options) if word in ("--config", "-C")]
    place, added = (flags[-1] + 1, [setting]) if flags else (len(options), ["--config", *entries, setting])
    return shlex.join([*options[:place], *added, *options[place:], *targets])
