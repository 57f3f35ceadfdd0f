# Snakemake applies this to every run. It must lie beside the Snakefile to be found.

# A killed run resumes with the same command. The workflow locks its output folder itself.
rerun-incomplete: true
nolock: true

# The jobs are alike, so solving for the best schedule only costs time.
scheduler: greedy
