"""Wording that several findings share."""

from collections import Counter
from collections.abc import Iterable

from smilebench.reporting.wording import listing
from smilebench.theory._verdicts import Verdict

COLLAPSED = 0.99  # the mean share of predictions in the larger class


def power(log10: float) -> str:
    """A number that may be too large for a float."""
    return f"{float(f'{10**log10:.3g}'):,g}" if log10 < 5.9 else f"10^{log10:.1f}"


def collapse(share: float, subject: str) -> str:
    """A sentence to append, or nothing where the model has not collapsed."""
    if share < COLLAPSED:
        return ""
    return f" {subject} collapsed: {share:.1%} of the predictions are of the larger class."


def tally(verdicts: Iterable[Verdict], cases: str) -> str:
    counts = Counter(verdicts)
    parts = [f"“{verdict.lower()}” in {counts[verdict]}" for verdict in Verdict if counts[verdict]]
    return f"By {cases}: {listing(parts)} of {counts.total()}."
