"""`smilebench run`."""

from argparse import Namespace

from smilebench._cli._layer_files import layer_files
from smilebench._cli._workflow import run_workflow


def main(options: Namespace) -> int:
    directory = ["--directory", str(options.directory)] if options.directory else []
    arguments = [*directory, *options.for_snakemake]
    return run_workflow(options, arguments, layer_files(options), options.config, ["--config", "retry_failed=true"])
