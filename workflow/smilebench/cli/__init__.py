"""The `smilebench` command. Each subcommand is the module of its name, imported only when it is called."""

import gc
import importlib
import os
import sys

from smilebench._errors import DISK_FULL, NO_ROOM, SetupError, print_any_text, say_error
from smilebench.cli.arguments import parser


def main(arguments: list[str] | None = None) -> int:
    """Carry out a command line, and return its exit status."""
    gc.set_threshold(100_000)  # the libraries make many lasting objects as they load
    print_any_text()
    words = [str(word) for word in (sys.argv[1:] if arguments is None else arguments)]
    end = words.index("--") if "--" in words else len(words)
    command_line = parser()
    options, rest = command_line.parse_known_args(words[:end])
    options.words, options.for_snakemake = words, [*rest, *words[end:]]
    if options.for_snakemake and options.command not in ("run", "plan"):
        command_line.error(f"unrecognized arguments: {' '.join(options.for_snakemake)}")
    try:
        if options.command in ("run", "compare", "verify") and not hasattr(os, "fork"):
            raise SetupError(f"On Windows, `{options.command}` needs WSL. From Python, `smilebench.evaluate` does not.")
        return importlib.import_module(f"{__name__}.{options.command}").main(options)
    except (SetupError, OSError) as error:
        say_error(DISK_FULL if getattr(error, "errno", None) in NO_ROOM else str(error))
        return 1
    except KeyboardInterrupt:
        say_error("Interrupted.")
        return 1
