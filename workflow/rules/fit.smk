rule fit:
    """Tune, fit and predict a batch of the splits that are due."""
    input:
        data=data_to_fit,
        splits=splits_to_fit,
    output:
        done=FITTED,
    log:
        FIT_LOG,
    wildcard_constraints:
        batch=batches_of(PLAN.methods.keys() - RULE_FILES.keys()),
    conda:
        running_environment
    threads: 1
    resources:
        mem_mb=memory_mb,
        runtime=runtime_minutes,
    params:
        command=fit_command,
    shell:
        "{params.command}"


for rule_file in dict.fromkeys(RULE_FILES.values()):

    include: str(Path(rule_file).resolve())


for name in RULE_FILES.keys() - claimed_rules:
    stop(f"{RULE_FILES[name]} must call baseline({name!r}); see docs/adding-a-baseline.md.")
