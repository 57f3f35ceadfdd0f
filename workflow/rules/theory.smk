rule run_experiment:
    input:
        data=data_for_experiment,
    output:
        rows=OUT / "theory" / "parts" / "{part}.json",
    log:
        OUT / "logs" / "theory" / "{part}.log",
    conda:
        running_environment
    threads: 1
    resources:
        mem_mb=memory_mb,
        runtime=runtime_minutes,
    params:
        smilebench=smilebench,
    shell:
        "{params.smilebench} experiment --part={wildcards.part} --data={input.data:q}"
        " --output={output.rows:q} --log={log:q}"


rule theory:
    """The experiments on the generalisation bound. The diagnostics of a method come from that method's rule."""
    input:
        plan=session.unless_sealed("theory"),
        experiments=[OUT / part.file for part in EXPERIMENTS.values()],
        diagnostics=fitted(PLAN.theory.batches if PLAN.theory else []),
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
        smilebench=smilebench,
        folder=subpath(output.page, parent=True),
    shell:
        "{params.smilebench} theory --folder={params.folder:q} --log={log:q}"
