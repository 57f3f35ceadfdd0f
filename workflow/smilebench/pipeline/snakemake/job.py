"""The frame of every job: `job.py --plan=FILE STAGE --log=FILE [the stage's files] [-- PROGRAM ...]`."""

import argparse
import os
import signal
import traceback
from contextlib import suppress
from pathlib import Path

import psutil

from smilebench._errors import SetupError, say_error
from smilebench._paths import use_working_folder

RUN_VARIABLE = "SMILEBENCH_RUN_PID"  # set for the jobs on the run's own machine


def main(arguments: list[str]) -> int:
    use_working_folder()
    if arguments[:1] == ["inspect"]:
        from smilebench.pipeline.inspection import answer_request

        answer_request(*arguments[1:])
        return 0
    job = _parse(arguments)
    try:
        _end_with_the_run()
        from smilebench.pipeline import stages
        from smilebench.pipeline.plan import Plan
        from smilebench.store.records import read_record

        job.log.touch()
        getattr(stages, job.stage)(read_record(Plan, job.plan), job)
        return 0
    except KeyboardInterrupt:
        return 1  # the run says so
    except (SetupError, OSError) as error:
        message = str(error)
    except Exception:
        message = traceback.format_exc()
    say_error(message)
    with suppress(OSError), job.log.open("a", encoding="utf-8", errors="backslashreplace") as log:  # a full disk
        print(message, file=log)
    return 1


def _parse(arguments: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser()
    parser.add_argument("stage")
    for name in ("dataset", "batch", "part"):
        parser.add_argument(f"--{name}")
    for name in ("plan", "log", "data", "splits", "output", "folder"):
        parser.add_argument(f"--{name}", type=Path)
    end = arguments.index("--") if "--" in arguments else len(arguments)
    return parser.parse_args(arguments[:end], argparse.Namespace(program=arguments[end + 1 :]))


def _end_with_the_run() -> None:
    """Also if the run's main process alone is killed. By a timer, since a thread and a fork do not mix."""
    if RUN_VARIABLE not in os.environ:
        return
    pid = int(os.environ.pop(RUN_VARIABLE))

    def check(*_: object) -> None:
        with suppress(psutil.NoSuchProcess):
            if psutil.Process(pid).status() != psutil.STATUS_ZOMBIE:
                return
        os._exit(1)

    signal.signal(signal.SIGALRM, check)
    signal.setitimer(signal.ITIMER_REAL, 0.3, 0.3)
