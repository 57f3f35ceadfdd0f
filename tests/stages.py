"""A workspace's run without Snakemake: the stages in this process, which is far quicker."""

from argparse import Namespace

from smilebench.config.model import make_config
from smilebench.pipeline import stages
from smilebench.pipeline.plan import make_plan


def plan_of(workspace, with_sweep=False, **overrides):
    return make_plan(make_config([workspace.config, overrides]), with_sweep=with_sweep)


def run_stages(workspace, **overrides):
    """Returns the plan that it carried out."""
    plan = plan_of(workspace, **overrides)
    _fit(plan, plan.needed_sources(), plan.batches)
    stages.tabulate(plan, Namespace(folder=plan.output))
    return plan


def run_sweep(workspace, **overrides):
    """Likewise for the target `sweep`."""
    plan = plan_of(workspace, with_sweep=True, **overrides)
    _fit(plan, plan.sources.values(), plan.sweep.batches)
    stages.sweep(plan, Namespace(folder=plan.output / "sweep"))
    return plan


def _fit(plan, sources, batches):
    plan.folder.mkdir(parents=True)
    for source in sources:
        data, splits = plan.output / source.file, plan.output / source.splits_file
        stages.read(plan, Namespace(dataset=source.name, output=data))
        stages.split(plan, Namespace(data=data, output=splits))
        for batch in (batch for batch in batches if plan.sources[batch.dataset] == source):
            files = {"log": plan.folder / "log", "output": plan.folder / "done"}
            stages.fit(plan, Namespace(batch=batch.name, data=data, splits=splits, program=[], **files))


def due(workspace, **overrides):
    """The splits that a run would fit, by "method@dataset"."""
    cells = plan_of(workspace, **overrides).cells
    return {f"{cell.method}@{cell.dataset}": list(cell.due) for cell in cells if cell.due}
