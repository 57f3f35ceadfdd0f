"""Rank Table 1's methods across datasets, and test their differences.

Controls stay out: Holm's correction over the 120 pairs of ten methods and six controls could
reject nothing on 12 datasets.
"""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

from smilebench.reporting.results import Results
from smilebench.reporting.statistics import tests
from smilebench.reporting.statistics.tests import ALPHA, Outcome
from smilebench.reporting.statistics.unequal_k import unjudged_leads


@dataclass(frozen=True)
class Ranking:
    """The methods' mean ranks on the datasets that all of them have, and the tests of all pairs."""

    datasets: list[str]
    ranks: pd.Series  # mean rank by method, best first; empty if there is nothing to rank
    friedman: Outcome | None
    pairs: pd.DataFrame  # first, second, mean_difference, p, p_holm; a lead that is not judged has no p-values

    @property
    def can_reject(self) -> bool:
        return not self.pairs.empty and tests.can_reject(len(self.datasets), len(self.pairs))

    @property
    def has_unjudged_pairs(self) -> bool:
        return bool(self.pairs["p"].isna().any())

    def best(self) -> list[str]:
        """The methods with the best mean rank at two decimals."""
        printed = self.ranks.round(2)
        return list(printed.index[printed == printed.min()])

    def adjusted_p(self) -> pd.DataFrame:
        """Methods x methods in the order of rank, with NaN on the diagonal."""
        matrix = pd.DataFrame(np.nan, index=self.ranks.index, columns=self.ranks.index)
        for pair in self.pairs.itertuples():
            matrix.at[pair.first, pair.second] = matrix.at[pair.second, pair.first] = pair.p_holm
        return matrix

    def groups(self) -> list[list[int]]:
        """By place in `ranks`. There are none where no pair could differ, since they would say nothing."""
        return tests.rank_groups(self.adjusted_p().to_numpy() < ALPHA) if self.can_reject else []


def rank_methods(results: Results) -> Ranking:
    """Rank as many of Table 1's methods on as many datasets as their results allow."""
    # Leaving out the datasets on which a method failed would rank it without those that are hard for it.
    methods = [method for method in results.methods if not results.counted.failed[method].any()]
    means = _complete_block(results.counted.means[methods], results.provenance.focus)
    if min(means.shape) < 2:
        return Ranking([], pd.Series(dtype=float), None, _test_pairs(pd.DataFrame(), []))
    ranks = pd.Series(tests.mean_ranks(means), index=means.columns).sort_values(kind="stable")
    friedman = tests.friedman(means) if len(ranks) > 2 else None
    return Ranking(list(means.index), ranks, friedman, _test_pairs(means[ranks.index], unjudged_leads(results)))


def _complete_block(means: pd.DataFrame, focus: str) -> pd.DataFrame:
    """`means` without NA: less some methods or less some datasets, whichever is the better table."""
    means = means.dropna(how="all").dropna(how="all", axis=1)
    blocks = [means.dropna(axis=1), means.dropna()]
    if focus in means:
        blocks.append(means.dropna(subset=[focus]).dropna(axis=1))
    return max(blocks, key=lambda block: (min(block.shape) >= 2, focus in block, block.size))


def _test_pairs(means: pd.DataFrame, unjudged: list[tuple[str, str]]) -> pd.DataFrame:
    rows: list[tuple[str, str, float, float]] = []
    withheld = []
    for first, second in combinations(means.columns, 2):
        differences = means[first] - means[second]
        side = tests.signed_ranks(differences).sum()
        if side and ((first, second) if side > 0 else (second, first)) in unjudged:
            withheld.append(len(rows))
        rows.append((first, second, differences.mean(), tests.wilcoxon(differences)))
    pairs = pd.DataFrame(rows, columns=["first", "second", "mean_difference", "p"])
    pairs["p_holm"] = tests.holm(pairs["p"])
    pairs.loc[withheld, ["p", "p_holm"]] = np.nan
    return pairs
