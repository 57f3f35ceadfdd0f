"""The plan of a run, its stages as jobs, and all that knows of Snakemake."""
