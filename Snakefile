# Regenerate Table 1 of Dong et al. (NeurIPS 2020) with `snakemake --cores N`. Settings are in config.yaml.
#
#   download / read  ->  split  ->  fit  ->  score  ->  tabulate  ->  write_report
#   datasets/            splits/    cells/              scores.csv    report.html
#
# Scoring is too quick for a job of its own, and is done as the tables are made.

from snakemake.utils import min_version

min_version("9.27")  # and below 9.28, as in pyproject.toml


configfile: f"{workflow.current_basedir}/config.yaml"


include: "workflow/rules/common.smk"
include: "workflow/rules/data.smk"
include: "workflow/rules/fit.smk"
include: "workflow/rules/tables.smk"
include: "workflow/rules/sweep.smk"
include: "workflow/rules/theory.smk"


rule all:
    default_target: True
    input:
        tables=rules.tabulate.output,
        page=rules.write_report.output,
        data=rules.tabulate.input.data,
        splits=rules.tabulate.input.splits,


onstart:
    end_jobs_with_the_run(workflow)
