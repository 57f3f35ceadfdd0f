"""Where the workflow's own files are, in a checkout and in an installed wheel."""

import os
import sys
from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
PROJECT = PACKAGE / "_project" if (PACKAGE / "_project").is_dir() else PACKAGE.parents[1]
DEFAULTS = PROJECT / "config.yaml"
PRESETS = PROJECT / "workflow" / "presets"
JOB_SCRIPT = PROJECT / "workflow" / "job.py"

# In the working folder
RAW_DATA = Path("data/raw")
SNAPSHOT = Path("results/published")


def use_working_folder() -> None:
    """Make the user's modules importable. Last, so that a stray file cannot shadow a library."""
    if os.getcwd() not in sys.path:
        sys.path.append(os.getcwd())
