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
from smilebench.reporting.text import count, p_value


@dataclass(frozen=True)
class Ranking:
    datasets: list[str]
    ranks: pd.Series  # mean rank by method, best first; empty if there is nothing to rank
    friedman: Outcome | None
    pairs: pd.DataFrame  # first, second, mean_difference, p, p_holm
    remarks: list[str]  # what entered, what was left out, and why

    @property
    def can_reject(self) -> bool:
        return not self.pairs.empty and tests.can_reject(len(self.datasets), len(self.pairs))

    def adjusted_p(self) -> pd.DataFrame:
        """Methods x methods in the order of rank, with NaN on the diagonal."""
        matrix = pd.DataFrame(np.nan, index=self.ranks.index, columns=self.ranks.index)
        for pair in self.pairs.itertuples():
            matrix.at[pair.first, pair.second] = matrix.at[pair.second, pair.first] = pair.p_holm
        return matrix

    def groups(self) -> list[range]:
        return tests.rank_groups(self.adjusted_p().to_numpy() < ALPHA)


def rank_methods(results: Results) -> Ranking:
    means = _complete_block(results.leading.mean[results.methods], results.provenance.focus)
    n_datasets, n_methods = means.shape
    if min(means.shape) < 2:
        reason = (
            "There are no ranks, tests across datasets or critical-difference diagram: they need at least "
            "two methods of Table 1 with results on the same two or more datasets."
        )
        return Ranking([], pd.Series(dtype=float), None, _test_pairs(pd.DataFrame()), [reason])

    ranks = pd.Series(tests.mean_ranks(means), index=means.columns).sort_values(kind="stable")
    pairs = _test_pairs(means[ranks.index])
    friedman = tests.friedman(means) if n_methods > 2 else None
    remarks = [f"{results.name_methods(means.columns)} are ranked on {count(n_datasets, 'dataset')}."]
    if results.controls:
        remarks.append("Controls are not ranked, since every further pair makes Holm's correction harsher.")
    if absent := [name for name in results.methods if name not in means.columns]:
        remarks.append(f"Methods left out for their NA cells: {results.name_methods(absent)}.")
    if absent := [name for name in results.datasets if name not in means.index]:
        remarks.append(f"Datasets left out for their NA cells: {results.name_datasets(absent)}.")
    if partial := int(results.incomplete.loc[means.index, means.columns].to_numpy().sum()):
        remarks.append(f"Splits are missing in {count(partial, 'cell')}; the mean of the rest is ranked.")
    remarks.append(_describe_friedman(friedman, n_methods))
    if not tests.can_reject(n_datasets, len(pairs)):
        remarks.append(
            f"With {count(n_datasets, 'dataset')} and {count(len(pairs), 'pair')}, no difference can reach "
            f"p < {ALPHA}, however large it is. A bar in the diagram then says nothing about the methods."
        )
    return Ranking(list(means.index), ranks, friedman, pairs, remarks)


def _complete_block(means: pd.DataFrame, focus: str) -> pd.DataFrame:
    """`means` without NA: less some methods or less some datasets, whichever is the better table."""
    means = means.dropna(how="all").dropna(how="all", axis=1)
    blocks = [means.dropna(axis=1), means.dropna()]
    if focus in means:
        blocks.append(means.dropna(subset=[focus]).dropna(axis=1))
    return max(blocks, key=lambda block: (min(block.shape) >= 2, focus in block, block.size))


def _test_pairs(means: pd.DataFrame) -> pd.DataFrame:
    rows = []
    for first, second in combinations(means.columns, 2):
        differences = means[first] - means[second]
        rows.append((first, second, differences.mean(), tests.wilcoxon(differences)))
    pairs = pd.DataFrame(rows, columns=["first", "second", "mean_difference", "p"])
    return pairs.assign(p_holm=tests.holm(pairs["p"]))


def _describe_friedman(friedman: Outcome | None, n_methods: int) -> str:
    if friedman is None:
        return "The Friedman test is left out: it needs three methods."
    verdict = "finds that the methods differ" if friedman.p < ALPHA else "finds no difference between them"
    p = p_value(friedman.p)
    return (
        f"The Friedman test {verdict} (χ² = {friedman.statistic:.2f}, {n_methods - 1} degrees of freedom, "
        f"p {p if p.startswith('<') else f'= {p}'})."
    )
