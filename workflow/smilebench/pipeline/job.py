"""The frame of every job: `job.py --plan=FILE STAGE --name=NAME --log=FILE [--done=FILE] [-- PROGRAM ...]`.

`job.py call` serves `in_new_process`.
"""

import argparse
import os
import pickle
import signal
import subprocess
import sys
import traceback
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import psutil

from smilebench._errors import SetupError, say_error
from smilebench._files import JOB_SCRIPT, use_working_folder

if TYPE_CHECKING:
    from smilebench.pipeline.plan import Plan

RUN_VARIABLE = "SMILEBENCH_RUN_PID"  # set for the jobs on the run's own machine


def main(arguments: list[str]) -> int:
    use_working_folder()
    _end_with_the_run()
    if arguments == ["call"]:
        return _answer_call()
    from smilebench.pipeline.plan import Plan
    from smilebench.store.records import read_record

    parser = argparse.ArgumentParser()
    for name in ("stage", "--name", "--plan", "--log", "--done"):
        parser.add_argument(name)
    end = arguments.index("--") if "--" in arguments else len(arguments)
    job = parser.parse_args(arguments[:end])
    if not run_stage(read_record(Plan, Path(job.plan)), job.stage, job.name, Path(job.log), arguments[end + 1 :]):
        return 1
    if job.done:
        Path(job.done).touch()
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


def in_new_process(call: Callable[[], Any], search_path: Sequence[str] = ()) -> Any:
    """The result of a call in a new interpreter, which imports every module anew, from `search_path` too."""
    import cloudpickle  # it takes a class that a notebook defines

    try:
        request = cloudpickle.dumps(call)
    except (pickle.PicklingError, TypeError) as error:
        raise SetupError(f"A method cannot be handed to another process: {error}") from error
    variables = {RUN_VARIABLE: str(os.getpid())} | ({"PYTHONPATH": os.pathsep.join(search_path)} if search_path else {})
    command = [sys.executable, str(JOB_SCRIPT), "call"]
    finished = subprocess.run(command, input=request, env=os.environ | variables, capture_output=True, check=False)
    if finished.returncode:
        raise SetupError(f"A process of smilebench's failed:\n{finished.stderr.decode(errors='replace').strip()}")
    answer = pickle.loads(finished.stdout)
    if isinstance(answer, SetupError | OSError):
        raise answer
    return answer


def _answer_call() -> int:
    with open(os.dup(1), "wb") as answers:
        os.dup2(2, 1)  # for what a module prints
        try:
            answer = pickle.load(sys.stdin.buffer)()
        except (SetupError, OSError) as error:
            answer = error
        pickle.dump(answer, answers)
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
