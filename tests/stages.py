"""A workspace's run without Snakemake: the stages in this process, which is far quicker."""

from argparse import Namespace

from smilebench.config._config import make_config
from smilebench.pipeline import _stages
from smilebench.pipeline._plan import make_plan


def plan_of(workspace, **overrides):
    return make_plan(make_config([workspace.config, overrides]))


def run_stages(workspace, **overrides):
    """Returns the plan that it carried out."""
    plan = plan_of(workspace, **overrides)
    plan.folder.mkdir(parents=True)
    for source in plan.needed_sources():
        data, splits = plan.output / source.file, plan.output / source.splits_file
        _stages.read(plan, Namespace(dataset=source.name, output=data))
        _stages.split(plan, Namespace(dataset=source.name, data=data, output=splits))
        for batch in (batch for batch in plan.batches if batch.dataset == source.name):
            files = {"log": plan.folder / "log", "output": plan.folder / "done"}
            _stages.fit(plan, Namespace(batch=batch.name, data=data, splits=splits, program=[], **files))
    _stages.tabulate(plan, Namespace(folder=plan.output))
    return plan


def due(workspace, **overrides):
    """The splits that a run would fit, by "method@dataset"."""
    cells = plan_of(workspace, **overrides).cells
    return {f"{cell.method}@{cell.dataset}": list(cell.due) for cell in cells if cell.due}
