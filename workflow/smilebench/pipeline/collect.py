"""Gather a plan's splits, fitted and reused, into a Run or into the scores of a sweep."""

from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

import pandas as pd

from smilebench._errors import SetupError
from smilebench.config.methods import Method
from smilebench.config.sources import Source
from smilebench.datasets.dataset import Dataset
from smilebench.datasets.splits import Splits
from smilebench.pipeline.cautions import cautions
from smilebench.pipeline.cells import Cell
from smilebench.pipeline.plan import Plan
from smilebench.pipeline.reuse import reused_hashes, short_name
from smilebench.store.folder import Folder
from smilebench.store.provenance import CellInfo, Provenance, hardware
from smilebench.store.records import Fit, Origin, fit_path, read_fit, write_record
from smilebench.store.run import StoredRun, named, read_run, stored_fits
from smilebench.store.scores import rows_of, score_table


def collect(plan: Plan) -> StoredRun:
    """The plan's run. What is reused is copied into its folder, so that it stands alone."""
    config, earlier = plan.config, _earlier_runs(plan)
    sources = {name: _with_summary(plan, plan.sources[name], earlier) for name in config.datasets}
    rows, cells, warnings = [], [], []
    origins: list[Origin] = []
    sampled: dict[str, list[str]] = {cell.method: [] for cell in plan.cells}
    for cell in plan.cells:
        settings = plan.methods[cell.method].settings
        records = _fits(plan, cell, earlier)
        for fit in (fit for fit in records if fit.split in cell.reused):
            write_record(fit_path(plan.output / cell.folder, fit.split, reused=True), fit)
        fits = [fit.under(settings) for fit in records]
        remarks = list(cautions(settings, fits))
        warnings += [f"{cell.method} on {cell.dataset}: {remark}" for remark in remarks]
        rows += rows_of(cell.dataset, cell.method, [_with_remarks(fit, remarks) for fit in fits], config.metrics)
        cells.append(_cell_info(cell, fits, origins))
        if any(fit.sizes and fit.sizes.rows > (settings.sample or fit.sizes.rows) for fit in fits):
            sampled[cell.method].append(plan.sources[cell.dataset].label)
    provenance = Provenance(
        stamp=plan.stamp,
        created=datetime.now(UTC).isoformat(timespec="seconds"),
        focus=config.focus,
        notes=plan.footnotes,
        config=config.written,
        protocol=config.protocol,
        departures=config.departures(),
        pipeline=plan.pipeline.version,
        versions=plan.versions,
        hardware=hardware(),
        datasets=list(sources.values()),
        methods=[_with_sample_note(plan.methods[name], datasets) for name, datasets in sampled.items()],
        cells=cells,
        origins=origins,
        warnings=warnings,
        **plan.started_by,
    )
    return StoredRun(score_table(rows, config.metrics), provenance, plan.output)


def collect_sweep(plan: Plan) -> pd.DataFrame:
    """The columns of scores.csv and the swept keys. A cell that serves several points has rows at each."""
    assert plan.sweep
    metrics, earlier, scored = plan.config.metrics, _earlier_runs(plan), {}
    for cell in plan.sweep.cells:
        fits = [fit.under(plan.methods[cell.method].settings) for fit in _fits(plan, cell, earlier)]
        scored[cell.folder] = rows_of(cell.dataset, cell.method, fits, metrics)
    pairs = [(point, row) for point in plan.sweep.points for row in scored[point.folder]]
    scores = score_table((row | {"dataset": point.dataset, "method": point.method} for point, row in pairs), metrics)
    return scores.join(pd.DataFrame([point.values for point, _ in pairs]))


def _earlier_runs(plan: Plan) -> dict[str, StoredRun]:
    folders = plan.config.reused_folders
    earlier = {folder: read_run(Path(folder)) for folder in folders}
    if reused_hashes(folders) != plan.reuse_hashes:
        raise SetupError(f"{' or '.join(folders)} changed after this run began. Run it again.")
    return earlier


def _fits(plan: Plan, cell: Cell, earlier: dict[str, StoredRun]) -> list[Fit]:
    folder = plan.output / cell.folder
    fits = [read_fit(fit_path(folder, split)) for split in (*cell.stored, *cell.due)]
    for name in dict.fromkeys(cell.reused.values()):
        theirs = stored_fits(earlier[name], plan.sources[cell.dataset].name, plan.methods[cell.method].name)
        fits += [fit for fit in theirs if cell.reused.get(fit.split) == name]
    return sorted(fits, key=lambda fit: fit.split)


def _with_remarks(fit: Fit, remarks: list[str]) -> Fit:
    return replace(fit, warnings=" | ".join(dict.fromkeys(filter(None, [*fit.warnings.split(" | "), *remarks]))))


def _cell_info(cell: Cell, fits: list[Fit], origins: list[Origin]) -> CellInfo:
    """Adds to `origins` those that it lacks."""
    for fit in fits:
        if fit.origin not in origins:
            origins.append(fit.origin)
    own = [fit.wall_seconds for fit in fits if fit.split not in cell.reused]
    return CellInfo(
        dataset=cell.dataset,
        method=cell.method,
        folder=cell.folder,
        reused_from=", ".join(dict.fromkeys(map(short_name, cell.reused.values()))) or None,
        job_seconds=round(sum(own), 2) if own else None,
        reused_splits=list(cell.reused),
        origins=[origins.index(fit.origin) for fit in fits],
    )


def _with_summary(plan: Plan, source: Source, earlier: dict[str, StoredRun]) -> Source:
    suppliers = [name for cell in plan.cells if cell.dataset == source.name for name in cell.reused.values()]
    theirs = {name: named(source.name, earlier[name].provenance.datasets, "dataset") for name in suppliers}
    if source.name not in plan.needed_datasets():
        name, other = next(iter(theirs.items()))
        Folder(plan.output).copy_in(earlier[name].folder, [other.file, other.splits_file])
        file, splits_file = other.file or source.file, other.splits_file or source.splits_file
        return replace(source, summary=other.summary, file=file, splits_file=splits_file)
    summary = Dataset.load(plan.output / source.file).summary()
    for name, other in theirs.items():
        if other.summary and other.summary.shape != summary.shape:
            raise SetupError(
                f"{name} read other rows or classes from the file of {source.name}. Remove it from `reuse`."
            )
    splits = Splits.load(plan.output / source.splits_file)
    notes, warnings = [*summary.notes, *splits.notes], [*summary.warnings, *splits.warnings]
    training_rows = max(len(split.train) for split in splits.each)
    return replace(source, summary=replace(summary, notes=notes, warnings=warnings, training_rows=training_rows))


def _with_sample_note(method: Method, datasets: list[str]) -> Method:
    if not datasets:
        return method
    note = f"On {', '.join(datasets)} it learns from a sample of {method.settings.sample:,} of the training rows."
    return replace(method, notes=[*method.notes, note])
