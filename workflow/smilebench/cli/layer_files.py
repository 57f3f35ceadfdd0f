"""The config files that a command reads, in their order."""

from argparse import Namespace
from pathlib import Path

from smilebench._errors import SetupError, suggest
from smilebench._paths import PRESETS
from smilebench.cli.arguments import preset_names


def own_config(directory: Path | None = None) -> list[Path]:
    path = (directory or Path()) / "config.yaml"
    return [path] if path.is_file() else []


def layer_files(options: Namespace) -> list[Path]:
    """For `run` and `plan`."""
    if options.preset and options.preset not in preset_names():
        raise SetupError(f"Unknown preset {options.preset!r}. {suggest(options.preset, preset_names())}")
    for file in options.configfile:
        if not file.is_file():
            raise SetupError(f"--configfile: there is no file {file}. A target goes before --configfile.")
    preset = [PRESETS / f"{options.preset}.yaml"] if options.preset else []
    return [*own_config(options.directory), *preset, *options.configfile]
