import re
import sys
from pathlib import Path
from types import SimpleNamespace

# A checkout runs its own package, whatever is installed.
sys.path.insert(0, str(Path(workflow.basedir, "workflow")))

from smilebench._errors import suggest
from smilebench._session import MANIFEST_VARIABLE, Session, stop
from smilebench.planning._stamps import stamp_path

session = Session(config, workflow.is_main_process)
MANIFEST, OUT = session.manifest, session.output
THEORY = MANIFEST["theory"]
METHODS = THEORY["methods"] | MANIFEST["methods"]
WORK = {work["output"]: work for work in MANIFEST["fits"] + THEORY["cells"] + THEORY["parts"]}
RULE_FILES = {name: method["settings"]["rule"] for name, method in METHODS.items() if method["settings"]["rule"]}
claimed_rules = set()


envvars:
    MANIFEST_VARIABLE,


def one_of(values):
    return "|".join(sorted({re.escape(str(value)) for value in values})) or "(?!)"


def job(name):
    """A rule's command. It is derived from `output`, so Snakemake reruns nothing when the manifest's name changes."""
    return lambda wildcards, output: session.command(name, output[0], log_of(output[0]))


def running_environment(wildcards):
    """Our jobs stay in Snakemake's environment, also under --sdm conda: the fingerprints name its libraries."""
    return None


def log_of(path):
    return str(OUT / "logs" / Path(path).relative_to(OUT).with_suffix(".log"))


def dataset_file(name):
    """Its name holds its fingerprint, so its age means nothing."""
    return ancient(MANIFEST["datasets"][name]["file"])


def dataset_keys(*kinds):
    return one_of(Path(data["file"]).stem for data in MANIFEST["datasets"].values() if data["kind"] in kinds)


def outputs_of(works):
    return [work["output"] for work in works]


def dataset_for(output_pattern):
    return lambda wildcards: dataset_file(WORK[str(output_pattern).format(**wildcards)]["dataset"])


def fitted_datasets():
    return [dataset_file(name) for name in sorted({fit["dataset"] for fit in MANIFEST["fits"]})]


def cell_parts(methods):
    """The input, output, log and command that fit these methods."""
    folders = one_of(Path(cell["folder"]).name for cell in WORK.values() if cell.get("method") in methods)
    output = str(OUT / "cells" / "{dataset}" / "{method}" / "job-{splits}.json")
    return SimpleNamespace(
        input=dataset_for(output),
        output=output.replace("{method}", f"{{method,{folders}}}"),
        log=log_of(output),
        wrapper=job("fit"),
    )


def baseline(name):
    """For a user's .smk file: the `input`, `output`, `log` and `wrapper` of the method with this name."""
    defined = MANIFEST["config"]["method_definitions"]
    if name not in defined:
        stop(f"A .smk file calls baseline({name!r}), which is not in method_definitions. {suggest(name, defined)}")
    claimed_rules.add(name)
    return cell_parts({name} & RULE_FILES.keys())


def memory_mb(wildcards, input):
    """The paper's datasets, the largest of which takes 1.2 MB, need little. Larger ones get room for RVML's basis."""
    return 2000 if input.size_mb < 1.5 else 6000 + int(20 * input.size_mb)


def runtime_minutes(wildcards, input):
    """Several methods grow as the square of the rows. A job that is cut short resumes at its last split."""
    return min(int(30 + 10 * input.size_mb**2), 24 * 60)


def spare_the_scheduler():
    """Under a rate limit, Snakemake 9.27 adds a lasting once-a-second timer for each finished job.

    That takes a tenth of a core from a full run. Local jobs never near the default limit, so it can go.
    """
    limit = workflow.scheduling_settings.max_jobs_per_timespan
    if workflow.local_exec and limit and (limit.max_jobs, limit.timespan) == (100, 1):
        workflow.scheduler.job_rate_limiter = None
