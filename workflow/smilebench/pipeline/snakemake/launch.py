"""Read Snakemake's command line, hand it a plan, and run the packaged workflow with its talk kept from the terminal."""

import io
import os
import re
import sys
import tempfile
import threading
from argparse import Namespace
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, chdir, contextmanager, redirect_stderr, suppress
from pathlib import Path
from typing import TextIO

import snakemake.cli
from snakemake.exceptions import CliException
from snakemake.utils import available_cpu_count
from tqdm import tqdm

from smilebench._errors import DISK_FULL, ERROR_PREFIX, NO_ROOM, PREFIX, SetupError, say, say_error, suggest
from smilebench._files import PROJECT, write_json, write_text
from smilebench.config.model import Config, as_json
from smilebench.pipeline.plan import Plan, Supplied, Targets, make_plan
from smilebench.pipeline.progress import Progress
from smilebench.pipeline.session import damaged_files, holding, refuse_edited_downloads
from smilebench.store.folder import Folder
from smilebench.store.records import write_record

PLAN_KEY = "plan_file"  # in the config that Snakemake is given

_END = "\0end\n"
_LINES_KEPT, _LINES_SHOWN = 20_000, 30

_PROFILES = PROJECT / "workflow" / "profiles"

# The settings of profiles/default, which a profiles/default in the working folder would replace
_DEFAULT_PROFILE = ("--nolock", "--rerun-incomplete", "--force-use-threads", "--rerun-triggers", "mtime")

# What the name of a rule or of an output's folder asks for, if not the table
_KIND_OF_TARGET = {
    "theory": "theory",
    "run_experiment": "theory",
    "sweep": "sweep",
    "data": "data",
    "download": "data",
    "read": "data",
    "split": "data",
    "datasets": "data",
    "splits": "data",
}

# Snakemake's options, by the starts of their names, that ask it something and run nothing
_QUESTIONS = (
    "cleanup_metadata",
    "conda_create",
    "containerize",
    "d3dag",
    "dag",
    "delete_",
    "detailed_summary",
    "dryrun",
    "filegraph",
    "lint",
    "list_",
    "print_compilation",
    "rulegraph",
    "summary",
    "unlock",
)


def plan_for(
    config: Config,
    given: Namespace | None,
    cores: int | None,
    nodes: int | None,
    command: str,
    will_run: bool,
    supplied: Supplied = Supplied(),
) -> Plan:
    """The plan for Snakemake's command line, `given`. Without one, any target could be asked for."""
    if re.search(r"[{}\n]|^\s|\s$", output := str(config.output)):
        raise SetupError(
            f"output_dir {output!r} has a brace, a line break or an outer space, which Snakemake misreads."
        )
    Folder(config.output).check(names=())  # before any target is looked for in it
    possible = Targets(theory=not config.extensions_in_use(), sweep=bool(config.sweep))
    targets = targets_of(given, config.output) if given else possible
    return make_plan(config, targets, min(filter(None, [cores, nodes]), default=1), command, supplied, will_run)


@contextmanager
def started(plan: Plan, is_question: bool, display: TextIO | None, as_bar: bool = False) -> Iterator[Path]:
    """Yield the plan's file. A question, such as a dry run, leaves the output folder as it is."""
    for line in (plan.announcement(), *plan.notes()):
        say(line)
    refuse_edited_downloads(plan)
    with ExitStack() as stack:
        if is_question:
            damaged_files(plan)
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        else:
            stack.enter_context(holding(plan))
            folder = plan.folder
            if display:
                stack.enter_context(Progress(plan, display, as_bar))
        write_record(folder / "plan.json", plan)
        yield folder / "plan.json"


def launch(plan: Plan, words: list[str], directory: Path, is_question: bool, verbose: bool) -> int:
    """Run Snakemake with the arguments `words`, which name the working folder `directory`. Returns its status."""
    status, is_quiet = 1, not (verbose or is_question)
    talk: deque[str] = deque(maxlen=_LINES_KEPT)
    with ExitStack() as stack:
        display = stack.enter_context(_kept_from_terminal(talk)) if is_quiet else sys.stderr
        with chdir(directory):
            plan_file = stack.enter_context(started(plan, is_question, display, is_quiet and display.isatty()))
            config_file = plan_file.with_name("config.json").absolute()
            log = (plan.output / "logs" / "snakemake.log").absolute()
        write_json(config_file, as_json(plan.config) | {PLAN_KEY: str(plan_file)})
        if is_quiet:
            write_text(log, "")  # while the folder is held, so that logs/ counts as ours
        try:
            snakemake.cli.main(before_targets(words, ["--configfile", str(config_file)]))
        except SystemExit as stopped:
            status = 1 if stopped.code else 0
    if is_quiet:
        _account_for("".join(talk), status, log)
    return status


def _follow(pipe: TextIO, talk: deque[str], terminal: TextIO) -> None:
    """Our own messages, and their indented further lines, go on to the terminal."""
    is_ours = False
    for line in iter(pipe.readline, _END):
        is_ours = line.startswith(PREFIX) or (is_ours and line.startswith("  "))
        talk.append(line)
        if is_ours:
            tqdm.write(line, terminal, end="")
            terminal.flush()


@contextmanager
def _kept_from_terminal(talk: deque[str]) -> Iterator[TextIO]:
    """Yield the terminal, while the descriptor of errors, which the jobs inherit, leads to `talk`."""
    sys.stderr.flush()
    reading, writing = os.pipe()
    with open(os.dup(2), "w", errors="backslashreplace") as terminal, open(reading, errors="replace") as pipe:
        follower = threading.Thread(target=_follow, args=(pipe, talk, terminal), daemon=True)
        follower.start()
        os.dup2(writing, 2)
        try:
            yield terminal
        finally:
            sys.stderr.flush()
            os.dup2(terminal.fileno(), 2)
            os.write(writing, f"\n{_END}".encode())
            follower.join()
            os.close(writing)


def _account_for(text: str, status: int, log: Path) -> None:
    """Write the log, and make sure that a failure does not pass without its cause."""
    with suppress(OSError):
        write_text(log, text)
    if not status:
        return
    if any(os.strerror(number) in text for number in NO_ROOM):
        say_error(DISK_FULL)
    elif ERROR_PREFIX not in text:
        say_error("\n".join(["Snakemake stopped. Its last lines:", *text.strip().splitlines()[-_LINES_SHOWN:]]))


def in_full(arguments: Sequence[str], directory: Path | None = None) -> tuple[list[str], Namespace]:
    """The words for Snakemake, and how it reads them together with its profiles."""
    _check(arguments)
    ours = ["--snakefile", str(PROJECT / "Snakefile"), *_DEFAULT_PROFILE]
    ours += ["-d", str(directory)] if directory else []
    words = before_targets(with_our_profiles(arguments), ours)
    with _briefly():
        given = snakemake.cli.parse_args(words)[1]
    if not (given.cores or given.jobs):
        words, given.cores = before_targets(words, ["--cores", "all"]), available_cpu_count()
    return words, given


def targets_of(given: Namespace, output: Path) -> Targets:
    """What the command line asks for. `workflow` learns that only after the Snakefile has been read."""
    kinds = set()
    for target in map(str, [*(given.targets or ["all"]), *(given.forcerun or []), *(given.until or [])]):
        path = Path(target).resolve()
        folders = (name for name in _KIND_OF_TARGET if path.is_relative_to((output / name).resolve()))
        kinds.add(_KIND_OF_TARGET.get(next(folders, target), "table"))
    return Targets(*(kind in kinds for kind in ("table", "theory", "sweep", "data")))


def _check(words: Sequence[str]) -> None:
    """Snakemake would take a shortened option of ours for its own, whose value we would then replace."""
    with _briefly():
        given, unknown = snakemake.cli.get_argument_parser().parse_known_args(list(words))
    if unknown and unknown[0].startswith("-"):
        hint = suggest(unknown[0].partition("=")[0], ["--preset", "--config", "--configfile", "--cores", "--verbose"])
        raise SetupError(f"Unknown option {unknown[0]}. {hint} `snakemake --help` lists the others.")
    if unknown:
        raise SetupError(f"{unknown[0]} belongs to no option. Targets go together, before the options.")
    if given.config or given.configfile or given.directory:
        raise SetupError("Write --config, --configfile and --directory in full.")


@contextmanager
def _briefly() -> Iterator[None]:
    """Snakemake's parser puts its whole usage before the line that names a fault."""
    try:
        with redirect_stderr(io.StringIO()) as printed:
            yield
    except CliException as error:
        raise SetupError(str(error).strip()) from error
    except SystemExit as stopped:
        if not stopped.code:  # --version
            raise
        lines = [line for line in printed.getvalue().splitlines() if not line.startswith("Using ")]
        fault = "\n".join(lines).rpartition(": error: ")[2].removeprefix("Error: ").strip()
        if "invalid choice: 'slurm'" in fault:
            fault = "Slurm needs Snakemake's plugin: pip install snakemake-executor-plugin-slurm"
        raise SetupError(fault) from stopped


def only_asks(given: Namespace) -> bool:
    """Whether this command line asks a question, as a dry run does, and runs no job."""
    return any(value for name, value in vars(given).items() if name.startswith(_QUESTIONS))


def before_targets(words: Sequence[str], added: Sequence[str]) -> list[str]:
    """Add options last, as one that takes a list would swallow a target after it; but before any `--`."""
    end = words.index("--") if "--" in words else len(words)
    return [*words[:end], *added, *words[end:]]


def with_our_profiles(arguments: Sequence[str]) -> list[str]:
    """A profile of ours stands in for a name only where Snakemake finds none of the user's."""
    words = [part for word in arguments for part in (word.split("=", 1) if word.startswith("--profile=") else [word])]
    ours = {path.name: path for path in _PROFILES.iterdir() if not snakemake.cli.get_profile_dir(path.name)}
    pairs = zip(["", *words], words, strict=False)
    return [str(ours.get(word, word)) if before == "--profile" else word for before, word in pairs]
