"""What a run was made with."""

import importlib.metadata
import os
import platform
import re
import subprocess
from pathlib import Path

from smilebench import __version__
from smilebench._paths import PROJECT


def all_versions(libraries: dict[str, str]) -> dict[str, str]:
    """`libraries` are those that fit the methods."""
    around = {name: importlib.metadata.version(name) for name in ("pandas", "matplotlib", "snakemake")}
    return {"smilebench": __version__, "python": platform.python_version(), **libraries, **around}


def hardware() -> dict[str, str]:
    details = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", details.read_text()) if details.exists() else None
    return {
        "processor": model[1] if model else platform.processor() or "unknown",
        "cores": str(os.cpu_count()),
        "memory": f"{os.sysconf('SC_PAGE_SIZE') * os.sysconf('SC_PHYS_PAGES') / 2**30:.0f} GiB",
        "system": f"{platform.system()} {platform.machine()}",
    }


def own_commit() -> str | None:
    """smilebench's; None in an installed wheel."""
    return commit_of(PROJECT) if (PROJECT / ".git").exists() else None


def commit_of(folder: Path) -> str | None:
    """None outside a repository."""
    command = ["git", "describe", "--always", "--dirty", "--abbrev=12", "--exclude=*"]
    try:
        return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True).stdout.strip()
    except (OSError, subprocess.CalledProcessError):
        return None
