rule sweep:
    """Score and draw the points of the config's `sweep`. They are cells like the table's, fitted by the same rules."""
    input:
        plan=jobs.unless_stamped("sweep"),
        fitted=fitted(PLAN.sweep.batches if PLAN.sweep else []),
    output:
        scores=OUT / "sweep" / "sweep.csv",
        figure=[OUT / "sweep" / f"sweep.{suffix}" for suffix in ("pdf", "png")],
    log:
        OUT / "logs" / "sweep.log",
    localrule: True
    threads: 1
    resources:
        mem_mb=1000,
        runtime=5,
    run:
        jobs.run("sweep", log)
