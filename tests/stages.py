"""A workspace's run without Snakemake: the stages in this process, which is far quicker."""

from smilebench.config.model import make_config
from smilebench.pipeline import stages
from smilebench.pipeline.plan import Targets, make_plan
from smilebench.pipeline.session import holding


def plan_of(workspace, with_sweep=False, **overrides):
    return make_plan(make_config([workspace.config, overrides]), Targets(sweep=with_sweep))


def run_stages(workspace, **overrides):
    """Returns the plan that it carried out."""
    plan = plan_of(workspace, **overrides)
    return _carry_out(plan, plan.needed_datasets(), plan.batches, _tabulate)


def run_sweep(workspace, **overrides):
    """Likewise for the target `sweep`."""
    plan = plan_of(workspace, with_sweep=True, **overrides)
    return _carry_out(plan, plan.sources, plan.sweep.batches, stages.sweep)


def _tabulate(plan):
    stages.announce_run(stages.tabulate(plan))


def _carry_out(plan, datasets, batches, last_stage):
    with holding(plan):
        for name in datasets:
            stages.read(plan, name)
            stages.split(plan, name)
        for batch in batches:
            stages.fit_batch(plan, batch, plan.folder / "log")
        last_stage(plan)
    return plan


def due(workspace, **overrides):
    """The splits that a run would fit, by "method@dataset"."""
    cells = plan_of(workspace, **overrides).cells
    return {f"{cell.method}@{cell.dataset}": list(cell.due) for cell in cells if cell.due}
