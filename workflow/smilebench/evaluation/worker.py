"""Run a method in a process of its own, so that a crash or an endless loop costs one split.

A signal cannot interrupt a compiled loop, and a new interpreter per split is slow. So one forked worker
serves a cell's splits, and is killed and forked anew when it fails. Where there is no fork, as on Windows,
it is a new interpreter all the same. Only jobs start workers, so a user's own process is never forked.
"""

import faulthandler
import multiprocessing
import os
import random
import signal
import sys
import time
import traceback
import warnings
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from multiprocessing.connection import Connection, wait
from pathlib import Path
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from smilebench._errors import SetupError
from smilebench.evaluation.failures import Failure, classify
from smilebench.evaluation.pytorch import restoring_torch
from smilebench.evaluation.sending import pack, unpack

Prepare = Callable[[], Callable[[Any], Any]]  # imports what it needs, and gives the function to call

CAN_FORK = hasattr(os, "fork")
LOG_LIMIT = 10 * 2**20
_TAIL_LENGTH = 20_000
_POLL_SECONDS = 0.1
_SIGKILL = 9
_OUTSIDE_SIGNALS = (_SIGKILL, signal.SIGTERM, signal.SIGINT, 1)  # and SIGHUP; Windows lacks two of the names


class Worker(AbstractContextManager):
    """A supervised process that calls one function again and again.

    `prepare` runs after the fork, since a module may touch its device on import, and before any clock starts.
    """

    def __init__(self, prepare: Prepare, log: Path) -> None:
        self._prepare, self._log = prepare, log
        self._process: Any = None
        self._n_logged, self._tail = 0, b""

    def __exit__(self, *_: object) -> None:
        self._stop()

    def start(self) -> Failure | None:
        if self._process is not None:
            return None
        context: Any = multiprocessing.get_context("fork" if CAN_FORK else "spawn")
        self._pipe, far_end = context.Pipe()
        self._output, far_output = context.Pipe(duplex=False)
        prepare = self._prepare if CAN_FORK else pack(self._prepare)
        self._process = context.Process(target=_serve, args=(prepare, far_end, far_output))
        self._process.start()
        far_end.close()
        far_output.close()
        return self._receive(None)

    def call(self, argument: Any, time_limit: float | None) -> Any:
        """The function's result, or a Failure. A fault of the set-up is raised here."""
        if failure := self.start():
            return failure
        self._tail = b""
        with suppress(ConnectionError):
            self._pipe.send(argument)
        return self._receive(time_limit)

    def _receive(self, time_limit: float | None) -> Any:
        deadline = time.monotonic() + (time_limit or float("inf"))
        while not self._pipe.poll() and self._process.is_alive():
            wait([self._pipe, self._output], _POLL_SECONDS)
            self._copy_output()
            if time.monotonic() > deadline:
                if CAN_FORK:
                    os.kill(self._process.pid, signal.SIGUSR1)  # faulthandler logs where it was
                    time.sleep(_POLL_SECONDS)
                self._stop()
                return Failure("timeout", f"Passed the time limit of {time_limit:g} s.", self._printed())
        with suppress(EOFError, ConnectionError):
            if self._pipe.poll():
                result = self._pipe.recv()
                if isinstance(result, SetupError):
                    raise result
                if isinstance(result, Failure):
                    self._stop()  # so that what it left behind cannot affect the next split
                return result
        return Failure("failed", self._cause_of_death(), self._printed())

    def _copy_output(self) -> None:
        """Through a pipe, so that a method that prints without end cannot fill the disk."""
        chunk = os.read(self._output.fileno(), 2**20) if CAN_FORK and wait([self._output], 0) else b""
        self._tail = (self._tail + chunk)[-_TAIL_LENGTH:]
        if chunk and self._n_logged < LOG_LIMIT:
            self._n_logged += len(chunk)
            self._log.parent.mkdir(parents=True, exist_ok=True)
            with self._log.open("ab") as log:
                log.write(chunk + (b"\n[The rest is left out.]\n" if self._n_logged >= LOG_LIMIT else b""))

    def _printed(self) -> str:
        return self._tail.decode(errors="replace")

    def _stop(self) -> None:
        if self._process is not None:
            if CAN_FORK:
                with suppress(ProcessLookupError, PermissionError):
                    os.killpg(self._process.pid, _SIGKILL)
            self._process.kill() if CAN_FORK else self._process.terminate()
            self._process.join()
            self._process = None
            self._pipe.close()
            self._copy_output()
            self._output.close()

    def _cause_of_death(self) -> str:
        self._process.join(1)
        code = self._process.exitcode
        self._stop()
        if code is None or code >= 0:
            return f"The method's process exited with status {code}."
        if -code in _OUTSIDE_SIGNALS:
            time.sleep(2)  # if the whole run is being killed, we go too, and do not blame the method
        hint = ", perhaps for lack of memory" if -code == _SIGKILL else ""
        return f"The method's process crashed: signal {-code} ({signal.strsignal(-code)}){hint}."


def _serve(prepare: Prepare | bytes, pipe: Connection, output: Connection) -> None:
    if CAN_FORK:
        _detach(pipe, os.dup(output.fileno()))
    try:
        function = unpack(prepare)() if isinstance(prepare, bytes) else prepare()
        pipe.send(None)
        while True:
            pipe.send(function(pipe.recv()))
    except (Exception, SystemExit) as error:
        traceback.print_exc()
        pipe.send(classify(error))


def _detach(pipe: Connection, output: int) -> None:
    os.setpgid(0, 0)  # a group of its own, so that one kill reaches the method's children too
    for stream in (1, 2):
        os.dup2(output, stream)
    sys.stdout = sys.stderr = open(output, "w", buffering=1, errors="backslashreplace")  # noqa: SIM115
    faulthandler.enable(output)
    faulthandler.register(signal.SIGUSR1, output)
    _end_with_the_job(pipe)


def _end_with_the_job(pipe: Connection) -> None:
    """Leave a process that kills this group if the job is killed. A thread could not, while a loop holds the GIL.

    It is forked twice, so that the only children of the worker are the method's own.
    """
    if child := os.fork():
        os.waitpid(child, 0)
        return
    if os.fork():
        os._exit(0)
    pipe.close()
    if job := multiprocessing.parent_process():
        job.join()
    os.killpg(0, _SIGKILL)


@contextmanager
def as_in_a_job() -> Iterator[None]:
    """Run a block on one thread, as sums then round alike, and leave the caller's random generators as they were."""
    python_state, numpy_state = random.getstate(), np.random.get_state()
    try:
        with restoring_torch(), threadpool_limits(1):
            yield
    finally:
        random.setstate(python_state)
        np.random.set_state(numpy_state)


class InProcess(AbstractContextManager):
    """Stands in for a Worker, but cannot stop a method or outlive its crash."""

    def __init__(self, prepare: Prepare) -> None:
        self._prepare = prepare
        self._function: Any = None

    def __exit__(self, *_: object) -> None:
        pass

    def start(self) -> Failure | None:
        self._function = self._function or _guarded(self._prepare)
        return self._function if isinstance(self._function, Failure) else None

    def call(self, argument: Any, time_limit: float | None) -> Any:
        return self.start() or _guarded(self._function, argument)


def _guarded(function: Callable[..., Any], *arguments: Any) -> Any:
    try:
        with as_in_a_job(), warnings.catch_warnings(record=True):  # those of every fold would flood a notebook
            warnings.simplefilter("default")
            return function(*arguments)
    except Exception as error:
        outcome = classify(error)
        if isinstance(outcome, SetupError):
            raise outcome from error
        return outcome
