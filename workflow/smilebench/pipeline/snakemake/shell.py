"""Keep users' text out of the shell commands that Snakemake and its executors write for their jobs.

They quote a path by Python's `repr`, and some put the whole command between double quotes. So a path with a quote, a
dollar sign or the like is handed to them as a link with a plain name. One that they find by themselves is refused.
"""

import os
import re
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from smilebench._errors import SetupError
from smilebench._files import digest, write_json

_LINKS = Path(".snakemake", "smilebench")  # in the working folder, where every job starts

_SPECIAL_IN_DOUBLE_QUOTES = set('"$`\\')
_OPERATORS = set(";&|<>()")


def plain_path(path: Path) -> Path:
    """The path itself if Snakemake quotes it right, or else a link to it."""
    if not _is_misquoted(str(path)) and "'" not in str(path):
        return path
    link = _LINKS / digest(str(path.absolute()))
    link.parent.mkdir(parents=True, exist_ok=True)
    with suppress(FileExistsError):
        link.symlink_to(path.absolute())
    return link


def make_commands_safe(workflow: Any, executor: Any, variable: str) -> None:
    """Replace or refuse what the jobs' commands would misquote. `variable` names the plan's file to the jobs."""
    is_remote = executor.common_settings.non_local_exec
    starts_no_snakemake = executor.common_settings.dryrun_exec or workflow.execution_settings.use_threads
    if starts_no_snakemake and not is_remote:
        return
    if is_remote:
        _refuse_misquoted("working folder", os.getcwd())
    _refuse_misquoted("Snakefile", workflow.main_snakefile)
    if re.search(r"[^\w/.,:=+@%~-]", sys.executable):
        raise SetupError(
            f"Snakemake starts its jobs with {sys.executable}, and does not quote that path. "
            "Install the environment in a folder without spaces, quotes or brackets."
        )
    plan_file, settings = Path(os.environ[variable]), workflow.config_settings
    os.environ[variable] = str(plain_path(plan_file))
    if settings.config_args:
        overrides = plan_file.with_name("overrides.json")
        write_json(overrides, dict(settings.config))
        settings.configfiles, settings.config_args = [*settings.configfiles, overrides.absolute()], []
    settings.configfiles = list(map(plain_path, settings.configfiles))


def _refuse_misquoted(what: str, path: str) -> None:
    if _is_misquoted(path):
        raise SetupError(
            f"Snakemake would hand the path of the {what}, {path}, to a shell, which would read part of it as code. "
            "Use a folder without quotes, $, ` or \\ in its path."
        )


def _is_misquoted(text: str) -> bool:
    """An apostrophe alone, as in /home/o'brien, starts no command."""
    characters = set(text)
    if "'" in characters and characters & _OPERATORS:
        return True
    return bool(characters & _SPECIAL_IN_DOUBLE_QUOTES) or not text.isprintable()
