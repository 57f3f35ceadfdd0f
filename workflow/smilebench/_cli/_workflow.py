"""Run the packaged workflow in this process, with Snakemake's own talk kept from the terminal."""

import json
import os
import shlex
import sys
import tempfile
import threading
from argparse import Namespace
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TextIO

import snakemake.cli
from tqdm import tqdm

from smilebench._errors import ERROR_PREFIX, PREFIX, say_error
from smilebench._files import write_text
from smilebench._paths import PROJECT
from smilebench.config._layers import Layer, parse_override, read_layer
from smilebench.pipeline._session import Launch, Session
from smilebench.pipeline._snakemake import program_words

_PROFILES = PROJECT / "workflow" / "profiles"
_END = "\0end\n"
_LINES_KEPT, _LINES_SHOWN = 20_000, 30
# Snakemake's options, by the starts of their names, that ask it something and run nothing
_QUESTIONS = (
    *("dryrun", "dag", "d3dag", "rulegraph", "filegraph", "lint", "list_", "summary", "detailed_summary", "unlock"),
    *("containerize", "print_compilation", "delete_", "cleanup_metadata", "conda_create"),
)


def run_workflow(
    options: Namespace,
    arguments: list[str],
    files: Sequence[Path],
    overrides: Sequence[str],
    retry: Sequence[str] = (),
    with_table: bool = True,
) -> int:
    """`retry` are the words which, added to the command as typed, retry its failures."""
    for file in files:
        read_layer(file)  # here, as Snakemake would name no line
    for entry in overrides:
        parse_override(entry)
    given = snakemake.cli.get_argument_parser().parse_args(arguments)
    only_asks = any(value for name, value in vars(given).items() if name.startswith(_QUESTIONS))
    with ExitStack() as stack:
        talk = None if options.verbose or only_asks else stack.enter_context(_kept_from_terminal())
        retry_command = shlex.join([*program_words(), *_before_targets(options.words, retry)])
        Session.launch = Launch(
            shlex.join(["smilebench", *options.words]), retry_command, talk.terminal if talk else None, True
        )
        Session.current = None
        try:
            snakemake.cli.main(_before_targets(_with_profiles(arguments), _our_options(given, files, overrides)))
        except SystemExit as stopped:
            status = 1 if stopped.code else 0
    if talk:
        _account_for(talk, status)
    if Session.current and with_table and not status and not only_asks:
        Session.current.summarise()
    return status


@contextmanager
def as_file(layer: Layer) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "settings.json").write_text(json.dumps(layer, ensure_ascii=False), encoding="utf-8")
        yield Path(folder, "settings.json")


def _our_options(given: Any, files: Sequence[Path], overrides: Sequence[str]) -> list[str]:
    """Those of profiles/default are repeated, since a profiles/default in the working folder would replace it."""
    words = ["--snakefile", str(PROJECT / "Snakefile"), "--nolock", "--rerun-incomplete", "--rerun-triggers", "mtime"]
    words += ["--configfile", *map(str, files)] if files else []
    words += ["--config", *overrides] if overrides else []
    return words + ([] if given.cores or given.jobs or given.profile else ["--cores", "all"])


def _before_targets(words: Sequence[str], added: Sequence[str]) -> list[str]:
    """Options come last, as one that takes a list would swallow a target after it; but before any `--`."""
    end = words.index("--") if "--" in words else len(words)
    return [*words[:end], *added, *words[end:]]


def _with_profiles(arguments: list[str]) -> list[str]:
    """A profile of ours stands in for a name only where Snakemake finds none of the user's."""
    words = [part for word in arguments for part in (word.split("=", 1) if word.startswith("--profile=") else [word])]
    ours = {path.name: path for path in _PROFILES.iterdir() if not snakemake.cli.get_profile_dir(path.name)}
    return [
        str(ours.get(word, word)) if before == "--profile" else word
        for before, word in zip(["", *words], words, strict=False)
    ]


@dataclass
class _Talk:
    terminal: TextIO
    lines: deque[str] = field(default_factory=lambda: deque(maxlen=_LINES_KEPT))

    def follow(self, pipe: TextIO) -> None:
        """Our own messages, and their indented further lines, go on to the terminal."""
        is_ours = False
        for line in iter(pipe.readline, _END):
            is_ours = line.startswith(PREFIX) or (is_ours and line.startswith("  "))
            self.lines.append(line)
            if is_ours:
                tqdm.write(line, self.terminal, end="")
                self.terminal.flush()


@contextmanager
def _kept_from_terminal() -> Iterator[_Talk]:
    """By the descriptor, which the jobs inherit."""
    sys.stderr.flush()
    reading, writing = os.pipe()
    with open(os.dup(2), "w", errors="backslashreplace") as terminal, open(reading, errors="replace") as pipe:
        talk = _Talk(terminal)
        follower = threading.Thread(target=talk.follow, args=(pipe,), daemon=True)
        follower.start()
        os.dup2(writing, 2)
        try:
            yield talk
        finally:
            sys.stderr.flush()
            os.dup2(terminal.fileno(), 2)
            os.write(writing, f"\n{_END}".encode())
            follower.join()
            os.close(writing)


def _account_for(talk: _Talk, status: int) -> None:
    """Write the log, and make sure that a failure does not pass without its cause."""
    log = Session.current.plan.output / "logs" / "snakemake.log" if Session.current else None
    text = "".join(talk.lines)
    with suppress(OSError):
        if log:
            write_text(log, text)
    if not status or ERROR_PREFIX in text:
        return
    if "No space left on device" in text:
        say_error("The disk is full. Make room; the same command resumes the run.")
    else:
        say_error("\n".join(["Snakemake stopped. Its last lines:", *text.strip().splitlines()[-_LINES_SHOWN:]]))
