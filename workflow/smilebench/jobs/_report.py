"""Write report.html and its figures."""

from smilebench.evaluation._run import Run
from smilebench.jobs._job import Job
from smilebench.reporting._report import write_report


def run(job: Job) -> None:
    write_report(Run.load(job.target.parent), job.target.parent)
