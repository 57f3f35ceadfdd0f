rule tabulate:
    """Score the stored predictions, and write the run and its tables."""
    input:
        plan=session.unless_sealed("tables"),
        fitted=fitted(PLAN.batches),
        data=[data_file(source.name) for source in PLAN.needed_sources()],
        splits=[splits_file(source.name) for source in PLAN.needed_sources()],
    output:
        scores=OUT / "scores.csv",
        provenance=OUT / "provenance.json",
        replay=[OUT / "run.yaml", OUT / "requirements.txt"],
        table=[OUT / f"table1.{suffix}" for suffix in ("md", "tex", "csv")],
        controls=[OUT / f"controls.{suffix}" for suffix in ("md", "tex", "csv")],
    log:
        OUT / "logs" / "tabulate.log",
    localrule: True
    conda:
        running_environment
    threads: 1
    resources:
        mem_mb=1000,
        runtime=5,
    params:
        smilebench=smilebench,
        folder=subpath(output.scores, parent=True),
    shell:
        "{params.smilebench} tabulate --folder={params.folder:q} --log={log:q}"


rule write_report:
    """The page, its figures and the statistics behind it."""
    input:
        plan=session.unless_sealed("report"),
        scores=rules.tabulate.output.scores,
        provenance=rules.tabulate.output.provenance,
    output:
        page=OUT / "report.html",
    log:
        OUT / "logs" / "report.log",
    localrule: True
    conda:
        running_environment
    threads: 1
    resources:
        mem_mb=1000,
        runtime=5,
    params:
        smilebench=smilebench,
        folder=subpath(output.page, parent=True),
    shell:
        "{params.smilebench} report --folder={params.folder:q} --log={log:q}"
