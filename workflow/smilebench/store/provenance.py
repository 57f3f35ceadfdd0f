"""What a run was, and was made with: provenance.json, and the two files that let someone replay it."""

import importlib.metadata
import json
import os
import platform
import re
import shlex
import subprocess
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import psutil
import yaml

from smilebench import __version__
from smilebench._errors import Damaged
from smilebench._files import PROJECT, write_text
from smilebench.config.methods import Method
from smilebench.config.model import Latex
from smilebench.config.protocol import Protocol
from smilebench.config.sources import Source
from smilebench.metrics import ALWAYS_SCORED
from smilebench.store import migrate
from smilebench.store.records import FORMAT_VERSION, Origin, read_fields, typed, write_record

RETRY_ADVICE = "Mend the cause. Then, to retry, run this where the run was started:"


@dataclass(frozen=True)
class CellInfo:
    """Where a cell's results lie, and what made them."""

    dataset: str
    method: str
    folder: str | None  # its records and tracebacks, relative to the run's folder
    reused_from: str | None
    job_seconds: float | None  # the wall time of the splits that were fitted here
    reused_splits: list[int] = field(default_factory=list)
    origins: list[int] = field(default_factory=list)  # for each split, a place in Provenance.origins


@dataclass(frozen=True)
class Provenance:
    """All that provenance.json says of a run."""

    stamp: str  # a hash of all that its tables were made from
    created: str
    focus: str
    notes: list[str]  # footnotes of the whole run, on results that were reused
    config: dict[str, Any]
    protocol: Protocol
    departures: list[str]  # footnotes: where the settings leave the named protocol
    pipeline: str  # its version
    versions: dict[str, str]  # of the libraries
    commit: str | None  # of the folder that the run was started in
    hardware: dict[str, str]
    datasets: list[Source]  # in display order, like `methods`
    methods: list[Method]
    cells: list[CellInfo]
    origins: list[Origin] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)  # of whole cells
    command: str = ""
    smilebench_commit: str | None = None
    format_version: int = FORMAT_VERSION  # that it was made in

    @property
    def metrics(self) -> list[str]:
        """The first leads the tables and the statistics."""
        return self.config.get("metrics", ALWAYS_SCORED)

    @property
    def protocol_name(self) -> str:
        """paper or standard. The `departures` are from this one."""
        return self.config.get("protocol", "paper")

    @property
    def averages(self) -> dict[str, list[str]]:
        """Datasets that the tables also average apart, by the heading of their row."""
        return self.config.get("averages", {})

    @property
    def latex(self) -> Latex:
        return Latex(**self.config.get("latex", {}))

    def save(self, folder: Path) -> None:
        write_text(folder / "run.yaml", self.config_text())
        write_text(folder / "requirements.txt", self._requirements())
        write_record(folder / "provenance.json", self, indent=1)

    @classmethod
    def load(cls, folder: Path) -> "Provenance":
        path = folder / "provenance.json"
        version, fields = read_fields(path)
        try:
            fields = migrate.provenance(fields, version, folder)
        except (KeyError, TypeError) as error:
            raise Damaged(f"{path} is damaged: it lacks {error}.") from error
        return typed(cls, fields | {"format_version": version}, path)

    def config_text(self) -> str:
        plain = json.loads(json.dumps(self.config))
        return yaml.safe_dump(plain, sort_keys=False, allow_unicode=True, default_flow_style=None, width=120)

    def _requirements(self) -> str:
        pins = dict(self.versions)
        commit = f" at commit {self.smilebench_commit}" if self.smilebench_commit else ""
        heading = f"# Python {pins.pop('python', '?')}, smilebench {pins.pop('smilebench', '?')}{commit}"
        return "\n".join([heading, *(f"{name}=={version}" for name, version in sorted(pins.items()))]) + "\n"


def all_versions(libraries: dict[str, str]) -> dict[str, str]:
    """The versions that a run records. `libraries` are those that fit its methods."""
    around = {name: importlib.metadata.version(name) for name in ("pandas", "matplotlib", "snakemake")}
    return {"smilebench": __version__, "python": platform.python_version(), **libraries, **around}


def hardware() -> dict[str, str]:
    """This machine, as far as it decides times and rounding."""
    details = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", details.read_text()) if details.exists() else None
    return {
        "processor": model[1] if model else platform.processor() or "unknown",
        "vector instructions": _vector_instructions(),
        "cores": str(os.cpu_count()),
        "memory": f"{psutil.virtual_memory().total / 2**30:.0f} GiB",
        "system": f"{platform.system()} {platform.machine()}",
    }


def _vector_instructions() -> str:
    """The widest that NumPy may use. They decide the order of sums, and so how results round."""
    from numpy._core._multiarray_umath import __cpu_features__ as usable

    widest_first = {"AVX512_SKX": "AVX-512", "AVX2": "AVX2", "AVX": "AVX", "SSE2": "SSE", "SVE": "SVE", "ASIMD": "Neon"}
    return next((name for feature, name in widest_first.items() if usable.get(feature)), "unknown")


def started_by(command: str) -> dict[str, Any]:
    """The command and the commits of a provenance."""
    own = commit_of(PROJECT) if (PROJECT / ".git").exists() else None  # an installed wheel has none
    return {"command": command, "commit": commit_of(Path()), "smilebench_commit": own}


def retry_command(command: str) -> str:
    """A run's command as it was typed, made to retry its failures. It reads the config files as they now are."""
    words, setting = shlex.split(command), "retry_failed=true"
    if setting in words or "--retry-failed" in words:
        return command
    if words[:2] == ["smilebench", "compare"]:
        return f"{command} --retry-failed"
    flags = [place for place, word in enumerate(words) if word.partition("=")[0] in ("--config", "-C")]
    if words[:1] != ["snakemake"] or not flags:
        return f"{command} --config {setting}"
    flag, _, joined = words[flags[-1]].partition("=")  # Snakemake heeds only the last
    return shlex.join([*words[: flags[-1]], flag, setting, *filter(None, [joined]), *words[flags[-1] + 1 :]])


def commit_of(folder: Path) -> str | None:
    """None outside a repository."""
    command = ["git", "describe", "--always", "--dirty", "--abbrev=12", "--exclude=*"]
    try:
        return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True).stdout.strip()
    except (OSError, subprocess.CalledProcessError):
        return None
