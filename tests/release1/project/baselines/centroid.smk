centroid = baseline("centroid")


rule fit_centroid:
    input:
        dataset=centroid.input,
        program="baselines/centroid.awk",
    output:
        centroid.output,
    log:
        centroid.log,
    threads: 1
    resources:
        mem_mb=1000,
        runtime=30,
    params:
        wrapper=centroid.wrapper,
    shell:
        "LC_ALL=C {params.wrapper} awk -f {input.program:q}"
