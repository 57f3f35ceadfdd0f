"""Carry out a plan without Snakemake: the same stages and the same batches, in the order of the rules."""

import sys
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path

import smilebench
from smilebench._errors import say
from smilebench.datasets.dataset import Dataset
from smilebench.pipeline import stages
from smilebench.pipeline.batches import Batch
from smilebench.pipeline.plan import Plan
from smilebench.pipeline.processes import in_new_processes
from smilebench.pipeline.progress import Progress
from smilebench.pipeline.session import holding, refuse_edited_downloads
from smilebench.store.code import Code
from smilebench.store.folder import SWEEP, Folder
from smilebench.store.run import StoredRun


def carry_out(plan: Plan, cores: int, in_memory: Mapping[str, Dataset], warn: Callable[[str], None]) -> StoredRun:
    """All stages up to the tables and the sweep. `in_memory` are the datasets that need no reading, by name."""
    say(plan.announcement())
    refuse_edited_downloads(plan)
    with holding(plan):
        # Every dataset first, so that a fault in the last comes before any fit.
        remarks = [remark for name in _datasets(plan) for remark in _read_and_split(plan, name, in_memory)]
        for remark in dict.fromkeys([*plan.notes(), *remarks]):
            warn(remark)
        with Progress(plan, sys.stderr, as_bar=True):
            _fit_batches(plan, cores)
        run = stages.tabulate(plan)
        Folder(plan.output).remove(SWEEP)
        if plan.sweep:
            stages.sweep(plan)
    return run


def _datasets(plan: Plan) -> list[str]:
    in_batches = (name for batch in plan.all_batches() for name in batch.datasets)
    return list(dict.fromkeys([*plan.needed_datasets(), *in_batches]))


def _read_and_split(plan: Plan, name: str, in_memory: Mapping[str, Dataset]) -> list[str]:
    """Returns their warnings."""
    source, file = plan.sources[name], plan.data_file(name)
    if source.name in in_memory:
        in_memory[source.name].save(file)
    steps = [stages.split] if file.exists() else [stages.read, stages.split]
    calls = [partial(step, _for_sending(plan, []), name) for step in steps]
    if _was_edited(plan.pipeline):
        *_, splits = in_new_processes(calls, sys.path)
    else:
        *_, splits = [call() for call in calls]
    for note in splits.notes:
        say(f"{source.name}: {note}")
    dataset = in_memory.get(source.name) or Dataset.load(file)
    return [f"{source.name}: {text}" for text in (*dataset.decisions, *dataset.warnings, *splits.warnings)]


def _fit_batches(plan: Plan, cores: int) -> None:
    apart = [batch for batch in plan.all_batches() if cores > 1 or _needs_new_process(plan, batch)]
    calls = [partial(stages.fit_batch, _for_sending(plan, _methods(each)), each, _log(plan, each)) for each in apart]
    in_new_processes(calls, sys.path, cores)  # first, since it may refuse an object
    for batch in plan.all_batches():
        if batch not in apart:
            stages.fit_batch(plan, batch, _log(plan, batch), in_this_process=True)


def _needs_new_process(plan: Plan, batch: Batch) -> bool:
    """The caller's process cannot stop a method, and may hold an older form of its code."""
    for name in _methods(batch):
        settings = plan.methods[name].settings
        if settings.time_limit or settings.is_imported or _was_edited(plan.code[name]):
            return True
    return _was_edited(plan.pipeline)


def _was_edited(code: Code) -> bool:
    """Since this process imported smilebench."""
    return any(Path(file).stat().st_mtime > smilebench._IMPORTED_AT for file in code.files)


def _methods(batch: Batch) -> set[str]:
    return {cell.method for cell in batch.cells}


def _log(plan: Plan, batch: Batch) -> Path:
    return plan.output / "logs" / "fit" / f"{batch.name}.log"


def _for_sending(plan: Plan, methods: Iterable[str]) -> Plan:
    """With these methods alone, since the others may hold what cannot be sent to another process."""
    config = replace(plan.config, method_definitions={})
    return replace(plan, methods={name: plan.methods[name] for name in methods}, config=config, sweep=None)
