"""From draws to summaries, verdicts and their shared wording. Nothing here knows what was measured."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from smilebench.reporting.statistics.tests import ALPHA, mean_with_interval
from smilebench.reporting.text import listing

ROUNDING = 1e-12  # a smaller difference is none
_EQUAL_DRAWS = 6  # fewer equal values are no evidence: a sign test on them cannot reach the level
LOOSE = 10  # a bound this many times the measurement
COLLAPSED = 0.99  # the mean share of predictions in the larger class


class Verdict(StrEnum):
    """What a run shows of a statement."""

    BORNE_OUT = "Borne out"
    PARTLY = "Partly"
    NOT_BORNE_OUT = "Not borne out"
    CANNOT_TELL = "Cannot tell"
    NOT_TESTED = "Not tested"
    LOOSE = "Holds, but loosely"
    VACUOUS = "Vacuous"


@dataclass(frozen=True)
class Finding:
    """A statement, the run's verdict on it, and the numbers behind that."""

    statement: str
    verdict: Verdict
    evidence: str

    @classmethod
    def of(cls, statement: str, verdict: Verdict, *evidence: str) -> Self:
        """From sentences of evidence, of which some may be empty. An interval in them must be the verdict's own."""
        return cls(statement, verdict, " ".join(filter(None, evidence)))


@dataclass(frozen=True)
class Interval:
    """A mean with its confidence interval."""

    mean: float
    low: float  # NaN, like `high`, if the draws are too few
    high: float

    @property
    def verdict(self) -> Verdict:
        """On the statement that the quantity is positive."""
        if self.low > ROUNDING:
            return Verdict.BORNE_OUT
        return Verdict.NOT_BORNE_OUT if self.high < -ROUNDING else Verdict.CANNOT_TELL

    def text(self, form: str, scale: float = 1) -> str:
        mean = f"{scale * self.mean:{form}}"
        low, high = (_keeping_its_side(scale * end, form) for end in (self.low, self.high))
        return f"{mean} (no interval)" if np.isnan(self.low) else f"{mean} [{low}, {high}]"


def _keeping_its_side(end: float, form: str) -> str:
    """The verdict rests on the end's side of 0, which rounding must not hide."""
    text = f"{end:{form}}"
    return f"{end:.1g}" if float(text) == 0 and abs(end) > ROUNDING else text


def interval(draws: ArrayLike, comparisons: int = 1) -> Interval:
    """Student's 95% interval for the mean; wider, by Bonferroni's rule, if it is one of several `comparisons`."""
    values = np.asarray(draws, dtype=np.float64)
    if np.ptp(values) < ROUNDING and len(values) < _EQUAL_DRAWS:
        return Interval(float(values.mean()), np.nan, np.nan)
    return Interval(*mean_with_interval(values, ALPHA / comparisons))


def over_splits(rows: pd.DataFrame, key: str) -> pd.DataFrame:
    """The mean of each number, and beside it the sample standard deviation."""
    groups = rows.drop(columns="split").groupby(key, sort=False)
    return groups.mean(numeric_only=True).join(groups.std(numeric_only=True).add_suffix("_std")).reset_index()


def over_draws(rows: pd.DataFrame, keys: list[str], columns: list[str]) -> pd.DataFrame:
    """The mean of each of `columns`, and beside it the ends of its interval."""
    summary = []
    for key, draws in rows.groupby(keys, sort=False):
        row = dict(zip(keys, key, strict=True))
        for column in columns:
            found = interval(draws[column])
            row |= {column: found.mean, f"{column}_low": found.low, f"{column}_high": found.high}
        summary.append(row | {"larger_class_share": draws["larger_class_share"].mean()})
    return pd.DataFrame(summary)


def paired(rows: pd.DataFrame, across: str, column: str) -> pd.DataFrame:
    """One column of `rows`, with a row for each draw and a column for each value of `across`."""
    return rows.pivot(index="repeat", columns=across, values=column)


def rises(draws: pd.DataFrame) -> Verdict:
    """Whether the mean rises from the first column to the last, and clearly falls nowhere. A row is one paired draw."""
    steps = np.diff(draws.to_numpy(), axis=1).T
    if not len(steps):
        return Verdict.NOT_TESTED
    overall = interval(steps.sum(axis=0)).verdict
    falls_somewhere = any(interval(step, len(steps)).verdict == Verdict.NOT_BORNE_OUT for step in steps)
    return Verdict.PARTLY if overall == Verdict.BORNE_OUT and falls_somewhere else overall


class Peak(NamedTuple):
    """A verdict on a peak, with the comparison that decides it."""

    verdict: Verdict
    rival: float = np.nan
    lead: Interval | None = None  # over the rival
    comparisons: int = 1  # for which that interval is widened


def peaks(draws: pd.DataFrame, column: float) -> Peak:
    """Whether this column's mean is the highest.

    A peak must beat every other column. Any one may refute it, so those intervals are widened for their number.
    """
    if column not in draws.columns or len(draws.columns) < 2:
        return Peak(Verdict.NOT_TESTED)
    leads = draws.drop(columns=column).rsub(draws[column], axis=0)
    if higher := [other for other in leads if leads[other].mean() < 0]:
        comparisons = len(leads.columns)
        found = {other: interval(leads[other], comparisons) for other in higher}
        rival = min(found, key=lambda other: np.nan_to_num(found[other].high, nan=np.inf))
        return Peak(found[rival].verdict, rival, found[rival], comparisons)
    found = {other: interval(leads[other]) for other in leads}
    rival = min(found, key=lambda other: np.nan_to_num(found[other].low, nan=-np.inf))
    return Peak(found[rival].verdict, rival, found[rival])


def combined(verdicts: Iterable[Verdict]) -> Verdict:
    """The verdict on a statement from those on its cases."""
    found = set(verdicts) - {Verdict.NOT_TESTED}
    if len(found) <= 1:
        return found.pop() if found else Verdict.NOT_TESTED
    return Verdict.PARTLY if found & {Verdict.BORNE_OUT, Verdict.PARTLY} else Verdict.NOT_BORNE_OUT


def whether(holds: bool) -> Verdict:
    """The verdict on a statement that has no sampling error."""
    return Verdict.BORNE_OUT if holds else Verdict.NOT_BORNE_OUT


def bounds(log10_bound: pd.Series, measured: pd.Series, log10_trivial: float = np.inf) -> Verdict:
    """The verdict on a bound. The last row decides how good one is that holds; at `log10_trivial` it says nothing."""
    slack = log10_bound - np.log10(measured.clip(lower=1e-300))
    if (slack < 0).any():
        return Verdict.NOT_BORNE_OUT
    if log10_bound.iloc[-1] >= log10_trivial:
        return Verdict.VACUOUS
    return Verdict.LOOSE if slack.iloc[-1] >= np.log10(LOOSE) else Verdict.BORNE_OUT


def power(log10: float) -> str:
    """A number in words, from its logarithm, since it may be too large for a float."""
    return f"{float(f'{10**log10:.3g}'):,g}" if log10 < 5.9 else f"10^{log10:.1f}"


def collapse(share: float, subject: str) -> str:
    """A sentence for the evidence, or nothing where the model has not collapsed."""
    if share < COLLAPSED:
        return ""
    return f"{subject} collapsed: {share:.1%} of the predictions are of the larger class."


def turns_back(verdict: Verdict) -> str:
    """The sentence that explains a verdict of `rises`, where it needs one."""
    return "On the way it clearly turns back." if verdict == Verdict.PARTLY else ""


def by_n(values: pd.Series) -> str:
    """Such as "0.52 at n = 50, 0.31 at n = 100"."""
    return ", ".join(f"{value:.3g} at n = {n}" for n, value in values.items())


def tally(verdicts: Iterable[Verdict], cases: str) -> str:
    """A sentence that counts the cases with each verdict."""
    counts = Counter(verdicts)
    parts = [f"“{verdict.lower()}” in {counts[verdict]}" for verdict in Verdict if counts[verdict]]
    return f"By {cases}: {listing(parts)} of {counts.total()}."
