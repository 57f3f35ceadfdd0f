"""Run a method in a process of its own, so that a crash or an endless loop costs one split.

A signal cannot interrupt a compiled loop, and a new interpreter per split is slow. So one forked worker
serves a job's splits, and is killed and forked anew when it fails.
"""

import errno
import faulthandler
import multiprocessing
import os
import signal
import sys
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, Self

from smilebench._errors import SetupError

_POLL_SECONDS = 0.1
_OUTSIDE_SIGNALS = (signal.SIGKILL, signal.SIGTERM, signal.SIGINT, signal.SIGHUP)


@dataclass
class Failure:
    status: str  # failed or timeout
    reason: str
    traceback: str


class Worker:
    def __init__(self, function: Callable[[Any], Any], log: Path) -> None:
        self._function, self._log = function, log
        self._process: Any = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stop()

    def call(self, argument: Any, time_limit: float | None) -> Any:
        """The function's result, or a Failure. A fault of the set-up is raised here."""
        if self._process is None:
            self._start()
        logged = self._log.stat().st_size
        deadline = time.monotonic() + (time_limit or float("inf"))
        with suppress(EOFError, ConnectionError):
            self._pipe.send(argument)
            while not self._pipe.poll(_POLL_SECONDS) and self._process.is_alive():
                if time.monotonic() > deadline:
                    os.kill(self._process.pid, signal.SIGUSR1)  # faulthandler logs where it was
                    time.sleep(_POLL_SECONDS)
                    self._stop()
                    return Failure("timeout", f"Passed the time limit of {time_limit:g} s.", self._output(logged))
            if self._pipe.poll():
                result = self._pipe.recv()
                if isinstance(result, SetupError):
                    raise result
                if isinstance(result, Failure):
                    self._stop()  # so that what it left behind cannot affect the next split
                return result
        return Failure("failed", self._cause_of_death(), self._output(logged))

    def _start(self) -> None:
        self._log.parent.mkdir(parents=True, exist_ok=True)
        self._log.touch()
        context = multiprocessing.get_context("fork")
        self._pipe, far_end = context.Pipe()
        self._process = context.Process(target=_serve, args=(self._function, far_end, self._log))
        self._process.start()
        far_end.close()

    def _stop(self) -> None:
        if self._process is not None:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)
            self._process.kill()
            self._process.join()
            self._pipe.close()
            self._process = None

    def _cause_of_death(self) -> str:
        self._process.join(1)
        code = self._process.exitcode
        self._stop()
        if code is None or code >= 0:
            return f"The method's process exited with status {code}."
        if -code in _OUTSIDE_SIGNALS:
            time.sleep(2)  # if the whole run is being killed, we go too, and do not blame the method
        hint = ", perhaps for lack of memory" if -code == signal.SIGKILL else ""
        return f"The method's process crashed: signal {-code} ({signal.strsignal(-code)}){hint}."

    def _output(self, start: int) -> str:
        with self._log.open("rb") as log:
            log.seek(max(start, self._log.stat().st_size - 20_000))
            return log.read().decode(errors="replace")


def _serve(function: Callable[[Any], Any], pipe: Connection, log: Path) -> None:
    os.setpgid(0, 0)  # a group of its own, so that one kill reaches the method's children too
    output = os.open(log, os.O_WRONLY | os.O_APPEND)
    for stream in (1, 2):
        os.dup2(output, stream)
    sys.stdout = sys.stderr = open(output, "w", buffering=1, errors="backslashreplace")  # noqa: SIM115
    faulthandler.enable(output)
    faulthandler.register(signal.SIGUSR1, output)
    if os.fork() == 0:  # ends the group if the job is killed; a thread could not, while a loop holds the GIL
        pipe.close()
        if job := multiprocessing.parent_process():
            job.join()
        os.killpg(0, signal.SIGKILL)
    while True:
        argument = pipe.recv()
        try:
            pipe.send(function(argument))
        except (Exception, SystemExit) as error:
            traceback.print_exc()
            pipe.send(_classify(error))


def _classify(error: BaseException) -> SetupError | Failure:
    reason = " ".join([f"{type(error).__name__}:", *str(error).split(), *getattr(error, "__notes__", [])])
    if isinstance(error, SetupError):
        return SetupError(str(error))
    if isinstance(error, ImportError) or getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT):
        return SetupError(reason)
    return Failure("failed", reason[:500], "".join(traceback.format_exception(error)))
