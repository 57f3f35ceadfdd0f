"""The frame of every job: `job.py PLAN STAGE NAME LOG [DONE [-- PROGRAM ...]]`.

`job.py call` serves `in_new_processes`.
"""

import os
import signal
import sys
import traceback
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress
from pathlib import Path
from subprocess import PIPE, Popen
from typing import TYPE_CHECKING, Any

import cloudpickle
import psutil

from smilebench._errors import SetupError, about, say_error
from smilebench._files import JOB_SCRIPT, use_working_folder

if TYPE_CHECKING:
    from smilebench.pipeline.plan import Plan

RUN_VARIABLE = "SMILEBENCH_RUN_PID"  # set for the jobs on the run's own machine
_THREAD_VARIABLES = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")


def main(arguments: list[str]) -> int:
    use_working_folder()
    _end_with_the_run()
    if arguments == ["call"]:
        return _answer_call()
    from smilebench.pipeline.plan import Plan
    from smilebench.store.records import read_record

    plan_file, stage, name, log, *rest = arguments
    if not run_stage(read_record(Plan, Path(plan_file)), stage, name, Path(log), program=rest[2:]):
        return 1
    if rest:
        Path(rest[0]).touch()
    return 0


def run_stage(plan: "Plan", stage: str, name: str, log: Path, program: Sequence[str] = ()) -> bool:
    """`name` is that of a dataset, a batch or an experiment. A fault goes to the terminal and the log."""
    from smilebench.pipeline import stages

    try:
        log.touch()
        match stage:
            case "read" | "split":
                stages.announce(plan, name, getattr(stages, stage)(plan, name))
            case "fit":
                stages.fit(plan, plan.batch(name), log, program)
            case "experiment":
                stages.experiment(plan, name)
            case _:
                getattr(stages, stage)(plan)
        return True
    except KeyboardInterrupt:
        return False  # the run says so
    except (SetupError, OSError) as error:
        message = str(error)
    except Exception:
        message = traceback.format_exc()
    say_error(message)
    with suppress(OSError), log.open("a", encoding="utf-8", errors="backslashreplace") as file:  # a full disk
        print(message, file=file)
    return False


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

    with about("An estimator cannot be sent to the new process that `cores` or its time_limit needs", Exception):
        requests = list(map(cloudpickle.dumps, calls))  # which takes a class that a notebook defines
    with ThreadPoolExecutor(cores) as pool:
        futures = [pool.submit(answer, request) for request in requests]
        try:
            return [future.result() for future in as_completed(futures)]
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
            for process in processes:
                process.terminate()


def _answer_call() -> int:
    with open(os.dup(1), "wb") as answers:
        os.dup2(2, 1)  # for what a module prints
        try:
            answer = cloudpickle.load(sys.stdin.buffer)()
        except (SetupError, OSError) as error:
            answer = error
        cloudpickle.dump(answer, answers)
    return 0


def _end_with_the_run() -> None:
    """Also if the run's main process alone is killed. By a timer, since a thread and a fork do not mix."""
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
