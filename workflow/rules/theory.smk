PART = OUT / "theory" / "parts" / "{part}.json"


rule run_experiment:
    input:
        dataset=dataset_for(PART),
    output:
        PART,
    log:
        log_of(PART),
    conda:
        running_environment
    threads: 1
    resources:
        mem_mb=memory_mb,
        runtime=runtime_minutes,
    params:
        job=job("experiment"),
    shell:
        "{params.job}"


rule theory:
    """The experiments on the generalisation bound. The diagnostics of a method come from that method's rule."""
    input:
        plan=stamp_path(MANIFEST, "theory"),
        parts=outputs_of(THEORY["parts"] + THEORY["cells"]),
    output:
        page=OUT / "theory" / "theory.html",
        provenance=OUT / "theory" / "provenance.json",
        tables=[OUT / "theory" / f"{name}.csv" for name in ("loss", "concentration", "regularization")],
    log:
        OUT / "logs" / "theory" / "theory.log",
    localrule: True
    conda:
        running_environment
    threads: 1
    resources:
        mem_mb=1000,
        runtime=5,
    params:
        job=job("theory_page"),
    shell:
        "{params.job}"
