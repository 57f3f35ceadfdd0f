"""Decide for each split whether it is stored, can be reused, or is due, and why."""

import functools
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path

from smilebench._errors import Damaged
from smilebench._files import PUBLISHED, slug
from smilebench.config.methods import Method
from smilebench.config.model import Config
from smilebench.config.settings import Settings
from smilebench.config.sources import Source
from smilebench.metrics import METRICS
from smilebench.pipeline.reuse import EarlierRuns, Offer, Refusal, short_name
from smilebench.store.code import Code
from smilebench.store.fingerprint.code_text import input_hash
from smilebench.store.keys import cell_key
from smilebench.store.provenance import Provenance
from smilebench.store.records import NEEDS_ANGLES, NEEDS_MAP, Fit, fit_path, read_fit
from smilebench.store.reuse import library_difference, settings_difference, source_difference, version_difference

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
    """Plans one cell at a time, and gathers what the user should hear of them."""

    def __init__(self, config: Config, pipeline: Code) -> None:
        self._config, self._pipeline = config, pipeline
        self._previous = _previous_run(config.output)
        self._earlier = EarlierRuns(config.reused_folders, pipeline.version)
        self.footnotes: list[str] = []  # on results that are reused
        self.refusals: list[Refusal] = []
        self.damage: list[str] = []

    def plan(self, source: Source, method: Method, code: Code, in_table: bool = True) -> Cell:
        """A cell that is not `in_table` is a sweep's, which earlier runs are not expected to have."""
        key = cell_key(source, method.settings, code, self._pipeline)
        cell = Cell(source.name, method.name, f"cells/{slug(source.name)}/{slug(method.name)}-{key}")
        splits = range(source.protocol.n_splits)
        if method.name in self._config.refit:
            cell.due.update(dict.fromkeys(splits, "`refit` names it"))
            return replace(cell, seconds=self._seconds(source, method))
        offered, refusals = self._offered(source, method)
        for split in splits:
            fit, absence = self._stored(fit_path(self._config.output / cell.folder, split))
            reason = _why_again(fit, method.settings, self._config) if fit else absence
            has_own_result = fit and fit.status == "ok" and not reason
            if split in offered and not has_own_result:
                cell.reused[split] = self._take(offered[split], code)
            elif fit and not reason:
                cell.stored[split] = fit.plan
            elif in_table:
                cell.due[split] = reason or self._what_changed(source, method, code, cell, split)
            else:
                cell.due[split] = reason or "it is not stored"
        if cell.due and in_table:
            self.refusals += refusals
        return replace(cell, seconds=self._seconds(source, method) if cell.due else None)

    def _seconds(self, source: Source, method: Method) -> float | None:
        """From this folder's last run or a published one, if it had the same data, protocol and settings."""
        for run in filter(None, [self._previous, *(_published() if source.kind == "download" else [])]):
            if source_difference(source, run) == "" and settings_difference(method, run, source.name) == "":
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

    def _offered(self, source: Source, method: Method) -> tuple[dict[int, Offer], list[Refusal]]:
        """By split, the first of the earlier runs' results that can serve; and why others cannot."""
        offers, refusal = self._earlier.offers(source, method)
        offered: dict[int, Offer] = {}
        refusals = [refusal] if refusal else []
        splits = f"splits of {method.name} on {source.name}"
        for offer in offers:
            fit = offer.fit
            if fit.status != "ok" or _is_retried(fit, method.settings, self._config):
                refusals.append(Refusal(splits, "they have no result there"))
            elif file := _edited_file(fit):
                refusals.append(Refusal(method.name, f"{file} differs"))
            elif metric := _lacking_metric(fit, method.settings, self._config):
                refusals.append(Refusal(method.name, f"the reused run holds nothing to compute {metric} from"))
            else:
                offered.setdefault(fit.split, offer)
        return offered, refusals

    def _take(self, offer: Offer, code: Code) -> str:
        if difference := library_difference(offer.fit.origin, code.libraries):
            self.footnotes.append(f"Reuse of {short_name(offer.folder)}: {difference}.")
        return offer.folder

    def _what_changed(self, source: Source, method: Method, code: Code, cell: Cell, split: int) -> str:
        """Since the run that last wrote its tables to this folder."""
        previous = self._previous
        cells = {(old.dataset, old.method): old for old in previous.cells} if previous else {}
        old = cells.get((source.name, method.name))
        if not previous or not old or old.folder == cell.folder or split >= len(old.origins):
            return "it is not stored"
        origin = previous.origins[old.origins[split]]
        libraries = {*origin.versions, *code.libraries}
        changed = sorted(name for name in libraries if origin.versions.get(name) != code.libraries.get(name))
        return (
            source_difference(source, previous)
            or settings_difference(method, previous)
            or version_difference(origin, method.version, self._pipeline.version)
            or (f"the version of {', '.join(changed)} differs" if changed else "it is not stored")
        )


def contents(cells: Iterable[Cell], run_id: str) -> list[object]:
    """The cells' results, for a stamp. A split is known by the run that fits it, so the next plan has the same."""
    return [[cell.folder, cell.reused, cell.stored | dict.fromkeys(cell.due, run_id)] for cell in cells]


def _why_again(fit: Fit, settings: Settings, config: Config) -> str:
    """Empty if the stored split stands."""
    if fit.sizes and fit.sizes.beyond(settings.limits):
        return ""
    if fit.status == "skipped" and fit.reason not in (NEEDS_MAP, NEEDS_ANGLES):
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
        if METRICS[name].is_scored_at_fit:
            if name in settings.metrics_at_fit and name not in (*fit.scores, *fit.unscored):
                return name
        elif not fit.predictions and name not in fit.scores:
            return name
    return None


def _edited_file(fit: Fit) -> str | None:
    return next((name for name, known in fit.loaded.items() if input_hash(Path(name)) != known), None)


def _previous_run(output: Path) -> Provenance | None:
    try:
        return Provenance.load(output)
    except (FileNotFoundError, Damaged):
        return None


@functools.cache
def _published() -> list[Provenance | None]:
    return list(map(_previous_run, PUBLISHED))


def expected_seconds(cells: Iterable[Cell]) -> float | None:
    """The time of the due splits. None unless each is known, and they take longer than starting a job does."""
    each = [None if cell.seconds is None else cell.seconds * len(cell.due) for cell in cells if cell.due]
    total = sum(filter(None, each))
    return total if None not in each and total > _FEWEST_SECONDS else None
