"""The statistical tests, on plain arrays. Higher scores are better, and every test is two-sided."""

import math
from typing import NamedTuple

import numpy as np
import pandas as pd
import scipy  # loads a subpackage on first use; scipy.stats is slow, and a run on one dataset can do without it
from numpy.typing import ArrayLike

ALPHA = 0.05
ROPE = 1.0  # points: the region of practical equivalence reaches this far on either side of 0

# Far below one test row's worth of accuracy, and far above the noise of summing in another order.
_TIE = 1e-9
_DRAWS = 50_000


class Outcome(NamedTuple):
    """A test's statistic and its p-value."""

    statistic: float
    p: float


def snap(values: ArrayLike) -> np.ndarray:
    """A copy of `values` in which magnitudes that differ only by float noise are equal, and noise around 0 is 0."""
    values = np.asarray(values, dtype=float)
    levels, position = np.unique(np.append(np.abs(values), 0), return_inverse=True)
    is_first = np.diff(levels, prepend=-np.inf) > _TIE
    return np.sign(values) * levels[is_first][np.cumsum(is_first) - 1][position[:-1]].reshape(values.shape)


def mean_ranks(scores: ArrayLike) -> np.ndarray:
    """Each column's mean rank in `scores` (datasets, methods). The best is 1, and ties share their ranks."""
    return pd.DataFrame(-snap(scores)).rank(axis=1).mean().to_numpy()


def friedman(scores: ArrayLike) -> Outcome:
    """Friedman's chi-square, corrected for ties, on `scores` (datasets, three or more methods)."""
    scores = snap(scores)
    if not np.ptp(scores, axis=1).any():
        return Outcome(0.0, 1.0)  # the tie correction would divide 0 by 0
    result = scipy.stats.friedmanchisquare(*scores.T)
    return Outcome(float(result.statistic), float(result.pvalue))


def signed_ranks(differences: ArrayLike) -> np.ndarray:
    """The ranks of the differences' magnitudes, with their signs. Zero differences are dropped."""
    differences = snap(differences)
    differences = differences[differences != 0]
    return np.sign(differences) * pd.Series(np.abs(differences)).rank().to_numpy()


def wilcoxon(differences: ArrayLike) -> float:
    """The exact p-value of the signed-rank test, ties included.

    Counted here, because SciPy's choice between exact and approximate changes with its version.
    """
    doubled = np.rint(2 * signed_ranks(differences)).astype(int)  # tied ranks are halves
    chances = np.zeros(np.abs(doubled).sum() + 1)  # of each sum of the positive ranks, under random signs
    chances[0] = 1
    for rank in np.abs(doubled):
        chances = (chances + np.roll(chances, rank)) / 2
    smaller_sum = min(doubled[doubled > 0].sum(), -doubled[doubled < 0].sum())
    return float(min(1, 2 * chances[: smaller_sum + 1].sum()))


def mean_with_interval(
    values: ArrayLike, alpha: float = ALPHA, overlap: float = 0, step: float = 0
) -> tuple[float, float, float]:
    """The mean, and the ends of its t interval at the level 1 − alpha. One value has no interval.

    With the ratio of test to training rows as `overlap`, and its `step`, it is the interval of `corrected_t_test`.
    """
    values = np.asarray(values, dtype=float)
    n, mean = len(values), float(values.mean()) if len(values) else math.nan
    if n < 2:
        return mean, math.nan, math.nan
    margin = float(scipy.special.stdtrit(n - 1, 1 - alpha / 2) * _spread(values, step)) * math.sqrt(1 / n + overlap)
    return mean, mean - margin, mean + margin


def _spread(differences: np.ndarray, step: float) -> float:
    """The standard deviation. Differences that are all equal, and not 0, have that of two scores rounded to `step`."""
    snapped = snap(differences)
    return step / math.sqrt(6) if step and snapped.any() and np.ptp(snapped) == 0 else float(differences.std(ddof=1))


def wilcoxon_with_forfeits(leads: ArrayLike, n_forfeits: int) -> float:
    """The p-value of a lead that must hold even if so many further datasets are the leader's largest losses."""
    leads = np.asarray(leads, dtype=float)
    if not n_forfeits:
        return wilcoxon(leads)
    at_worst = np.append(leads, [-1 - np.abs(leads).max()] * n_forfeits)
    return max(wilcoxon(leads), wilcoxon(at_worst)) if signed_ranks(at_worst).sum() > 0 else 1.0


def bayesian_signed_rank(differences: ArrayLike) -> tuple[float, float, float]:
    """The probabilities that a difference most often lies above, within and below ±ROPE (Benavoli et al., 2017).

    The prior is half an observation at 0. The posterior is sampled, with a fixed seed.
    """
    values = np.append(0, differences)
    if len(values) < 3:
        return math.nan, math.nan, math.nan
    midpoints = (values[:, None] + values) / 2
    weights = np.random.RandomState(0).dirichlet([0.5, *np.ones(len(values) - 1)], _DRAWS)
    above, below = (
        np.sum(weights @ np.heaviside(snap(side * midpoints - ROPE), 0.5) * weights, axis=1) for side in (1, -1)
    )
    likeliest = np.argmax([above, 1 - above - below, below], axis=0)
    better, equivalent, worse = (np.bincount(likeliest, minlength=3) / _DRAWS).tolist()
    return better, equivalent, worse


def can_reject(n_datasets: int, n_tests: int) -> bool:
    """Whether a method that wins on every dataset would pass Holm's first step."""
    return n_tests * 2.0 ** (1 - n_datasets) < ALPHA


def holm(p_values: ArrayLike) -> np.ndarray:
    """Holm's step-down adjusted p-values, in the order given. NaN is no test, and stays NaN."""
    adjusted = np.array(p_values, dtype=float)
    order = np.argsort(adjusted)[: np.count_nonzero(~np.isnan(adjusted))]
    adjusted[order] = np.minimum(1, np.maximum.accumulate(adjusted[order] * np.arange(len(order), 0, -1)))
    return adjusted


def corrected_t_test(differences: ArrayLike, train_fraction: float, step: float) -> Outcome:
    """Nadeau and Bengio's resampled t-test on two methods' differences, one per split.

    `step` is what one test row is worth. A few splits often differ by the same rows, which is no certainty.
    """
    differences = snap(differences)
    n = len(differences)
    if n < 2:
        return Outcome(math.nan, math.nan)
    mean = float(differences.mean())
    if not differences.any():
        return Outcome(0.0, 1.0)
    test_to_train = (1 - train_fraction) / train_fraction
    t = mean / (math.sqrt(1 / n + test_to_train) * _spread(differences, step))
    return Outcome(t, float(2 * scipy.special.stdtr(n - 1, -abs(t))))


def welch(first: tuple[float, float, int], second: tuple[float, float, int]) -> float:
    """The p-value of Welch's test on two (mean, sample standard deviation, size). NaN if one is unknown."""
    if np.isnan([*first, *second]).any():
        return math.nan
    return float(scipy.stats.ttest_ind_from_stats(*first, *second, equal_var=False).pvalue)


def rank_groups(significant: np.ndarray) -> list[list[int]]:
    """The largest sets of two or more methods that hold no significant pair (Piepho, 2004). A set may skip a method.

    `significant` is a symmetric boolean matrix (methods, methods).
    """
    groups = {frozenset(range(len(significant)))}
    for pair in np.argwhere(np.triu(significant)).tolist():
        parts = {group - {member} if group.issuperset(pair) else group for group in groups for member in pair}
        groups = {part for part in parts if not any(part < other for other in parts)}
    return sorted(sorted(group) for group in groups if len(group) > 1)
