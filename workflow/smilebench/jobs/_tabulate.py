"""Write scores.csv, the provenance and the tables."""

from smilebench.evaluation._collect import collect
from smilebench.jobs._job import Job, require_unchanged
from smilebench.planning._reuse import reused_hashes
from smilebench.reporting._tables import write_tables


def run(job: Job) -> None:
    results = collect(job.manifest)
    if reuse := job.manifest["reuse"]:
        require_unchanged(reuse["folder"], reused_hashes(reuse["folder"]), reuse["sha256"])
    write_tables(results, job.target.parent)
    results.save(job.target.parent)
