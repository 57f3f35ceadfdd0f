rule tabulate:
    """Score the stored predictions, and write the run and its tables."""
    input:
        plan=jobs.unless_stamped("tables"),
        fitted=fitted(PLAN.batches),
        data=[data_file(name) for name in PLAN.needed_datasets()],
        splits=[splits_file(name) for name in PLAN.needed_datasets()],
    output:
        scores=OUT / "scores.csv",
        provenance=OUT / "provenance.json",
        replay=[OUT / "run.yaml", OUT / "requirements.txt"],
        table=[OUT / f"table1.{suffix}" for suffix in ("md", "tex", "csv")],
        controls=[OUT / f"controls.{suffix}" for suffix in ("md", "tex", "csv")],
        times=[OUT / f"times.{suffix}" for suffix in ("md", "tex", "csv")],
        tuning=[OUT / f"tuning.{suffix}" for suffix in ("md", "tex", "csv")],
    log:
        OUT / "logs" / "tabulate.log",
    localrule: True
    threads: 1
    resources:
        mem_mb=1000,
        runtime=5,
    run:
        jobs.run("tabulate", log)


rule write_report:
    """The page, its figures and the statistics behind it."""
    input:
        plan=jobs.unless_stamped("report"),
        scores=rules.tabulate.output.scores,
        provenance=rules.tabulate.output.provenance,
    output:
        page=OUT / "report.html",
    log:
        OUT / "logs" / "report.log",
    localrule: True
    threads: 1
    resources:
        mem_mb=1000,
        runtime=5,
    run:
        jobs.run("report", log)
