"""`smilebench run`."""

from argparse import Namespace

from smilebench.cli.layer_files import layer_files
from smilebench.cli.workflow import run_workflow


def main(options: Namespace) -> int:
    retry = ["--config", "retry_failed=true"]
    return run_workflow(options, options.for_snakemake, layer_files(options), options.config, retry)
