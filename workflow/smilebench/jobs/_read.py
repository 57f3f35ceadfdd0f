"""Read a user's table and say what was found, or generate one of the demo's."""

from pathlib import Path

from smilebench._files import file_sha256
from smilebench.datasets._generated import generate
from smilebench.datasets._user import read_user_file
from smilebench.jobs._job import Job, require_unchanged


def run(job: Job) -> None:
    planned = job.planned(job.manifest["datasets"].values(), "file")
    options = dict(planned["source"])
    if planned["kind"] == "generated":
        generate(options["generator"]).save(job.target)
        return
    path = Path(options.pop("path")).expanduser()
    dataset = read_user_file(path, **options)
    require_unchanged(str(path), file_sha256(path), planned["identity"]["sha256"])
    warnings = [f"Warning: {warning}" for warning in dataset.warnings]
    print(f"Dataset {planned['name']}:", *dataset.notes, *warnings, sep="\n  ", flush=True)
    dataset.save(job.target)
