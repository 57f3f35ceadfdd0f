import re
import shlex
import sys
from pathlib import Path
from types import SimpleNamespace

# A checkout runs its own package, whatever is installed.
sys.path.insert(0, str(Path(workflow.basedir, "workflow")))

from smilebench._errors import suggest
from smilebench._files import slug
from smilebench.pipeline.snakemake.session import PLAN_VARIABLE, Session, stop
from smilebench.pipeline.snakemake.invocation import Invocation, runs_jobs_here

session = Session(Invocation.of(workflow))
PLAN = session.plan
OUT = PLAN.output
RULE_FILES = {name: method.settings.rule for name, method in PLAN.methods.items() if method.settings.rule}
EXPERIMENTS = {Path(part.file).stem: part for part in PLAN.theory.experiments} if PLAN.theory else {}
claimed_rules = set()

# The patterns of the files that pass between the stages
DATA = OUT / "datasets" / "{dataset}-{key}.npz"
SPLITS = OUT / "splits" / "{dataset}-{key}.npz"
FITTED = PLAN.folder / "{batch}.done"  # the records lie in cells/, since Snakemake deletes a failed job's outputs
FIT_LOG = OUT / "logs" / "fit" / "{batch}.log"


envvars:
    PLAN_VARIABLE,


def one_of(values):
    return "|".join(sorted({re.escape(str(value)) for value in values})) or "(?!)"


def smilebench(wildcards, output):
    """The start of each command. Taking `output` keeps Snakemake from rerunning a job when the plan's name changes."""
    return session.command()


def running_environment(wildcards):
    """Our jobs stay in Snakemake's environment, also under --sdm conda: the keys of results name its libraries."""
    return None


def datasets_of(*kinds):
    return one_of(slug(name) for name, source in PLAN.sources.items() if source.kind in kinds)


def data_file(name):
    """Its name holds its key, so its age means nothing."""
    return ancient(str(OUT / PLAN.sources[name].file))


def splits_file(name):
    return ancient(str(OUT / PLAN.sources[name].splits_file))


def data_to_split(wildcards):
    return next(data_file(name) for name in PLAN.sources if slug(name) == wildcards.dataset)


def data_to_fit(wildcards):
    return data_file(PLAN.batch(wildcards.batch).dataset)


def splits_to_fit(wildcards):
    return splits_file(PLAN.batch(wildcards.batch).dataset)


def data_for_experiment(wildcards):
    return data_file(EXPERIMENTS[wildcards.part].dataset)


def fitted(batches):
    return [str(FITTED).format(batch=batch.name) for batch in batches]


def batches_of(methods):
    return one_of(batch.name for batch in PLAN.all_batches() if batch.splits.keys() <= set(methods))


def baseline(name):
    """For a user's .smk file: the `input`, `output`, `log` and `wrapper` of the method with this name."""
    defined = PLAN.config.method_definitions
    if name not in defined:
        stop(f"A .smk file calls baseline({name!r}), which is not in method_definitions. {suggest(name, defined)}")
    claimed_rules.add(name)

    def wrapper(wildcards, output):
        source = PLAN.sources[PLAN.batch(wildcards.batch).dataset]
        files = {"data": OUT / source.file, "splits": OUT / source.splits_file, "output": output[0]}
        files["log"] = str(FIT_LOG).format(batch=wildcards.batch)
        options = [f"--{option}={path}" for option, path in files.items()]
        return f"{session.command()} fit --batch={wildcards.batch} {shlex.join(options)} --"

    return SimpleNamespace(
        input=lambda wildcards: [data_to_fit(wildcards), splits_to_fit(wildcards)],
        output=str(FITTED).replace("{batch}", f"{{batch,{batches_of({name} & RULE_FILES.keys())}}}"),
        log=str(FIT_LOG),
        wrapper=wrapper,
    )


def memory_mb(wildcards, input):
    """The paper's datasets, the largest of which takes 2 MB with its splits, need little. Larger ones get room for RVML's basis."""
    return 2000 if input.size_mb < 2.5 else 6000 + int(20 * input.size_mb)


def runtime_minutes(wildcards, input):
    """Several methods grow as the square of the rows. A job that is cut short resumes at its last split."""
    n_splits = sum(map(len, PLAN.batch(wildcards.batch).splits.values())) if "batch" in wildcards.keys() else 10
    return min(int(max(1, n_splits / 10) * (30 + 10 * input.size_mb**2)), 24 * 60)
