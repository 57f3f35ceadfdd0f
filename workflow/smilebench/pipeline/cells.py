"""Decide for each split whether it is stored, can be reused, or is due, and why."""

import functools
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from smilebench._errors import Damaged
from smilebench._files import PUBLISHED, file_sha256, slug
from smilebench.config.methods import Method
from smilebench.config.model import Config
from smilebench.config.settings import Settings
from smilebench.config.sources import Source
from smilebench.metrics import METRICS
from smilebench.store.fingerprint.code import Code, cell_key, evaluation_code
from smilebench.store.fingerprint.code_text import code_hash
from smilebench.store.provenance import Provenance
from smilebench.store.records import NEEDS_MAP, Fit, fit_path, read_fit
from smilebench.store.reuse import OTHER_CODE, method_difference, origin_differences, source_difference

if TYPE_CHECKING:
    from smilebench.store.run import StoredRun

_FEWEST_SECONDS = 5


@dataclass(frozen=True)
class Cell:
    """One method on one dataset. Each of its splits is in one of the three mappings."""

    dataset: str  # a key of the plan's `sources`
    method: str  # and of its `methods`
    folder: str  # relative to the run's folder
    stored: dict[int, str] = field(default_factory=dict)  # by which run
    reused: dict[int, str] = field(default_factory=dict)  # from which folder
    due: dict[int, str] = field(default_factory=dict)  # why
    seconds: float | None = None  # that a split has taken before, if that is known


class CellPlanner:
    def __init__(self, config: Config) -> None:
        self._config = config
        self._previous = _previous_run(config.output)
        self._earlier = {folder: _load(folder) for folder in config.reused_folders}
        self.reuse_notes: list[str] = []
        self.origin_notes: list[str] = []  # those of `reuse_notes` that are about results which were taken
        self.damage: list[str] = []
        self.reuses_other_code = False
        self._evaluation_code = evaluation_code()

    def earlier_sources(self) -> list[Source]:
        runs = [self._previous, *(run.provenance for run in self._earlier.values())]
        return [source for run in runs if run for source in run.datasets]

    def plan(self, source: Source, method: Method, code: Code, in_table: bool = True) -> Cell:
        folder = f"cells/{slug(source.name)}/{slug(method.name)}-{cell_key(source, method.settings, code)}"
        cell, splits = Cell(source.name, method.name, folder), range(source.protocol.n_splits)
        if method.name in self._config.refit:
            cell.due.update(dict.fromkeys(splits, "`refit` names it"))
            return replace(cell, seconds=self._seconds(source, method, code))
        offered, refusals = self._offered(source, method, code)
        for split in splits:
            fit, absence = self._stored(fit_path(self._config.output / folder, split))
            reason = _why_again(fit, method.settings, self._config) if fit else absence
            if split in offered and (reason != "" or (fit and fit.status != "ok")):
                cell.reused[split] = self._take(*offered[split], code)
            elif fit and not reason:
                cell.stored[split] = fit.plan
            elif in_table:
                cell.due[split] = reason or self._what_changed(source, method, code, cell, split)
            else:
                cell.due[split] = reason or "it is not stored"
        if len(cell.reused) < len(splits):
            self.reuse_notes += refusals
        return replace(cell, seconds=self._seconds(source, method, code) if cell.due else None)

    def _seconds(self, source: Source, method: Method, code: Code) -> float | None:
        """From this folder's last run or a published one, if it had the same data, protocol and settings."""
        for run in filter(None, [self._previous, *(_published() if source.kind == "download" else [])]):
            if source_difference(source, run) == "" and method_difference(method, code, run, source.name) in (
                "",
                OTHER_CODE,
            ):
                old = next(old for old in run.cells if (old.dataset, old.method) == (source.name, method.name))
                if old.job_seconds:
                    return old.job_seconds / (len(old.origins) - len(old.reused_splits))
        return None

    def _stored(self, path: Path) -> tuple[Fit | None, str | None]:
        try:
            return read_fit(path), None
        except FileNotFoundError:
            return None, None
        except Damaged as error:
            self.damage.append(str(error))
            return None, "its record is damaged"

    def _offered(self, source: Source, method: Method, code: Code) -> tuple[dict[int, tuple[str, Fit]], list[str]]:
        """By split, the first of the earlier runs that has a matching result; and why the runs have no others."""
        offered: dict[int, tuple[str, Fit]] = {}
        refusals = []
        in_each = {folder: source_difference(source, run.provenance) for folder, run in self._earlier.items()}
        for folder, run in self._earlier.items():
            from smilebench.store.run import stored_fits

            in_data = in_each[folder]
            if in_data != "" and "" in in_each.values():  # the run that has the data says what there is to say
                continue
            in_method = method_difference(method, code, run.provenance, source.name)
            differences = ((source.name, in_data), (method.name, in_method))
            reasons = [f"{name} is fitted anew, because {difference}" for name, difference in differences if difference]
            for fit in stored_fits(run, source.name, method.name) if in_data == in_method == "" else ():
                if fit.status != "ok" or _edited_file(fit) or _is_retried(fit, method.settings, self._config):
                    reasons.append(f"splits of {method.name} on {source.name} have no valid result there")
                elif metric := _lacking_metric(fit, method.settings, self._config):
                    reasons.append(f"it holds nothing to compute {metric} from, so splits are fitted anew")
                else:
                    offered.setdefault(fit.split, (folder, fit))
            refusals += [_note(folder, reason) for reason in reasons]
        return offered, refusals

    def _take(self, folder: str, fit: Fit, code: Code) -> str:
        self.reuses_other_code |= fit.origin.evaluation_code != self._evaluation_code
        for difference in origin_differences(fit.origin, self._evaluation_code, code.versions):
            self.reuse_notes.append(_note(folder, difference))
            self.origin_notes.append(_note(folder, difference))
        return folder

    def _what_changed(self, source: Source, method: Method, code: Code, cell: Cell, split: int) -> str:
        """Since the run that last wrote its tables to this folder."""
        previous = self._previous
        cells = {(old.dataset, old.method): old for old in previous.cells} if previous else {}
        old = cells.get((source.name, method.name))
        if not previous or not old or old.folder == cell.folder or split >= len(old.origins):
            return "it is not stored"
        if previous.format_version == 1:
            return "it is stored in format 1; `reuse` can take it into another output_dir"
        versions = previous.origins[old.origins[split]].versions
        changed = [name for name in {*versions, *code.versions} if versions.get(name) != code.versions.get(name)]
        return (
            source_difference(source, previous)
            or method_difference(method, code, previous)
            or (f"the version of {', '.join(sorted(changed))} differs" if changed else "the shared code differs")
        )


def _note(folder: str, text: str) -> str:
    return f"Reuse of {short_name(folder)}: {text}."


def short_name(folder: str) -> str:
    """A footnote ends up in a paper, where the path on someone's machine has no place."""
    path = Path(folder)
    if not path.is_absolute():
        return folder
    return (path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else Path(path.name)).as_posix()


def contents(cells: Iterable[Cell], run_id: str) -> list[object]:
    """For a stamp. A split is known by the run that fits it, so the next plan, which finds it stored, has the same."""
    return [[cell.folder, cell.reused, cell.stored | dict.fromkeys(cell.due, run_id)] for cell in cells]


def reused_hashes(folders: list[str]) -> list[str]:
    return [
        file_sha256(Path(folder, name).expanduser()) for folder in folders for name in ("scores.csv", "provenance.json")
    ]


def _why_again(fit: Fit, settings: Settings, config: Config) -> str:
    """Empty if the stored split stands."""
    if fit.sizes and fit.sizes.beyond(settings.limits):
        return ""
    if fit.status == "skipped" and fit.reason != NEEDS_MAP:
        return "it is now within its limits"
    if fit.status == "timeout" and fit.time_limit != settings.time_limit:
        return "it timed out under another time_limit"
    if fit.is_transient or _is_retried(fit, settings, config):
        return "its failure is retried"
    if fit.status == "ok" and (metric := _lacking_metric(fit, settings, config)):
        return f"{metric} was not computed as its fit ended"
    edited = _edited_file(fit)
    return f"{edited} differs" if edited else ""


def _is_retried(fit: Fit, settings: Settings, config: Config) -> bool:
    """A result that a lower time limit has made NA is a failure too."""
    has_failed = fit.under(settings).status in ("failed", "timeout")
    return has_failed and (config.retry_failed or config.stop_on_failure)


def _lacking_metric(fit: Fit, settings: Settings, config: Config) -> str | None:
    for name in config.metrics:
        if METRICS[name].needs_map:
            if name in settings.map_metrics and name not in fit.map_metrics:
                return name
        elif not fit.predictions and name not in fit.scores:
            return name
    return None


def _edited_file(fit: Fit) -> str | None:
    paths = {Path(name): known for name, known in fit.loaded.items()}
    return next((str(path) for path, known in paths.items() if not path.is_file() or code_hash(path) != known), None)


def _previous_run(output: Path) -> Provenance | None:
    try:
        return Provenance.load(output)
    except (FileNotFoundError, Damaged):
        return None


@functools.cache
def _published() -> list[Provenance | None]:
    return list(map(_previous_run, PUBLISHED))


def expected_seconds(cells: Iterable[Cell]) -> float | None:
    """For the due splits. None unless each is known, and they take longer than starting a job does."""
    each = [None if cell.seconds is None else cell.seconds * len(cell.due) for cell in cells if cell.due]
    total = sum(filter(None, each))
    return total if None not in each and total > _FEWEST_SECONDS else None


def _load(folder: str) -> "StoredRun":
    from smilebench.store.run import read_run  # pandas, which a plan without `reuse` does without

    return read_run(Path(folder))
