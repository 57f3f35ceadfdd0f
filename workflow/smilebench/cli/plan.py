"""`smilebench plan`."""

import os
from argparse import Namespace
from collections import Counter, defaultdict
from pathlib import Path

from smilebench._paths import use_working_folder
from smilebench.cli.layer_files import layer_files
from smilebench.cli.snakemake_options import checked
from smilebench.config.layers import parse_override, read_layer, replaced_by_presets
from smilebench.config.model import make_config
from smilebench.pipeline.cells import Cell
from smilebench.pipeline.plan import Plan, make_plan
from smilebench.pipeline.snakemake.invocation import is_sweep, is_table, is_theory, targets_in
from smilebench.pipeline.sweep import SweepPlan


def main(options: Namespace) -> int:
    checked(options.for_snakemake)
    files = [file.resolve() for file in layer_files(options)]
    os.chdir(options.directory or Path())
    use_working_folder()
    config = make_config([*map(read_layer, files), *map(parse_override, options.config)])
    targets = targets_in(options.for_snakemake)
    with_theory = any(is_theory(target, config.output) for target in targets)
    with_sweep = any(is_sweep(target, config.output) for target in targets)
    with_table = not with_sweep or any(is_table(target, config.output) for target in targets)
    plan = make_plan(config, with_theory=with_theory, with_sweep=with_sweep)
    lines = [*replaced_by_presets(files), *plan.notes(), *(_account(plan) if with_table else [])]
    lines += _account_of_sweep(plan, plan.sweep) if plan.sweep else []
    if plan.theory:
        parts = [*plan.theory.experiments, *plan.theory.diagnostics]
        lines.append(f"Of the theory's {len(parts)} experiments, {sum(part.is_due for part in parts)} are to run.")
    print(*lines, sep="\n")
    is_stale = plan.reuses_other_code or any(cell.due for cell in plan.all_cells(with_table))
    return int(options.check and is_stale)


def _totals(cells: list[Cell]) -> str:
    stored, reused, due = (sum(len(getattr(cell, kind)) for cell in cells) for kind in ("stored", "reused", "due"))
    return f"{stored} splits are stored, {reused} reused, {due} to fit."


def _account(plan: Plan) -> list[str]:
    lines = [f"{len(plan.cells)} cells in {plan.output}: {_totals(plan.cells)}"]
    counts: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for cell in plan.cells:
        for reason in cell.due.values():
            counts[cell.method, reason][cell.dataset] += 1
    for (method, reason), datasets in counts.items():
        where = "every dataset" if len(datasets) == len(plan.config.datasets) > 1 else ", ".join(datasets)
        lines.append(f"  {method}: {datasets.total()} to fit on {where}, because {reason}.")
    return lines


def _account_of_sweep(plan: Plan, sweep: SweepPlan) -> list[str]:
    assert plan.config.sweep
    key, swept = plan.config.sweep.key, plan.config.sweep.method
    unlisted = {cell.folder: cell for cell in sweep.cells}
    counts: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for point in sweep.points:
        if cell := unlisted.pop(point.folder, None):
            where = f"{key}={point.value}" if swept in ("", point.method) else "Once for all values"
            for reason in cell.due.values():
                counts[where, reason][point.method] += 1
    lines = [f"The sweep has {len(sweep.points)} points in {len(sweep.cells)} cells: {_totals(sweep.cells)}"]
    for (where, reason), methods in counts.items():
        lines.append(f"  {where}: {methods.total()} to fit of {', '.join(methods)}, because {reason}.")
    return lines
