rule run_experiment:
    input:
        data=data_for_experiment,
        plan=if_damaged,
    output:
        rows=PLAIN_OUT / "theory" / "parts" / "{part}.json",
    log:
        PLAIN_OUT / "logs" / "theory" / "{part}.log",
    conda:
        running_environment
    threads: 1
    resources:
        mem_mb=memory_mb,
        runtime=runtime_minutes,
    params:
        command=experiment_command,
    shell:
        "{params.command}"


rule theory:
    """The experiments on the generalisation bound. The diagnostics of a method come from that method's rule."""
    input:
        plan=jobs.unless_stamped("theory"),
        experiments=[PLAIN_OUT / part.file for part in PLAN.theory.experiments] if PLAN.theory else [],
        diagnostics=fitted(PLAN.theory.batches if PLAN.theory else []),
    output:
        page=OUT / "theory" / "theory.html",
        provenance=OUT / "theory" / "provenance.json",
        tables=[OUT / "theory" / f"{name}.csv" for name in ("loss", "concentration", "regularization")],
    log:
        OUT / "logs" / "theory" / "theory.log",
    localrule: True
    threads: 1
    resources:
        mem_mb=1000,
        runtime=5,
    run:
        jobs.run("theory", log)
