"""`smilebench run`, and the one reading of a command line that `plan`, `compare` and `verify` share with it."""

import shlex
from argparse import Namespace
from collections.abc import Sequence
from contextlib import chdir
from dataclasses import dataclass
from pathlib import Path

from smilebench._errors import SetupError, say
from smilebench._files import use_working_folder
from smilebench.config.layers import Layer, own_config, parse_override, preset_file, read_layer, replaced_by_presets
from smilebench.config.model import make_config
from smilebench.pipeline.plan import Plan, Supplied
from smilebench.pipeline.session import summarise
from smilebench.pipeline.snakemake.launch import in_full, launch, only_asks, plan_for


@dataclass(frozen=True)
class Request:
    """A command line that has been read and planned, and is ready for Snakemake."""

    plan: Plan
    words: list[str]  # Snakemake's arguments
    directory: Path
    is_question: bool
    remarks: list[str]


def main(options: Namespace) -> int:
    """Run the workflow, and print its tables."""
    return carry_out(request_of(options), options)


def request_of(options: Namespace) -> Request:
    """The request of `run` or `plan`, whose options name the layers of the config."""
    for file in options.configfile:
        if not file.is_file():
            raise SetupError(f"--configfile: there is no file {file}. A target goes before --configfile.")
    directory = options.directory or Path()
    files = [*own_config(directory), *([preset_file(options.preset)] if options.preset else []), *options.configfile]
    flags = {"protocol": options.protocol} if options.protocol else {}
    return request(options, options.for_snakemake, files, [flags, *map(parse_override, options.config)])


def request(
    options: Namespace,
    arguments: list[str],
    files: Sequence[Path],
    layers: Sequence[Layer],
    supplied: Supplied = Supplied(),
) -> Request:
    """Plan a run with these `arguments` for Snakemake. Its config is a profile's, then the `files` and `layers`."""
    words, given = in_full(arguments, getattr(options, "directory", None))  # only `run` and `plan` have one
    files, directory = [*map(Path, given.configfile or []), *files], Path(given.directory or ".")
    config = make_config([*map(read_layer, files), *map(parse_override, given.config or []), *layers])
    files = [file.resolve() for file in files]
    if options.command != "plan":
        directory.mkdir(parents=True, exist_ok=True)
    with chdir(directory):
        use_working_folder()
        command = shlex.join(["smilebench", *options.words])
        will_run = options.command != "plan" and not only_asks(given)
        plan = plan_for(config, given, given.cores, given.jobs, command, will_run, supplied)
        return Request(plan, words, directory, only_asks(given), replaced_by_presets(files))


def carry_out(request: Request, options: Namespace, prints: bool = True) -> int:
    """Run a request, print its tables if it `prints`, and return the exit status."""
    for remark in request.remarks:
        say(remark)
    plan, directory = request.plan, request.directory
    status = launch(plan, request.words, directory, request.is_question, options.verbose)
    if prints and not status and not request.is_question:
        output = plan.output if directory == Path() else directory.resolve() / plan.output
        summarise(plan, output)
    return status
