"""The error that users see as a message, without a traceback."""

import difflib
from collections.abc import Iterable


class SetupError(Exception):
    """A fault of the config, the data or the installation. It stops the run and is never recorded as NA."""


def suggest(name: str, valid: Iterable[str]) -> str:
    """A sentence that offers the valid name nearest to a wrong one, or lists the valid names."""
    by_folded = {candidate.casefold(): candidate for candidate in valid}
    nearest = difflib.get_close_matches(name.casefold(), by_folded, n=1, cutoff=0.5)
    if nearest:
        return f"Did you mean {by_folded[nearest[0]]!r}?"
    names = sorted(by_folded.values())
    return f"Valid names: {', '.join(names[:40]) or 'none'}{', ...' if len(names) > 40 else ''}."
