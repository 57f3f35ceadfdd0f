"""Call functions in new interpreters, which end when the run does."""

import os
import signal
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress
from subprocess import PIPE, Popen
from typing import Any

import cloudpickle
import psutil

from smilebench._errors import SetupError
from smilebench._files import JOB_SCRIPT
from smilebench.evaluation.sending import pack, unpack

RUN_VARIABLE = "SMILEBENCH_RUN_PID"  # set for the jobs on the run's own machine
_THREAD_VARIABLES = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")


def in_new_processes(calls: Sequence[Callable[[], Any]], search_path: Sequence[str] = (), cores: int = 1) -> list[Any]:
    """The results as they come, each from a new interpreter, which imports modules anew, from `search_path` too."""
    variables = os.environ | dict.fromkeys(_THREAD_VARIABLES, "1") | {RUN_VARIABLE: str(os.getpid())}
    variables |= {"PYTHONPATH": os.pathsep.join(search_path)} if search_path else {}
    processes: list[Popen[bytes]] = []

    def answer(request: bytes) -> Any:
        process = Popen([sys.executable, JOB_SCRIPT, "call"], stdin=PIPE, stdout=PIPE, stderr=PIPE, env=variables)
        processes.append(process)
        answered, printed = process.communicate(request)
        if process.returncode:
            raise SetupError(f"A process of smilebench's failed:\n{printed.decode(errors='replace').strip()}")
        if isinstance(result := cloudpickle.loads(answered), SetupError | OSError):
            raise result
        return result

    requests = list(map(pack, calls))
    with ThreadPoolExecutor(cores) as pool:
        futures = [pool.submit(answer, request) for request in requests]
        try:
            return [future.result() for future in as_completed(futures)]
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
            for process in processes:
                process.terminate()


def answer_call() -> int:
    """The other end of `in_new_processes`."""
    with open(os.dup(1), "wb") as answers:
        os.dup2(2, 1)  # for what a module prints
        try:
            answer = unpack(sys.stdin.buffer.read())()
        except (SetupError, OSError) as error:
            answer = error
        cloudpickle.dump(answer, answers)
    return 0


def end_with_the_run() -> None:
    """End this process if the run's main process is killed. By a timer, since a thread and a fork do not mix."""
    if RUN_VARIABLE not in os.environ or not hasattr(signal, "SIGALRM"):
        return
    pid = int(os.environ.pop(RUN_VARIABLE))

    def check(*_: object) -> None:
        with suppress(psutil.NoSuchProcess):
            if psutil.Process(pid).status() != psutil.STATUS_ZOMBIE:
                return
        os._exit(1)

    signal.signal(signal.SIGALRM, check)
    signal.setitimer(signal.ITIMER_REAL, 0.3, 0.3)
