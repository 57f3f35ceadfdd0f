"""Hand a plan to Snakemake, and run the packaged workflow in this process with its talk kept from the terminal."""

import os
import re
import sys
import tempfile
import threading
from argparse import Namespace
from collections import deque
from collections.abc import Iterator
from contextlib import ExitStack, chdir, contextmanager, suppress
from pathlib import Path
from typing import TextIO

import snakemake.cli
from tqdm import tqdm

from smilebench._errors import DISK_FULL, ERROR_PREFIX, NO_ROOM, PREFIX, SetupError, say, say_error
from smilebench._files import write_json, write_text
from smilebench.config.model import Config, as_json
from smilebench.pipeline.plan import Plan, Targets, make_plan
from smilebench.pipeline.session import Progress, damaged_files, holding, refuse_edited_downloads
from smilebench.pipeline.snakemake.options import before_targets, targets_of
from smilebench.store.records import write_record

PLAN_KEY = "plan_file"  # in the config that Snakemake is given

_END = "\0end\n"
_LINES_KEPT, _LINES_SHOWN = 20_000, 30


def plan_for(config: Config, given: Namespace | None, cores: int | None, nodes: int | None, command: str) -> Plan:
    """`given` is Snakemake's command line; without one, any target could be asked for."""
    if re.search(r"[{}\n]|^\s|\s$", output := str(config.output)):
        raise SetupError(
            f"output_dir {output!r} has a brace, a line break or an outer space, which Snakemake misreads."
        )
    possible = Targets(theory=not config.extensions_in_use(), sweep=bool(config.sweep))
    targets = targets_of(given, config.output) if given else possible
    return make_plan(config, targets, min(filter(None, [cores, nodes]), default=1), command)


@contextmanager
def started(plan: Plan, is_question: bool, display: TextIO | None, as_bar: bool = False) -> Iterator[Path]:
    """Yield the plan's file. A question, such as a dry run, leaves the output folder as it is."""
    for line in plan.notes():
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
    """`words` are Snakemake's arguments, and `directory` the working folder that they name."""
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
