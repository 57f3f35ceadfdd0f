estimators = cell_parts(METHODS.keys() - RULE_FILES.keys())


rule fit:
    """One method on the splits of one dataset. Splits, folds and grids share a job, as starting one is slow."""
    input:
        dataset=estimators.input,
    output:
        estimators.output,
    log:
        estimators.log,
    conda:
        running_environment
    threads: 1
    resources:
        mem_mb=memory_mb,
        runtime=runtime_minutes,
    params:
        job=estimators.wrapper,
    shell:
        "{params.job}"


for rule_file in dict.fromkeys(RULE_FILES.values()):

    include: str(Path(rule_file).resolve())


for name in RULE_FILES.keys() - claimed_rules:
    stop(f"{RULE_FILES[name]} must call baseline({name!r}); see docs/adding-a-baseline.md.")
