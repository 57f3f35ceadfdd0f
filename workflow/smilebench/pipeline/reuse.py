"""The results that the earlier runs of `reuse` offer to a plan, and why they offer no others."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from smilebench._files import file_sha256
from smilebench.config.methods import Method
from smilebench.config.sources import Source
from smilebench.store.records import Fit
from smilebench.store.reuse import settings_difference, source_difference, version_difference

if TYPE_CHECKING:
    from smilebench.store.run import StoredRun


@dataclass(frozen=True)
class Offer:
    """A split of an earlier run with the same data, protocol, settings and versions."""

    folder: str
    fit: Fit


@dataclass(frozen=True)
class Refusal:
    """Why a method, a dataset or a cell is not reused."""

    subject: str
    reason: str


class EarlierRuns:
    """The runs that `reuse` names, in its order."""

    def __init__(self, folders: list[str], pipeline_version: str) -> None:
        self._runs = {folder: _load(folder) for folder in folders}
        self._pipeline_version = pipeline_version

    def offers(self, source: Source, method: Method) -> tuple[list[Offer], Refusal | None]:
        """The splits that match, or else how the nearest run differs. A method that no run has needs no reason."""
        if not self._runs:
            return [], None
        from smilebench.store.run import stored_fits

        in_data = {folder: source_difference(source, run.provenance) for folder, run in self._runs.items()}
        if "" not in in_data.values():
            nearest = min(filter(None, in_data.values()), key=len, default="the reused runs have no such dataset")
            return [], Refusal(source.name, nearest)
        offers, differences = [], []
        for folder in (folder for folder, difference in in_data.items() if difference == ""):
            difference = settings_difference(method, self._runs[folder].provenance, source.name)
            differences.append(difference)
            for fit in stored_fits(self._runs[folder], source.name, method.name) if difference == "" else ():
                if difference := version_difference(fit.origin, method.version, self._pipeline_version):
                    differences.append(difference)
                else:
                    offers.append(Offer(folder, fit))
        reason = min(filter(None, differences), key=len, default="")
        return offers, Refusal(method.name, reason) if reason and not offers else None


def in_one_line(refusals: list[Refusal]) -> list[str]:
    """What the terminal says of them; nothing if there are none."""
    subjects: dict[str, dict[str, None]] = defaultdict(dict)
    for refusal in refusals:
        subjects[refusal.reason][refusal.subject] = None
    parts = [f"{', '.join(names)}, because {reason}" for reason, names in subjects.items()]
    return [f"Not reused, and so fitted: {'; '.join(parts)}."] if parts else []


def short_name(folder: str) -> str:
    """A folder's name for a footnote, which ends up in a paper, where the path on someone's machine has no place."""
    path = Path(folder)
    if not path.is_absolute():
        return folder
    return (path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else Path(path.name)).as_posix()


def reused_hashes(folders: list[str]) -> list[str]:
    """Hashes that tell whether these runs are still those that a plan saw."""
    return [
        file_sha256(Path(folder, name).expanduser()) for folder in folders for name in ("scores.csv", "provenance.json")
    ]


def _load(folder: str) -> "StoredRun":
    from smilebench.store.run import read_run  # pandas, which a plan without `reuse` does without

    return read_run(Path(folder))
