"""Run one theory experiment on one dataset."""

from pathlib import Path

from smilebench._errors import SetupError
from smilebench.datasets._dataset import Dataset
from smilebench.evaluation._records import write_record
from smilebench.jobs._job import Job
from smilebench.learners.kernels._compile import compile_imported
from smilebench.theory._experiments import EXPERIMENTS


def run(job: Job) -> None:
    planned = job.planned(job.manifest["theory"]["parts"])
    dataset = Dataset.load(Path(job.manifest["datasets"][planned["dataset"]]["file"]))
    compile_imported()
    try:
        tables = EXPERIMENTS[planned["experiment"]](dataset, job.manifest["protocol"], planned["settings"])
    except (SetupError, ValueError) as error:
        raise SetupError(f"theory, {planned['experiment']} on {planned['dataset']}: {error}") from error
    write_record(job.target, tables)
