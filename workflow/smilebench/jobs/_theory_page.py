"""Write the theory experiments' CSV files, figures and page."""

from smilebench.jobs._job import Job
from smilebench.theory._page import write_theory


def run(job: Job) -> None:
    write_theory(job.manifest, job.target.parent)
