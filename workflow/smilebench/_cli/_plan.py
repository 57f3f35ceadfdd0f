"""`smilebench plan`."""

import os
from argparse import Namespace
from collections import Counter, defaultdict
from pathlib import Path

from smilebench._cli._layer_files import layer_files
from smilebench._cli._snakemake_options import checked
from smilebench._paths import use_working_folder
from smilebench.config._config import make_config
from smilebench.config._layers import parse_override, read_layer, replaced_by_presets
from smilebench.pipeline._plan import Plan, make_plan
from smilebench.pipeline._snakemake import is_theory, targets_in


def main(options: Namespace) -> int:
    checked(options.for_snakemake)
    files = [file.resolve() for file in layer_files(options)]
    os.chdir(options.directory or Path())
    use_working_folder()
    config = make_config([*map(read_layer, files), *map(parse_override, options.config)])
    with_theory = any(is_theory(target, config.output) for target in targets_in(options.for_snakemake))
    plan = make_plan(config, with_theory=with_theory)
    print(*replaced_by_presets(files), *plan.reuse_notes, *_account(plan), sep="\n")
    is_stale = plan.reuses_other_code or any(cell.due for cell in plan.cells)
    return int(options.check and is_stale)


def _account(plan: Plan) -> list[str]:
    stored, reused, due = (sum(len(getattr(cell, kind)) for cell in plan.cells) for kind in ("stored", "reused", "due"))
    lines = [f"{len(plan.cells)} cells in {plan.output}: {stored} splits are stored, {reused} reused, {due} to fit."]
    counts: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for cell in plan.cells:
        for reason in cell.due.values():
            counts[cell.method, reason][cell.dataset] += 1
    for (method, reason), datasets in counts.items():
        where = "every dataset" if len(datasets) == len(plan.config.datasets) > 1 else ", ".join(datasets)
        lines.append(f"  {method}: {datasets.total()} to fit on {where}, because {reason}.")
    if plan.theory:
        parts = [*plan.theory.experiments, *plan.theory.diagnostics]
        lines.append(f"Of the theory's {len(parts)} experiments, {sum(part.is_due for part in parts)} are to run.")
    return lines
