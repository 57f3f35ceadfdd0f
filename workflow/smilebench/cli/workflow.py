"""Run the packaged workflow in this process, with Snakemake's own talk kept from the terminal."""

import errno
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
from typing import TextIO

import snakemake.cli
from tqdm import tqdm

from smilebench._errors import ERROR_PREFIX, PREFIX, say_error
from smilebench._files import write_text
from smilebench._paths import PROJECT
from smilebench.cli.snakemake_options import (
    before_targets,
    checked,
    only_asks,
    with_our_profiles,
    with_profiles_applied,
)
from smilebench.config.layers import Layer, parse_override, read_layer
from smilebench.pipeline.snakemake.invocation import program_words
from smilebench.pipeline.snakemake.session import Launch, Session

_END = "\0end\n"
_LINES_KEPT, _LINES_SHOWN = 20_000, 30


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
    is_question = only_asks(checked(arguments))
    words = _in_full(options, arguments, files, overrides)
    with ExitStack() as stack:
        talk = None if options.verbose or is_question else stack.enter_context(_kept_from_terminal())
        retry_command = shlex.join([*program_words(), *before_targets(options.words, retry)])
        command = shlex.join(["smilebench", *options.words])
        Session.launch = Launch(command, words, retry_command, talk.terminal if talk else None, ends_with_table=True)
        Session.current = None
        try:
            snakemake.cli.main(words)
        except SystemExit as stopped:
            status = 1 if stopped.code else 0
        finally:
            if Session.current:
                Session.current.close()
    if talk:
        _account_for(talk, status)
    if Session.current and with_table and not status and not is_question:
        Session.current.summarise()
    return status


@contextmanager
def as_file(layer: Layer) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "settings.json").write_text(json.dumps(layer, ensure_ascii=False), encoding="utf-8")
        yield Path(folder, "settings.json")


def _in_full(options: Namespace, arguments: list[str], files: Sequence[Path], overrides: Sequence[str]) -> list[str]:
    """The options of profiles/default are repeated, since a profiles/default in the working folder would replace it."""
    ours = ["--snakefile", str(PROJECT / "Snakefile"), "--nolock", "--rerun-incomplete", "--rerun-triggers", "mtime"]
    ours += ["--directory", str(options.directory)] if getattr(options, "directory", None) else []
    words = before_targets(with_our_profiles(arguments), ours)
    given = with_profiles_applied(words)  # since an option of ours would replace a profile's value
    files, overrides = [*(given.configfile or []), *files], [*(given.config or []), *overrides]
    more = ["--configfile", *map(str, files)] if files else []
    more += ["--config", *overrides] if overrides else []
    more += [] if given.cores or given.jobs else ["--cores", "all"]
    return before_targets(words, more)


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
    log = Session.current.output / "logs" / "snakemake.log" if Session.current else None
    text = "".join(talk.lines)
    with suppress(OSError):
        if log:
            write_text(log, text)
    if not status:
        return
    if any(os.strerror(number) in text for number in (errno.ENOSPC, errno.EDQUOT)):
        say_error("The disk is full. Make room; the same command resumes the run.")
    elif ERROR_PREFIX not in text:
        say_error("\n".join(["Snakemake stopped. Its last lines:", *text.strip().splitlines()[-_LINES_SHOWN:]]))
