rule download:
    """Fetch, check and parse a built-in dataset or one of OpenML's. Local, because compute nodes often have no network."""
    output:
        data=DATA,
    log:
        OUT / "logs" / "read" / "{dataset}-{key}.log",
    wildcard_constraints:
        dataset=datasets_of("download", "openml"),
    priority: 100
    localrule: True
    threads: 1
    resources:
        mem_mb=500,
        runtime=10,
    run:
        jobs.run("read", log, source_of(wildcards))


rule encode:
    """Fetch a dataset of texts, and make vectors of them. Local, because the encoder is downloaded too."""
    output:
        data=DATA,
    log:
        OUT / "logs" / "read" / "{dataset}-{key}.log",
    wildcard_constraints:
        dataset=datasets_of("text"),
    priority: 100
    localrule: True
    threads: 1
    resources:
        mem_mb=1500,
        runtime=30,
    run:
        jobs.run("read", log, source_of(wildcards))


rule read:
    """Read a user's table or a stored run's data, or generate a table for the demo."""
    output:
        data=DATA,
    log:
        OUT / "logs" / "read" / "{dataset}-{key}.log",
    wildcard_constraints:
        dataset=datasets_of("file", "generated", "stored"),
    priority: 100
    threads: 1
    resources:
        mem_mb=4000,
        runtime=20,
    run:
        jobs.run("read", log, source_of(wildcards))


rule split:
    """The row numbers and folds of each split of one dataset."""
    input:
        data=data_to_split,
    output:
        splits=SPLITS,
    log:
        OUT / "logs" / "split" / "{dataset}-{key}.log",
    priority: 100
    threads: 1
    resources:
        mem_mb=memory_mb,
        runtime=10,
    run:
        jobs.run("split", log, source_of(wildcards))


rule data:
    input:
        [data_file(name) for name in PLAN.config.datasets],
