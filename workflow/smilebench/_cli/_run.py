"""`smilebench run`."""

from argparse import Namespace

from smilebench._cli._layer_files import layer_files
from smilebench._cli._workflow import run_workflow


def main(options: Namespace) -> int:
    retry = ["--config", "retry_failed=true"]
    return run_workflow(options, options.for_snakemake, layer_files(options), options.config, retry)
