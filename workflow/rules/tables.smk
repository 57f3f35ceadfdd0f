rule tabulate:
    input:
        plan=stamp_path(MANIFEST, "tables"),
        cells=outputs_of(MANIFEST["fits"]),
        datasets=fitted_datasets(),
    output:
        scores=OUT / "scores.csv",
        provenance=OUT / "provenance.json",
        table=[OUT / f"table1.{suffix}" for suffix in ("md", "tex", "csv")],
        controls=[OUT / f"controls.{suffix}" for suffix in ("md", "tex", "csv")],
    log:
        OUT / "logs" / "scores.log",
    localrule: True
    conda:
        running_environment
    threads: 1
    resources:
        mem_mb=1000,
        runtime=5,
    params:
        job=job("tabulate"),
    shell:
        "{params.job}"


rule write_report:
    input:
        scores=rules.tabulate.output.scores,
        provenance=rules.tabulate.output.provenance,
    output:
        OUT / "report.html",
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
        job=job("report"),
    shell:
        "{params.job}"
