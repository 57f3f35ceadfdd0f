"""The rules that turn measurements into verdicts. They know nothing of what was measured."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import stdtrit

_LEVEL = 0.05
_ROUNDING = 1e-12
_EQUAL_DRAWS = 6  # fewer equal values are no evidence: a sign test on them cannot reach the level
LOOSE = 10  # a bound this many times the measurement


class Verdict(StrEnum):
    BORNE_OUT = "Borne out"
    PARTLY = "Partly"
    NOT_BORNE_OUT = "Not borne out"
    CANNOT_TELL = "Cannot tell"
    NOT_TESTED = "Not tested"
    LOOSE = "Holds, but loosely"
    VACUOUS = "Vacuous"


@dataclass(frozen=True)
class Finding:
    experiment: str  # the CSV file with its numbers
    statement: str
    verdict: Verdict
    evidence: str


@dataclass(frozen=True)
class Interval:
    mean: float
    low: float  # NaN, like `high`, if the draws are too few
    high: float

    @property
    def verdict(self) -> Verdict:
        """On the statement that the quantity is positive."""
        if self.low > _ROUNDING:
            return Verdict.BORNE_OUT
        return Verdict.NOT_BORNE_OUT if self.high < -_ROUNDING else Verdict.CANNOT_TELL

    def text(self, form: str, scale: float = 1) -> str:
        mean, low, high = (f"{scale * value:{form}}" for value in (self.mean, self.low, self.high))
        return f"{mean} (no interval)" if np.isnan(self.low) else f"{mean} [{low}, {high}]"


def interval(draws: ArrayLike, comparisons: int = 1) -> Interval:
    """Student's 95% interval for the mean; wider, by Bonferroni's rule, if it is one of several `comparisons`."""
    values = np.asarray(draws, dtype=np.float64)
    mean = float(values.mean())
    if np.ptp(values) < _ROUNDING and len(values) < _EQUAL_DRAWS:
        return Interval(mean, np.nan, np.nan)
    half = stdtrit(len(values) - 1, 1 - _LEVEL / 2 / comparisons) * values.std(ddof=1) / np.sqrt(len(values))
    return Interval(mean, mean - half, mean + half)


def rises(draws: pd.DataFrame) -> Verdict:
    """Whether the mean rises from the first column to the last, and clearly falls nowhere. A row is one paired draw."""
    steps = np.diff(draws.to_numpy(), axis=1).T
    if not len(steps):
        return Verdict.NOT_TESTED
    overall = interval(steps.sum(axis=0)).verdict
    turns_back = any(interval(step, len(steps)).verdict == Verdict.NOT_BORNE_OUT for step in steps)
    return Verdict.PARTLY if overall == Verdict.BORNE_OUT and turns_back else overall


def peaks(draws: pd.DataFrame, column: float) -> Verdict:
    """Whether that column's mean is the highest."""
    if column not in draws.columns or len(draws.columns) < 2:
        return Verdict.NOT_TESTED
    leads = [draws[column] - draws[other] for other in draws.columns if other != column]
    if any(interval(lead, len(leads)).verdict == Verdict.NOT_BORNE_OUT for lead in leads):
        return Verdict.NOT_BORNE_OUT
    beats_all = all(interval(lead).verdict == Verdict.BORNE_OUT for lead in leads)
    return Verdict.BORNE_OUT if beats_all else Verdict.CANNOT_TELL


def combined(verdicts: Iterable[Verdict]) -> Verdict:
    """Of one statement in several cases."""
    found = set(verdicts) - {Verdict.NOT_TESTED}
    if len(found) <= 1:
        return found.pop() if found else Verdict.NOT_TESTED
    return Verdict.PARTLY if found & {Verdict.BORNE_OUT, Verdict.PARTLY} else Verdict.NOT_BORNE_OUT


def whether(holds: bool) -> Verdict:
    """For what has no sampling error."""
    return Verdict.BORNE_OUT if holds else Verdict.NOT_BORNE_OUT


def bounds(log10_bound: pd.Series, measured: pd.Series, log10_trivial: float = np.inf) -> Verdict:
    """The last row decides how good a bound is that holds. At `log10_trivial` it says nothing."""
    slack = log10_bound - np.log10(measured.clip(lower=1e-300))
    if (slack < 0).any():
        return Verdict.NOT_BORNE_OUT
    if log10_bound.iloc[-1] >= log10_trivial:
        return Verdict.VACUOUS
    return Verdict.LOOSE if slack.iloc[-1] >= np.log10(LOOSE) else Verdict.BORNE_OUT
