rule download:
    """Fetch, check and parse one of the paper's datasets. Local, because compute nodes often have no network."""
    output:
        OUT / "datasets" / "{key}.npz",
    log:
        OUT / "logs" / "datasets" / "{key}.log",
    wildcard_constraints:
        key=dataset_keys("download"),
    priority: 100
    localrule: True
    conda:
        running_environment
    threads: 1
    resources:
        mem_mb=500,
        runtime=10,
    params:
        job=job("download"),
    shell:
        "{params.job}"


rule read:
    """Read a user's table, or generate one for the demo."""
    output:
        OUT / "datasets" / "{key}.npz",
    log:
        OUT / "logs" / "datasets" / "{key}.log",
    wildcard_constraints:
        key=dataset_keys("file", "generated"),
    priority: 100
    conda:
        running_environment
    threads: 1
    resources:
        mem_mb=4000,
        runtime=20,
    params:
        job=job("read"),
    shell:
        "{params.job}"


rule data:
    input:
        [dataset_file(name) for name in MANIFEST["selected_datasets"]],
