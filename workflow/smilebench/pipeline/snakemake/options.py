"""Snakemake's command line: what it asks for, and what we add to it."""

import io
from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stderr
from pathlib import Path

import snakemake.cli
from snakemake.exceptions import CliException
from snakemake.utils import available_cpu_count

from smilebench._errors import SetupError, suggest
from smilebench._files import PROJECT, read_yaml
from smilebench.pipeline.plan import Targets

_PROFILES = PROJECT / "workflow" / "profiles"
_KNOWN = read_yaml(PROJECT / "data" / "snakemake.yaml")


def in_full(arguments: Sequence[str], directory: Path | None = None) -> tuple[list[str], Namespace]:
    """The words for Snakemake, and how it reads them together with its profiles."""
    _check(arguments)
    ours = ["--snakefile", str(PROJECT / "Snakefile"), *_KNOWN["default_profile"]]
    ours += ["-d", str(directory)] if directory else []
    words = before_targets(with_our_profiles(arguments), ours)
    with _briefly():
        given = snakemake.cli.parse_args(words)[1]
    if not (given.cores or given.jobs):
        words, given.cores = before_targets(words, ["--cores", "all"]), available_cpu_count()
    return words, given


def targets_of(given: Namespace, output: Path) -> Targets:
    """From the command line: `workflow` learns its targets only after the Snakefile has been read."""
    kinds, kind_of = set(), _KNOWN["targets"]
    for target in map(str, [*(given.targets or ["all"]), *(given.forcerun or []), *(given.until or [])]):
        folders = [name for name in kind_of if Path(target).resolve().is_relative_to((output / name).resolve())]
        kinds.add(kind_of.get(folders[0] if folders else target, "table"))
    return Targets(*(kind in kinds for kind in ("table", "theory", "sweep", "data")))


def _check(words: Sequence[str]) -> None:
    """Snakemake would take a shortened option of ours for its own, whose value we would then replace."""
    with _briefly():
        given, unknown = snakemake.cli.get_argument_parser().parse_known_args(list(words))
    if unknown and unknown[0].startswith("-"):
        hint = suggest(unknown[0].partition("=")[0], ["--preset", "--config", "--configfile", "--cores", "--verbose"])
        raise SetupError(f"Unknown option {unknown[0]}. {hint} `snakemake --help` lists the others.")
    if unknown:
        raise SetupError(f"{unknown[0]} belongs to no option. Targets go together, before the options.")
    if given.config or given.configfile or given.directory:
        raise SetupError("Write --config, --configfile and --directory in full.")


@contextmanager
def _briefly() -> Iterator[None]:
    """Snakemake's parser puts its whole usage before the line that names a fault."""
    try:
        with redirect_stderr(io.StringIO()) as printed:
            yield
    except CliException as error:
        raise SetupError(str(error).strip()) from error
    except SystemExit as stopped:
        if not stopped.code:  # --version
            raise
        lines = [line for line in printed.getvalue().splitlines() if not line.startswith("Using ")]
        fault = "\n".join(lines).rpartition(": error: ")[2].removeprefix("Error: ").strip()
        if "invalid choice: 'slurm'" in fault:
            fault = "Slurm needs Snakemake's plugin: pip install snakemake-executor-plugin-slurm"
        raise SetupError(fault) from stopped


def only_asks(given: Namespace) -> bool:
    return any(value for name, value in vars(given).items() if name.startswith(tuple(_KNOWN["questions"])))


def before_targets(words: Sequence[str], added: Sequence[str]) -> list[str]:
    """Options come last, as one that takes a list would swallow a target after it; but before any `--`."""
    end = words.index("--") if "--" in words else len(words)
    return [*words[:end], *added, *words[end:]]


def with_our_profiles(arguments: Sequence[str]) -> list[str]:
    """A profile of ours stands in for a name only where Snakemake finds none of the user's."""
    words = [part for word in arguments for part in (word.split("=", 1) if word.startswith("--profile=") else [word])]
    ours = {path.name: path for path in _PROFILES.iterdir() if not snakemake.cli.get_profile_dir(path.name)}
    return [
        str(ours.get(word, word)) if before == "--profile" else word
        for before, word in zip(["", *words], words, strict=False)
    ]
