"""The arguments that `run` and `plan` pass on to Snakemake."""

from argparse import Namespace
from collections.abc import Sequence

import snakemake.cli

from smilebench._errors import SetupError, suggest
from smilebench._paths import PROJECT

_PROFILES = PROJECT / "workflow" / "profiles"
# Snakemake's options, by the starts of their names, that ask it something and run nothing
_QUESTIONS = (
    *("dryrun", "dag", "d3dag", "rulegraph", "filegraph", "lint", "list_", "summary", "detailed_summary", "unlock"),
    *("containerize", "print_compilation", "delete_", "cleanup_metadata", "conda_create"),
)


def checked(words: Sequence[str]) -> Namespace:
    """Snakemake would answer a misspelt option with its whole usage, and take a shortened one of ours for its own."""
    given, unknown = snakemake.cli.get_argument_parser().parse_known_args(list(words))
    if unknown and unknown[0].startswith("-"):
        hint = suggest(unknown[0].partition("=")[0], ["--preset", "--config", "--configfile", "--cores", "--verbose"])
        raise SetupError(f"Unknown option {unknown[0]}. {hint} `snakemake --help` lists the others.")
    if unknown:
        raise SetupError(f"{unknown[0]} belongs to no option. Targets go together, before the options.")
    if given.config or given.configfile or given.directory:
        raise SetupError("Write --config, --configfile and --directory in full.")
    return given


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
