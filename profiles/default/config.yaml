# Snakemake applies this to every run. It must lie beside the Snakefile to be found.

# A killed run resumes with the same command. The workflow locks its output folder itself.
rerun-incomplete: true
nolock: true

# The jobs are alike, so solving for the best schedule only costs time.
scheduler: greedy

# What is due follows from the keys of the stored results, not from Snakemake's record of an earlier run.
rerun-triggers: mtime

# The quick stages run in Snakemake's own process, where they share their imports.
force-use-threads: true
