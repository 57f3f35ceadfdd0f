"""The stages, as jobs, `evaluate` and the tests call them. Each imports its own libraries, since a job pays for those.

download / read  ->  split  ->  fit  ->  score  ->  tabulate  ->  report
"""

from collections.abc import Sequence
from datetime import UTC, datetime
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from smilebench._errors import SetupError, about, say
from smilebench.datasets.dataset import Dataset
from smilebench.pipeline.batches import Batch
from smilebench.pipeline.plan import Plan
from smilebench.pipeline.progress import report_event
from smilebench.store.folder import PAGE, RUN_FILES, SWEEP, TABLES, Folder
from smilebench.store.provenance import all_versions, hardware
from smilebench.store.records import fit_path, write_record

if TYPE_CHECKING:
    from smilebench.datasets.splits import Splits
    from smilebench.store.run import StoredRun


def read(plan: Plan, name: str) -> Dataset:
    """Download or parse a dataset, and store its values."""
    from smilebench.datasets import read as reading

    dataset = reading.read(plan.sources[name], plan.config.mirror, plan.folder / "hosts")
    dataset.save(plan.data_file(name))
    return dataset


def split(plan: Plan, name: str) -> "Splits":
    """Draw a dataset's splits and folds, and store them."""
    from smilebench.datasets import splits as splitting

    with about(f"Dataset {plan.sources[name].name}"):
        splits = splitting.split(Dataset.load(plan.data_file(name)), plan.sources[name].protocol, plan.config.metrics)
    splits.save(plan.splits_file(name))
    return splits


def announce(plan: Plan, name: str, made: "Dataset | Splits") -> None:
    """Say what reading or splitting found."""
    source = plan.sources[name]
    if not isinstance(made, Dataset):
        for note in made.notes:
            say(f"{source.name}: {note}")
        for warning in made.warnings:
            say(f"Warning on {source.name}: {warning}")
    elif source.kind in ("file", "openml"):
        warnings = [f"Warning: {text}" for text in made.warnings]
        say("\n".join([f"Dataset {source.name}:", *made.notes, *made.decisions, *warnings]))


def fit_batch(plan: Plan, batch: Batch, log: Path, program: Sequence[str] = (), in_this_process: bool = False) -> None:
    """Fit one job's splits. `program` is the command of a method that is a rule."""
    from smilebench.pipeline.fitting import diagnose_cell, fit_cell, runner_for

    for cell in batch.cells:
        with runner_for(plan, cell, log, program, in_this_process) as runner:
            (diagnose_cell if batch.diagnostics else fit_cell)(plan, cell, runner)


def tabulate(plan: Plan) -> "StoredRun":
    """Score the splits, and write the run and its tables."""
    from smilebench.pipeline.collect import collect
    from smilebench.reporting.tables.write import write_tables
    from smilebench.store.run import write_run

    run, folder = collect(plan), Folder(plan.output)
    write_run(run, folder)
    with folder.writing(TABLES):
        write_tables(run, plan.output)
    reused = [fit_path(Path(cell.folder), split, reused=True) for cell in plan.cells for split in cell.reused]
    folder.write_stamp("tables", plan.stamp, [*RUN_FILES, *TABLES, *reused])
    return run


def announce_run(run: "StoredRun") -> None:
    """Say what the user should hear of whole cells."""
    for warning in run.provenance.warnings:
        say(f"Warning on {warning}")


def report(plan: Plan) -> None:
    """Write the page, its figures and its statistics."""
    from smilebench.reporting.page.report import write_report
    from smilebench.store.run import read_run

    run, folder = read_run(plan.output), Folder(plan.output)
    with folder.writing(PAGE):
        write_report(run, plan.output, has_theory=plan.targets.theory)
    folder.write_stamp("report", plan.stamp, PAGE)


def sweep(plan: Plan) -> None:
    """Score and draw the sweep's points."""
    from smilebench.pipeline.collect import collect_sweep
    from smilebench.reporting.figures.sweep import write_sweep

    if not plan.sweep:
        raise SetupError("The sweep is planned only when asked for: name the target `sweep`.")
    scores, folder = collect_sweep(plan), Folder(plan.output)
    with folder.writing(SWEEP):
        write_sweep(scores, plan.config, plan.sweep.datasets, plan.sweep.methods, plan.output / "sweep")
    folder.write_stamp("sweep", plan.sweep.stamp, SWEEP)


def experiment(plan: Plan, name: str) -> None:
    """Run one of the theory's experiments."""
    from smilebench.learners.kernels.compile import compile_imported
    from smilebench.theory._fits import Inputs

    assert plan.theory
    part = plan.theory.experiment(name)
    run = import_module(f"smilebench.theory.experiments.{part.name}").run
    compile_imported()
    inputs = Inputs(Dataset.load(plan.data_file(part.dataset)), plan.sources[part.dataset].protocol, plan.config.theory)
    with about(f"theory, {part.name} on {part.dataset}", ValueError):
        write_record(plan.output / part.file, run(inputs))
    report_event(plan, part.file, "ok")


def theory(plan: Plan) -> None:
    """Write the theory's tables, figures and page."""
    from smilebench.theory._page import write_theory

    if not plan.theory:
        raise SetupError("The experiments are planned only when asked for: name the target `theory`.")
    experiments = [(plan.sources[part.dataset], plan.output / part.file) for part in plan.theory.experiments]
    diagnostics = [(plan.methods[part.name], plan.output / part.file) for part in plan.theory.diagnostics]
    provenance = {
        "stamp": plan.theory.stamp,
        "keys": plan.theory.named_keys(),
        "created": datetime.now(UTC).isoformat(timespec="seconds"),
        "settings": plan.config.theory,
        "protocol": plan.config.for_theory().protocol,
        "datasets": {source.name: source.identity for source, _ in experiments},
        "versions": all_versions(plan.theory.versions),
        **plan.started_by,
        "hardware": hardware(),
    }
    folder = Folder(plan.output)
    with folder.staging("theory") as staged:
        has_report = plan.targets.table or (plan.output / "report.html").is_file()
        write_theory(plan.config.for_theory(), experiments, diagnostics, provenance, staged / "theory", has_report)
        folder.write_stamp("theory", plan.theory.stamp, folder.move_in(staged))
    if not plan.targets.table and folder.has_stamp("report", plan.stamp):
        report(plan)  # so that it links here
