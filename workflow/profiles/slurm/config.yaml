# snakemake --profile workflow/profiles/slurm, or smilebench run --profile slurm. See docs/clusters.md.
executor: slurm
jobs: 100
local-cores: 2

# Shared drives are slow to show another node's files.
latency-wait: 60

# A job that was pre-empted, or ran out of time, goes on from its last finished split.
retries: 1

# Each rule declares its threads, memory and run time. Uncomment what your site requires.
# default-resources:
#   slurm_account: my_account
#   slurm_partition: my_partition
