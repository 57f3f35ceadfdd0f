"""The subcommands, their options and their help."""

import argparse
from pathlib import Path

from smilebench import __version__
from smilebench.config.layers import preset_names

TEXT_OPTIONS = {
    "label": ("COLUMN", "the column of classes; ARFF, LIBSVM and Orange files need none"),
    "features": ("NAME", "in an .npz or .mat file, the matrix of rows"),
    "examples_in": ("AXIS", "rows or columns: where that matrix has its examples, if its shape does not say"),
    "group": ("COLUMN", "keep the rows that share a value, such as a subject's, on one side"),
    "test": ("FILE", "a given split: the test rows, in a file of their own"),
    "test_label": ("NAME", "a given split, in an .npz or .mat file: the array of test labels"),
    "test_features": ("NAME", "the matrix of test rows, if their labels do not single it out"),
    "split_column": ("COLUMN", "a given split: the column that says train or test"),
    "sheet": ("NAME", "the sheet of an Excel file"),
    "format": ("NAME", "such as csv, excel, arff or libsvm, where the file's name does not say"),
    "separator": ("CHARACTER", "the character between fields"),
    "decimal": ("MARK", "the decimal mark, . or ,"),
    "encoding": ("NAME", "the text encoding, such as cp1250"),
}
LIST_OPTIONS = {
    "drop": "columns to leave out",
    "keep": "columns that are features, although they look like an identifier or the label",
    "categorical": "columns whose values are categories, each as it is spelt",
    "missing": "more spellings of a missing value",
}


def parser() -> argparse.ArgumentParser:
    """The parser of the whole command line."""
    top = argparse.ArgumentParser(
        prog="smilebench", description="Benchmark SMILE (Dong et al., NeurIPS 2020) and other metric-learning methods."
    )
    top.add_argument("--version", action="version", version=__version__)
    commands = top.add_subparsers(dest="command", required=True)
    for add in (_run, _plan, _compare, _report, _verify, _list):
        add(commands)
    return top


def _run(commands: argparse._SubParsersAction) -> None:
    run = _add_command(
        commands,
        "run",
        summary="Run the benchmark in the current folder.",
        details=(
            "Settings come from the packaged defaults, then a config.yaml in this folder, the preset, "
            "each --configfile and each --config. Other arguments go to Snakemake."
        ),
        examples=[
            "smilebench run --preset demo --cores 2                    no network needed",
            "smilebench run --cores 8                                  the paper's table",
            "smilebench run --config 'datasets=[heart]' n_splits=3     a part of it",
            "smilebench run theory                                     the experiments on the bound",
            "smilebench run sweep --config 'sweep={seed: [0, 1, 2]}'   one setting, varied",
            "smilebench run --profile slurm                            on a Slurm cluster",
        ],
    )
    _add_layers(run)
    _add_verbose(run)


def _plan(commands: argparse._SubParsersAction) -> None:
    plan = _add_command(
        commands,
        "plan",
        summary="Say what is stored, and what would be fitted and why.",
        details="It takes the arguments of run, and writes nothing.",
        examples=["smilebench plan --config n_splits=20"],
    )
    _add_layers(plan)
    plan.add_argument("--check", action="store_true", help="exit with 1 unless all results are of today's code")


def _compare(commands: argparse._SubParsersAction) -> None:
    compare = _add_command(
        commands,
        "compare",
        summary="Benchmark the methods on your own table.",
        details="It may be a text, Excel, ARFF, KEEL, LIBSVM, .mat, .npz or Parquet file, with two or more classes.",
        examples=["smilebench compare my.csv --label outcome --drop id --methods smile,lmnn --splits 5"],
    )
    compare.add_argument("file", metavar="FILE", help="the table: one row per instance")
    compare.add_argument("--methods", metavar="A,B", type=_names, help="default: the paper's ten; others on wide data")
    compare.add_argument("--controls", metavar="A,B", type=_names, help="default: the protocol's; '' for none")
    compare.add_argument("--protocol", metavar="NAME", help="standard (the default) or paper")
    _add_preset(compare)
    compare.add_argument("--splits", metavar="N", type=int, help="60/40 splits, or folds; default: the protocol's")
    compare.add_argument(
        "--splitting", metavar="HOW", help="random (the default), folds, or classes for unseen classes"
    )
    compare.add_argument("--distance", metavar="NAME", help="between mapped rows: euclidean (the default) or cosine")
    compare.add_argument("--label-noise", metavar="SHARE", type=float, help="of the training labels, to make wrong")
    compare.add_argument("--noise-features", metavar="N", type=int, help="standard normal columns to add")
    compare.add_argument("--preprocessing", metavar="A,B", type=_names, help="default: the protocol's")
    compare.add_argument("--metric", metavar="NAME", help="what leads the table; see `smilebench list metrics`")
    compare.add_argument("--seed", metavar="N", type=int, help="default: 0")
    compare.add_argument("--time-limit", metavar="SECONDS", type=float, help="for each split of each method")
    compare.add_argument("--output-dir", metavar="DIR", default="results/compare", help="default: %(default)s")
    compare.add_argument("--cores", metavar="N", default="all", help="default: %(default)s")
    compare.add_argument("--retry-failed", action="store_true", help="fit failed and timed-out splits again")
    _add_config(compare, "any other setting")
    _add_verbose(compare)
    reading = compare.add_argument_group("reading the file")
    header = "whether the first row has names, whatever it looks like; if not, columns are 1, 2, ..., first or last"
    reading.add_argument("--header", action=argparse.BooleanOptionalAction, help=header)
    for name, (metavar, text) in TEXT_OPTIONS.items():
        reading.add_argument(f"--{name.replace('_', '-')}", metavar=metavar, help=text)
    for name, text in LIST_OPTIONS.items():
        reading.add_argument(f"--{name}", metavar="A,B", type=_names, action="extend", help=text)


def _report(commands: argparse._SubParsersAction) -> None:
    report = _add_command(
        commands,
        "report",
        summary="Write the tables and the page of a stored run.",
        details="Nothing is fitted, downloaded or imported, and the run's scores stay as they are.",
        examples=[
            "smilebench report results/published --focus lmnn --methods lmnn,nca,smile --output-dir lmnn_view",
        ],
    )
    report.add_argument("folder", metavar="FOLDER", type=Path)
    report.add_argument("--output-dir", metavar="DIR", type=Path, help="default: FOLDER, or results/report")
    report.add_argument("--focus", metavar="NAME", help="the method that the statistics compare with the rest")
    report.add_argument("--methods", metavar="A,B", type=_names, help="the columns of Table 1")
    report.add_argument("--metric", metavar="NAME", help="what leads the tables and the statistics")
    _add_config(
        report, "datasets, methods, controls, focus, metrics, averages, latex, or a definition's titles and notes"
    )


def _verify(commands: argparse._SubParsersAction) -> None:
    verify = _add_command(
        commands,
        "verify",
        summary="Fit a stored run again, and compare it split by split.",
        details="Call it where the run was started. It fits in a temporary folder, and exits with 1 on a difference.",
        examples=["smilebench verify results/published --datasets heart --methods smile,gmml"],
    )
    verify.add_argument("folder", metavar="FOLDER", type=Path)
    verify.add_argument("--datasets", metavar="A,B", type=_names, help="default: all")
    verify.add_argument("--methods", metavar="A,B", type=_names, help="default: all, and the controls")
    verify.add_argument("--splits", metavar="N", type=int, help="only the first N random splits")
    verify.add_argument("--tolerance", metavar="POINTS", type=float, help="how far a cell's mean may move")
    verify.add_argument("--cores", metavar="N", default="all", help="default: %(default)s")
    _add_verbose(verify)


def _list(commands: argparse._SubParsersAction) -> None:
    listing = _add_command(
        commands,
        "list",
        summary="List the names that a config may use.",
        details="The definitions in this folder's config.yaml are among them.",
        examples=["smilebench list methods"],
    )
    listing.add_argument("kind", nargs="?", choices=["methods", "datasets", "presets", "metrics"], help="default: all")


def _add_command(
    commands: argparse._SubParsersAction, name: str, summary: str, details: str, examples: list[str]
) -> argparse.ArgumentParser:
    return commands.add_parser(
        name,
        help=summary[0].lower() + summary[1:].removesuffix("."),
        description=f"{summary} {details}",
        epilog="\n  ".join(["examples:", *examples]),
        formatter_class=_KeepExamples,
        allow_abbrev=name not in ("run", "plan"),  # their other options are Snakemake's
    )


def _add_layers(command: argparse.ArgumentParser) -> None:
    _add_preset(command)
    command.add_argument("--protocol", metavar="NAME", help="paper or standard; default: paper on the paper's datasets")
    files = {"metavar": "FILE", "type": Path, "nargs": "+", "action": "extend", "default": []}
    command.add_argument("--configfile", "--configfiles", help="may be repeated", **files)  # type: ignore[arg-type]
    _add_config(command, "may be repeated")
    command.add_argument("--directory", "-d", metavar="DIR", type=Path, help="the working folder")


def _add_preset(command: argparse.ArgumentParser) -> None:
    command.add_argument("--preset", metavar="NAME", help=f"one of {', '.join(preset_names())}")


def _add_config(command: argparse.ArgumentParser, text: str) -> None:
    command.add_argument("--config", "-C", metavar="KEY=VALUE", nargs="+", action="extend", default=[], help=text)


def _add_verbose(command: argparse.ArgumentParser) -> None:
    command.add_argument("--verbose", action="store_true", help="show Snakemake's own messages")


class _KeepExamples(argparse.HelpFormatter):
    """Wraps a command's description, but not its examples."""

    def _fill_text(self, text: str, width: int, indent: str) -> str:
        return text if text.startswith("example") else super()._fill_text(text, width, indent)


def _names(text: str) -> list[str]:
    return [name.strip() for name in text.split(",") if name.strip()]
