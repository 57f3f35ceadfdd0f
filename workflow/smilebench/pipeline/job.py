"""The frame of every job: `job.py PLAN STAGE NAME LOG [DONE [-- PROGRAM ...]]`.

`job.py call` serves `in_new_processes`.
"""

import traceback
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from smilebench._errors import SetupError, say_error
from smilebench._files import use_working_folder
from smilebench.pipeline.processes import answer_call, end_with_the_run

if TYPE_CHECKING:
    from smilebench.pipeline.plan import Plan


def main(arguments: list[str]) -> int:
    """Run the job that the arguments name, and return its exit status."""
    use_working_folder()
    end_with_the_run()
    if arguments == ["call"]:
        return answer_call()
    from smilebench.pipeline.plan import Plan
    from smilebench.store.records import read_record

    plan_file, stage, name, log, *rest = arguments
    if not run_stage(read_record(Plan, Path(plan_file)), stage, name, Path(log), program=rest[2:]):
        return 1
    if rest:
        Path(rest[0]).touch()
    return 0


def run_stage(plan: "Plan", stage: str, name: str, log: Path, program: Sequence[str] = ()) -> bool:
    """Whether the stage succeeded; a fault goes to the terminal and the log. `name` is of what it works on."""
    from smilebench.pipeline import stages

    try:
        log.touch()
        match stage:
            case "read" | "split":
                stages.announce(plan, name, getattr(stages, stage)(plan, name))
            case "fit":
                stages.fit_batch(plan, plan.batch(name), log, program)
            case "tabulate":
                stages.announce_run(stages.tabulate(plan))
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
