# What we know of Snakemake's command line.

# The settings of profiles/default, which a profiles/default in the working folder would replace
default_profile: [--nolock, --rerun-incomplete, --force-use-threads, --rerun-triggers, mtime]

# What the name of a rule or of an output's folder asks for, if not the table
targets:
  theory: theory
  run_experiment: theory
  sweep: sweep
  data: data
  download: data
  read: data
  split: data
  datasets: data
  splits: data

# Its options, by the starts of their names, that ask it something and run nothing
questions:
  - cleanup_metadata
  - conda_create
  - containerize
  - d3dag
  - dag
  - delete_
  - detailed_summary
  - dryrun
  - filegraph
  - lint
  - list_
  - print_compilation
  - rulegraph
  - summary
  - unlock
