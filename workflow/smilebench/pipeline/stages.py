"""What each rule does. A stage imports its own libraries, since every job pays for its imports."""

from argparse import Namespace
from datetime import UTC, datetime
from importlib import import_module
from pathlib import Path

from smilebench._errors import SetupError, say
from smilebench._files import slug
from smilebench.config.sources import Source
from smilebench.datasets.dataset import Dataset
from smilebench.pipeline.plan import Plan
from smilebench.pipeline.progress import report_done
from smilebench.pipeline.seals import seal
from smilebench.store.records import fit_path, write_record


def read(plan: Plan, job: Namespace) -> None:
    from smilebench.datasets.read import read

    source = _source(plan, job.dataset)
    dataset = read(source, plan.config.mirror, plan.folder / "hosts")
    if source.kind == "file":
        say("\n".join([f"Dataset {source.name}:", *dataset.notes, *(f"Warning: {text}" for text in dataset.warnings)]))
    dataset.save(job.output)


def split(plan: Plan, job: Namespace) -> None:
    from smilebench.datasets.split_file import split

    # In a sweep one dataset has several protocols, which only the key in the file's name tells apart.
    source = next(source for source in plan.sources.values() if Path(source.splits_file).name == job.output.name)
    try:
        splits = split(Dataset.load(job.data), source.protocol)
    except SetupError as error:
        raise SetupError(f"Dataset {source.name}: {error}") from error
    for warning in splits.warnings:
        say(f"Warning on {source.name}: {warning}")
    splits.save(job.output)


def fit(plan: Plan, job: Namespace) -> None:
    from smilebench.datasets.split_file import Splits
    from smilebench.pipeline.fitting import fit_cell, worker_for

    batch, dataset, splits = plan.batch(job.batch), Dataset.load(job.data), Splits.load(job.splits)
    if batch.diagnostics:
        _diagnose(plan, job, next(iter(batch.splits)), dataset)
    else:
        cells = {cell.method: cell for cell in plan.all_cells() if cell.dataset == batch.dataset}
        for name, numbers in batch.splits.items():
            folder = plan.output / cells[name].folder
            with worker_for(plan.methods[name].settings, plan.code[name], job.log, folder, job.program) as worker:
                for result in fit_cell(plan, cells[name], numbers, dataset, splits, worker):
                    report_done(plan, cells[name].folder, result.status)
    job.output.touch()


def tabulate(plan: Plan, job: Namespace) -> None:
    from smilebench.pipeline.collect import collect
    from smilebench.reporting.tables.write import write_tables

    run = collect(plan)
    run.save(job.folder)
    files = [job.folder / name for name in ("scores.csv", "provenance.json", "run.yaml", "requirements.txt")]
    files += [fit_path(job.folder / cell.folder, split, reused=True) for cell in plan.cells for split in cell.reused]
    seal(job.folder, "tables", plan.stamp, [*files, *write_tables(run, job.folder)])


def report(plan: Plan, job: Namespace) -> None:
    from smilebench.reporting.page.report import write_report
    from smilebench.store.run import load

    seal(job.folder, "report", plan.stamp, write_report(load(job.folder), job.folder))


def sweep(plan: Plan, job: Namespace) -> None:
    from smilebench.pipeline.collect import collect_sweep
    from smilebench.reporting.figures.sweep import write_sweep

    if not plan.sweep:
        raise SetupError("The sweep is planned only when asked for: name the target `sweep`.")
    write_sweep(collect_sweep(plan), plan.config, plan.sweep.datasets, plan.sweep.methods, job.folder)
    seal(plan.output, "sweep", plan.sweep.stamp, [job.folder / f"sweep.{suffix}" for suffix in ("csv", "pdf", "png")])


def experiment(plan: Plan, job: Namespace) -> None:
    from smilebench.learners.kernels.compile import compile_imported
    from smilebench.theory._fits import Inputs

    assert plan.theory
    part = next(part for part in plan.theory.experiments if Path(part.file).stem == job.part)
    run = import_module(f"smilebench.theory.experiments.{part.name}").run
    compile_imported()
    try:
        tables = run(Inputs(Dataset.load(job.data), plan.sources[part.dataset].protocol, plan.config.theory))
    except (SetupError, ValueError) as error:
        raise SetupError(f"theory, {part.name} on {part.dataset}: {error}") from error
    write_record(job.output, tables)
    report_done(plan, part.file, "ok")


def theory(plan: Plan, job: Namespace) -> None:
    from smilebench.store.environment import all_versions, hardware
    from smilebench.theory._page import TheoryRun, write_theory

    if not plan.theory:
        raise SetupError("The experiments are planned only when asked for: name the target `theory`.")
    experiments = [(plan.sources[part.dataset], plan.output / part.file) for part in plan.theory.experiments]
    diagnostics = [(plan.methods[part.name], plan.output / part.file) for part in plan.theory.diagnostics]
    provenance = {
        "manifest": plan.theory.stamp,
        "keys": plan.theory.named_keys(),
        "created": datetime.now(UTC).isoformat(timespec="seconds"),
        "settings": plan.config.theory,
        "protocol": plan.config.protocol,
        "datasets": {source.name: source.identity for source, _ in experiments},
        "versions": all_versions(plan.theory.versions),
        "command": plan.command,
        "commit": plan.commit,
        "smilebench_commit": plan.smilebench_commit,
        "hardware": hardware(),
    }
    write_theory(TheoryRun(plan.config, experiments, diagnostics, provenance), job.folder)
    seal(plan.output, "theory", plan.theory.stamp, job.folder.iterdir())


def _diagnose(plan: Plan, job: Namespace, method: str, dataset: Dataset) -> None:
    from smilebench.pipeline.fitting import require_unchanged, worker_for
    from smilebench.theory.experiments.method_diagnostics import diagnose

    assert plan.theory
    part = next(part for part in plan.theory.diagnostics if part.name == method)
    settings, file = plan.methods[method].settings, plan.output / part.file
    with worker_for(settings, plan.code[method], job.log, file.parent, job.program) as worker:
        tables = diagnose(dataset, plan.sources[part.dataset].protocol, settings, worker, plan.config)
    require_unchanged(plan.code[method])
    write_record(file, tables)
    report_done(plan, part.file, "ok")


def _source(plan: Plan, wildcard: str) -> Source:
    return next(source for name, source in plan.sources.items() if slug(name) == wildcard)
