"""`smilebench plan`."""

from argparse import Namespace
from collections import Counter, defaultdict

from smilebench.cli.run import request_of
from smilebench.pipeline.cells import Cell, expected_seconds
from smilebench.pipeline.plan import Plan
from smilebench.pipeline.sweep import SweepPlan


def main(options: Namespace) -> int:
    """Print what a run would fit, and why."""
    request = request_of(options)
    plan = request.plan
    lines = [*request.remarks, plan.announcement(), *plan.notes(), *(_account(plan) if plan.targets.table else [])]
    lines += _account_of_sweep(plan.sweep) if plan.sweep else []
    if seconds := expected_seconds(plan.all_cells()):
        lines.append(f"By the stored and published times, the fits take about {seconds / 60:.1f} processor minutes.")
    due: list[object] = [cell for cell in plan.all_cells() if cell.due]
    if plan.theory:
        due += plan.theory.due()
        n_parts = len(plan.theory.named_keys())
        lines.append(f"Of the theory's {n_parts} experiments, {len(plan.theory.due())} are to run.")
    if plan.targets.data:
        unread = [name for name in plan.config.datasets if not (request.directory / plan.data_file(name)).exists()]
        due += unread
        lines.append(f"Of the {len(plan.config.datasets)} datasets, {len(unread)} are to be read.")
    print(*lines, sep="\n")
    return int(options.check and bool(due))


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


def _account_of_sweep(sweep: SweepPlan) -> list[str]:
    unlisted = {cell.folder: cell for cell in sweep.cells}
    counts: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for point in sweep.points:
        if cell := unlisted.pop(point.folder, None):
            for reason in cell.due.values():
                counts[point.setting or "Once for all values", reason][point.method] += 1
    lines = [f"The sweep has {len(sweep.points)} points in {len(sweep.cells)} cells: {_totals(sweep.cells)}"]
    for (where, reason), methods in counts.items():
        lines.append(f"  {where}: {methods.total()} to fit of {', '.join(methods)}, because {reason}.")
    return lines
