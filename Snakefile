# Regenerate Table 1 of Dong et al. (NeurIPS 2020) with `snakemake --cores N`. Settings are in config.yaml.

from snakemake.utils import min_version

min_version("9.27")


configfile: f"{workflow.basedir}/config.yaml"


include: "workflow/rules/common.smk"
include: "workflow/rules/data.smk"
include: "workflow/rules/fit.smk"
include: "workflow/rules/tables.smk"
include: "workflow/rules/theory.smk"


rule all:
    default_target: True
    input:
        rules.tabulate.output,
        rules.write_report.output,
        rules.tabulate.input.cells,


onstart:
    session.lock()
    spare_the_scheduler()


onsuccess:
    session.summarise(workflow.dag_settings.targets)
