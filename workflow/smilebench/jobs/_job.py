"""The frame of every job: `job.py MANIFEST KIND TARGET LOG [PROGRAM ...]`."""

import importlib
import os
import sys
import time
import traceback
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from smilebench._errors import SetupError
from smilebench._files import read_json


@dataclass(frozen=True)
class Job:
    manifest: dict[str, Any]
    target: Path
    log: Path
    program: list[str]  # the command of a baseline that is a rule
    started: float = field(default_factory=time.monotonic)

    def planned(self, entries: Any, key: str = "output") -> dict[str, Any]:
        """The entry of the manifest that this job is to make."""
        return next(entry for entry in entries if entry[key] == str(self.target))


def main(arguments: list[str]) -> int:
    manifest, kind, target, log, *program = arguments
    job = Job(read_json(Path(manifest)), Path(target), Path(log), program)
    use_working_folder()
    print_any_text()
    try:
        importlib.import_module(f"smilebench.jobs._{kind}").run(job)
    except (SetupError, OSError) as error:
        message = f"smilebench: {error}"
    except KeyboardInterrupt:
        message = "smilebench: interrupted. The same command resumes the run."
    except Exception:
        message = traceback.format_exc()
    else:
        job.log.touch()
        return 0
    print(f"\n{message}\n", file=sys.stderr)
    with job.log.open("a", encoding="utf-8", errors="backslashreplace") as file:
        print(message, file=file)
    return 1


def use_working_folder() -> None:
    """Make the user's modules importable. Last, so that a stray file cannot shadow a library."""
    if os.getcwd() not in sys.path:
        sys.path.append(os.getcwd())


def print_any_text() -> None:
    """Under an ASCII locale, a ± or a user's name must not end the run."""
    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(errors="backslashreplace")


def require_unchanged(what: str, found: Any, planned: Any) -> None:
    """A result must never be stored under the fingerprint of something else."""
    if found != planned:
        raise SetupError(f"{what} changed after this run began. Run it again.")
