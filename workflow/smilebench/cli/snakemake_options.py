"""The arguments that `run` and `plan` pass on to Snakemake."""

import io
from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stderr

import snakemake.cli
from snakemake.exceptions import CliException

from smilebench._errors import SetupError, suggest
from smilebench._paths import PROJECT

_PROFILES = PROJECT / "workflow" / "profiles"
# Snakemake's options, by the starts of their names, that ask it something and run nothing
_QUESTIONS = (
    *("dryrun", "dag", "d3dag", "rulegraph", "filegraph", "lint", "list_", "summary", "detailed_summary", "unlock"),
    *("containerize", "print_compilation", "delete_", "cleanup_metadata", "conda_create"),
)


def checked(words: Sequence[str]) -> Namespace:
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
    return given


def with_profiles_applied(words: Sequence[str]) -> Namespace:
    with _briefly():
        return snakemake.cli.parse_args(list(words))[1]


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
    return any(value for name, value in vars(given).items() if name.startswith(_QUESTIONS))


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
