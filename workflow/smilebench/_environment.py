"""What a run was made with."""

import importlib.metadata
import os
import platform
import re
import subprocess
from pathlib import Path
from typing import Any

from smilebench import __version__
from smilebench._paths import PROJECT


def environment(library_versions: dict[str, str]) -> dict[str, Any]:
    versions = {"smilebench": __version__, "python": platform.python_version(), **library_versions}
    versions |= {name: importlib.metadata.version(name) for name in ("pandas", "matplotlib", "snakemake")}
    return {"versions": versions, "commit": _commit(), "hardware": hardware()}


def hardware() -> dict[str, str]:
    details = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", details.read_text()) if details.exists() else None
    return {
        "processor": model[1] if model else platform.processor() or "unknown",
        "cores": str(os.cpu_count()),
        "memory": f"{os.sysconf('SC_PAGE_SIZE') * os.sysconf('SC_PHYS_PAGES') / 2**30:.0f} GiB",
        "system": f"{platform.system()} {platform.machine()}",
    }


def _commit() -> str | None:
    """None outside a checkout, as in an installed wheel."""
    if not (PROJECT / ".git").exists():
        return None
    command = ["git", "describe", "--always", "--dirty", "--abbrev=12", "--exclude=*"]
    try:
        return subprocess.run(command, cwd=PROJECT, capture_output=True, text=True, check=True).stdout.strip()
    except (OSError, subprocess.CalledProcessError):
        return None
