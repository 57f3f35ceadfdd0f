"""All that the page says of a run, worked out once."""

from dataclasses import dataclass

import pandas as pd

from smilebench.reporting.page.verdicts import euclidean_tests
from smilebench.reporting.results import Results
from smilebench.reporting.statistics.choices import Choices, chosen_values
from smilebench.reporting.statistics.focus import Focus, compare_focus
from smilebench.reporting.statistics.ranking import Ranking, rank_methods
from smilebench.reporting.statistics.reproduction import Reproduction, reproduce
from smilebench.store.run import Run


@dataclass(frozen=True)
class Analysis:
    results: Results  # by the leading metric, like the statistics
    other_metrics: list[Results]
    ranking: Ranking
    focus: Focus
    euclidean: pd.DataFrame
    choices: list[Choices]
    reproduction: Reproduction

    def rivals(self) -> pd.DataFrame:
        """The focus's tests across datasets, beside what the rank diagram's family makes of the same pair."""
        by_rival, adjusted = self.focus.by_rival.copy(), self.ranking.adjusted_p()
        all_pairs = by_rival["rival"].map(adjusted.get(self.focus.method, {})).astype(float)
        by_rival.insert(by_rival.columns.get_loc("p_holm") + 1, "ranked", all_pairs.notna())
        return by_rival.assign(p_holm_all_pairs=all_pairs)


def analyse(run: Run) -> Analysis:
    results, *others = (Results(run, metric) for metric in run.provenance.metrics)
    return Analysis(
        results,
        others,
        rank_methods(results),
        compare_focus(results),
        euclidean_tests(results),
        chosen_values(results),
        reproduce(results),
    )
