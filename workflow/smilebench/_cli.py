"""The `smilebench` command: the packaged workflow, run in the current folder."""

import argparse
import json
import sys
import tempfile
from pathlib import Path
from typing import Any

from smilebench import __version__
from smilebench._errors import SetupError, suggest
from smilebench._paths import PROJECT
from smilebench.jobs._job import print_any_text

_PRESETS = PROJECT / "workflow" / "presets"
_PROFILES = PROJECT / "workflow" / "profiles"
_READING_OPTIONS = {
    "sheet": "the sheet of an Excel file",
    "format": "csv, tsv, excel, arff or libsvm, where the file's name does not say",
    "separator": "the character between cells",
    "decimal": "the decimal mark, . or ,",
    "encoding": "the text encoding, such as cp1250",
}
_LIST_OPTIONS = {
    "drop": "columns to leave out",
    "categorical": "columns of numbers that are really categories",
    "missing": "more spellings of a missing value",
}


def main(arguments: list[str] | None = None) -> int:
    print_any_text()
    parser = _parser()
    options, rest = parser.parse_known_args(arguments)
    try:
        if options.command == "run":
            return _run(options.preset, rest)
        if rest:
            parser.error(f"unrecognized arguments: {' '.join(rest)}")
        return _compare(options)
    except SetupError as error:
        print(f"smilebench: {error}", file=sys.stderr)
        return 1


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="smilebench", description="Benchmark SMILE (Dong et al., NeurIPS 2020) and other metric-learning methods."
    )
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(dest="command", required=True)

    run = commands.add_parser(
        "run",
        help="run the benchmark in the current folder",
        usage="smilebench run [--preset NAME] [Snakemake's arguments]",
        description="Run the benchmark in the current folder. Settings come from the packaged defaults, then a "
        "config.yaml in this folder, then the preset, then the command line. Other arguments go to Snakemake.",
        epilog="examples:\n"
        "  smilebench run --preset demo --cores 2                  no network needed\n"
        "  smilebench run --cores 8                                the paper's table\n"
        "  smilebench run --config 'datasets=[heart]' n_splits=3   a part of it\n"
        "  smilebench run theory                                   the experiments on the bound\n"
        "  smilebench run --profile slurm                          on a Slurm cluster",
        formatter_class=_KeepExamples,
        allow_abbrev=False,
    )
    run.add_argument("--preset", metavar="NAME", help=f"one of {', '.join(_preset_names())}")

    compare = commands.add_parser(
        "compare",
        help="benchmark the methods on your own table",
        description="Benchmark the methods on a CSV, TSV, Excel, ARFF or LIBSVM file with two or more classes.",
        epilog="example:\n  smilebench compare my.csv --label outcome --drop id --methods smile,lmnn --splits 5",
        formatter_class=_KeepExamples,
    )
    compare.add_argument("file", metavar="FILE", help="the table: one row per instance")
    compare.add_argument("--label", metavar="COLUMN", help="the column of classes; LIBSVM files need none")
    compare.add_argument("--methods", metavar="A,B", type=_names, help="default: the paper's ten")
    compare.add_argument("--controls", metavar="A,B", type=_names, help="default: six plain classifiers; '' for none")
    compare.add_argument("--splits", metavar="N", type=int, help="random 60/40 splits (default: 10)")
    compare.add_argument("--output-dir", metavar="DIR", default="results/compare", help="default: %(default)s")
    compare.add_argument("--cores", metavar="N", default="all", help="default: %(default)s")
    compare.add_argument("--retry-failed", action="store_true", help="fit failed and timed-out splits again")
    reading = compare.add_argument_group("reading the file")
    for name, text in _LIST_OPTIONS.items():
        reading.add_argument(f"--{name}", metavar="A,B", type=_names, action="extend", help=text)
    for name, text in _READING_OPTIONS.items():
        reading.add_argument(f"--{name}", help=text)
    return parser


class _KeepExamples(argparse.HelpFormatter):
    def _fill_text(self, text: str, width: int, indent: str) -> str:
        return text if text.startswith("example") else super()._fill_text(text, width, indent)


def _names(text: str) -> list[str]:
    return [name.strip() for name in text.split(",") if name.strip()]


def _preset_names() -> list[str]:
    return sorted(path.stem for path in _PRESETS.glob("*.yaml"))


def _run(preset: str | None, arguments: list[str], retry_hint: str | None = None) -> int:
    import snakemake.cli  # slow, and --help does without

    from smilebench._session import Session

    if preset and preset not in _preset_names():
        raise SetupError(f"Unknown preset {preset!r}. {suggest(preset, _preset_names())}")
    given = snakemake.cli.get_argument_parser().parse_args(arguments)
    own_config = Path(given.directory or ".", "config.yaml")
    layers = [own_config] if own_config.is_file() else []
    layers += [_PRESETS / f"{preset}.yaml"] if preset else []
    layers += given.configfile or []
    # Ours come last: a repeated option's last value wins, and --configfile would swallow a target after it.
    added = ["--snakefile", str(PROJECT / "Snakefile")]
    added += ["--configfile", *map(str, layers)] if layers else []
    added += [] if given.cores or given.jobs or given.profile else ["--cores", "all"]
    arguments = [
        str(_PROFILES / word) if before == "--profile" and _is_packaged_profile(word) else word
        for before, word in zip(["", *arguments], arguments, strict=False)
    ]
    end = arguments.index("--") if "--" in arguments else len(arguments)
    Session.retry_hint = retry_hint or Session.retry_hint
    try:
        snakemake.cli.main([*arguments[:end], *added, *arguments[end:]])
    except SystemExit as stopped:
        if stopped.code:
            return 1
    session = Session.current
    if session and not session.summarised and not _only_inspects(given):
        session.summarise(given.targets or [])  # Snakemake calls no handler when it has nothing to do
    return 0


def _is_packaged_profile(name: str) -> bool:
    return not Path(name).exists() and name in (path.name for path in _PROFILES.iterdir())


def _only_inspects(given: argparse.Namespace) -> bool:
    options = ("dryrun", "dag", "rulegraph", "filegraph", "lint", "list_rules", "summary", "detailed_summary", "unlock")
    return any(getattr(given, name, None) for name in options)


def _compare(options: argparse.Namespace) -> int:
    from smilebench.datasets._user import read_user_file

    path = Path(options.file).expanduser()
    keys = ("label", *_LIST_OPTIONS, *_READING_OPTIONS)
    reading = {key: getattr(options, key) for key in keys if getattr(options, key)}
    n_classes = len(read_user_file(path, **reading).classes)  # here, so that a refusal comes at once and alone
    name = path.name
    config: dict[str, Any] = {
        "datasets": [name],
        "dataset_definitions": {name: {"path": str(path), "title": path.stem, **reading}},
        "output_dir": options.output_dir,
        "reuse": None,
        "retry_failed": options.retry_failed,
    }
    chosen = {"methods": options.methods, "controls": options.controls, "n_splits": options.splits}
    config |= {key: value for key, value in chosen.items() if value is not None}
    if n_classes > 2:
        print("With more than two classes SMILE learns little at the paper's settings: try --methods smile_multiclass.")
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "compare.json")
        file.write_text(json.dumps(config))
        arguments = ["--cores", options.cores, "--quiet", "rules", "host", "--configfile", str(file)]
        return _run(None, arguments, retry_hint="--retry-failed")
