"""What users are told: messages, and the error that they see without a traceback."""

import difflib
import errno
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

PREFIX = "smilebench: "  # by which the command line tells our messages from Snakemake's
ERROR_PREFIX = f"{PREFIX}error: "
DISK_FULL = "The disk is full. Make room; the same command resumes the run."
NO_ROOM = (errno.ENOSPC, errno.EDQUOT)


class SetupError(Exception):
    """A fault of the config, the data or the installation. It stops the run and is never recorded as NA."""


class Damaged(SetupError):
    """A stored file that is cut short, or lacks a field."""


@contextmanager
def about(subject: str, other_error: type[Exception] = SetupError) -> Iterator[None]:
    """Name the method or dataset that a fault is about."""
    try:
        yield
    except (SetupError, other_error) as error:
        raise SetupError(f"{subject}: {error}") from error


def suggest(name: str, valid: Iterable[str]) -> str:
    """A sentence that offers the valid name nearest to a wrong one, or lists the valid names."""
    by_folded = {candidate.casefold(): candidate for candidate in valid}
    nearest = difflib.get_close_matches(name.casefold(), by_folded, n=1, cutoff=0.5)
    if nearest:
        return f"Did you mean {by_folded[nearest[0]]!r}?"
    names = sorted(by_folded.values())
    return f"Valid names: {', '.join(names[:40]) or 'none'}{', ...' if len(names) > 40 else ''}."


def say(message: str) -> None:
    """Print a message in one write, so that those of jobs do not mingle. Its later lines are indented."""
    sys.stderr.write(PREFIX + message.replace("\n", "\n  ") + "\n")
    sys.stderr.flush()


def say_error(message: str) -> None:
    """Print a message as the cause of a stop."""
    say(f"error: {message}")


def print_any_text() -> None:
    """Keep a ± or a user's name from ending the run under an ASCII locale."""
    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(errors="backslashreplace")


def is_setup_fault(error: BaseException) -> bool:
    """Whether an error inside a method says nothing about the method."""
    return isinstance(error, SetupError | ImportError) or getattr(error, "errno", None) in NO_ROOM


def one_line_reason(error: BaseException) -> str:
    """An error's type, text and notes, in one line."""
    return " ".join([f"{type(error).__name__}:", *str(error).split(), *getattr(error, "__notes__", [])])
