"""Fetch and parse one of the paper's datasets."""

import os

from smilebench._paths import RAW_DATA
from smilebench.datasets._download import fetch
from smilebench.datasets._published import read_published
from smilebench.jobs._job import Job


def run(job: Job) -> None:
    planned = job.planned(job.manifest["datasets"].values(), "file")
    source = planned["source"]
    path = fetch(planned["name"], source, RAW_DATA, job.manifest["mirror"] or os.environ.get("SMILEBENCH_MIRROR"))
    read_published(path, source["layout"], source["expect"]).save(job.target)
