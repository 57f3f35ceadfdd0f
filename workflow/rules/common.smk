import gc
import re
import shlex
import sys
from pathlib import Path
from types import SimpleNamespace

gc.set_threshold(100_000)  # the libraries make many lasting objects as they load

# A checkout runs its own package, whatever is installed.
sys.path.insert(0, str(Path(str(workflow.current_basedir)).parent))

from smilebench._errors import suggest
from smilebench._files import slug
from smilebench.pipeline.snakemake.rules import Jobs, end_jobs_with_the_run, stop
from smilebench.pipeline.snakemake.shell import plain_path

jobs = Jobs.of(workflow, config)
PLAN = jobs.plan
OUT = PLAN.output
PLAIN_OUT = plain_path(OUT)  # the same folder, for the files of jobs that may go to a cluster
RULE_FILES = {name: method.settings.rule for name, method in PLAN.methods.items() if method.settings.rule}
claimed_rules = set()

# The patterns of the files that pass between the stages
DATA = PLAIN_OUT / "datasets" / "{dataset}-{key}.npz"
SPLITS = PLAIN_OUT / "splits" / "{dataset}-{key}.npz"
# A marker. The records lie in cells/, since Snakemake deletes a failed job's outputs.
FITTED = PLAIN_OUT / PLAN.folder.relative_to(OUT) / "{batch}.done"
FIT_LOG = PLAIN_OUT / "logs" / "fit" / "{batch}.log"

# The plan's name of the dataset that such wildcards stand for. In a sweep, one has several sets of splits.
SOURCES = {
    Path(file).stem: name
    for name, source in reversed(PLAN.sources.items())
    for file in (source.file, source.splits_file)
}


def source_of(wildcards):
    return SOURCES[f"{wildcards.dataset}-{wildcards.key}"]


def one_of(values):
    return "|".join(sorted({re.escape(str(value)) for value in values})) or "(?!)"


def running_environment(wildcards):
    """Our jobs stay in Snakemake's environment, also under --sdm conda: the keys of results name its libraries."""
    return None


def kind_of(source):
    return "text" if source.kind == "download" and source.built_in.encoder else source.kind


def datasets_of(*kinds):
    return one_of(slug(name) for name, source in PLAN.sources.items() if kind_of(source) in kinds)


def data_file(name):
    """Its name holds its key, so its age means nothing."""
    return ancient(str(PLAIN_OUT / PLAN.sources[name].file))


def splits_file(name):
    return ancient(str(PLAIN_OUT / PLAN.sources[name].splits_file))


def data_to_split(wildcards):
    return data_file(source_of(wildcards))


def data_to_fit(wildcards):
    return list(map(data_file, PLAN.batch(wildcards.batch).datasets))


def splits_to_fit(wildcards):
    return list(map(splits_file, PLAN.batch(wildcards.batch).datasets))


def data_for_experiment(wildcards):
    return data_file(PLAN.theory.experiment(wildcards.part).dataset)


def if_damaged(wildcards):
    """An input that is newer than an experiment's damaged file, and so has it made again."""
    part = PLAN.theory.experiment(wildcards.part)
    return [plain_path(jobs.plan_file)] if part.is_due and (OUT / part.file).exists() else []


def fit_command(wildcards, output):
    """Taking `output` keeps Snakemake from rerunning a job when the plan's name changes."""
    command = jobs.command("fit", wildcards.batch, str(FIT_LOG).format(batch=wildcards.batch))
    return f"{command} {shlex.quote(str(output[0]))}"


def experiment_command(wildcards, output):
    return jobs.command("experiment", wildcards.part, OUT / "logs" / "theory" / f"{wildcards.part}.log")


def fitted(batches):
    return [str(FITTED).format(batch=batch.name) for batch in batches]


def batches_of(methods):
    return one_of(batch.name for batch in PLAN.all_batches() if batch.cells[0].method in methods)


def baseline(name):
    """For a user's .smk file: the `input`, `output`, `log` and `wrapper` of the method with this name."""
    defined = PLAN.config.method_definitions
    if name not in defined:
        stop(f"A .smk file calls baseline({name!r}), which is not in method_definitions. {suggest(name, defined)}")
    claimed_rules.add(name)
    return SimpleNamespace(
        input=lambda wildcards: [*data_to_fit(wildcards), *splits_to_fit(wildcards)],
        output=str(FITTED).replace("{batch}", f"{{batch,{batches_of({name} & RULE_FILES.keys())}}}"),
        log=str(FIT_LOG),
        wrapper=lambda wildcards, output: f"{fit_command(wildcards, output)} --",
    )


def megabytes(wildcards, input):
    """Of the job's largest dataset, with its splits."""
    if "batch" not in wildcards.keys():
        return input.size_mb
    sizes, n_datasets = input.size_files_mb, len(PLAN.batch(wildcards.batch).datasets)
    return max(map(sum, zip(sizes[:n_datasets], sizes[n_datasets:])))


def memory_mb(wildcards, input):
    """The paper's datasets, the largest of which takes 2 MB, need little. Larger ones get room for RVML's basis."""
    size = megabytes(wildcards, input)
    return 2000 if size < 2.5 else 6000 + int(20 * size)


def runtime_minutes(wildcards, input):
    """Several methods grow as the square of the rows. A job that is cut short resumes at its last split."""
    n_splits = sum(len(cell.due) for cell in PLAN.batch(wildcards.batch).cells) if "batch" in wildcards.keys() else 10
    return min(int(max(1, n_splits / 10) * (30 + 10 * megabytes(wildcards, input) ** 2)), 24 * 60)
