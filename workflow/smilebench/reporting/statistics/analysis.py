"""All that the page says of a run, worked out once."""

import pandas as pd

from smilebench.reporting.costs import Costs
from smilebench.reporting.results import Results
from smilebench.reporting.statistics.choices import chosen_values
from smilebench.reporting.statistics.focus import compare_focus, euclidean_tests, turned
from smilebench.reporting.statistics.patterns import gains_by_dataset
from smilebench.reporting.statistics.ranking import rank_methods
from smilebench.reporting.statistics.reproduction import reproduce
from smilebench.store.run import StoredRun


class Analysis:
    """A run's statistics. They go by the leading metric, as `results` does."""

    def __init__(self, run: StoredRun) -> None:
        self.results, *others = (Results(run, metric) for metric in run.provenance.metrics)
        self.other_metrics = [other for other in others if other.n_values.any(axis=None)]
        self.costs = Costs(self.results)
        self.ranking = rank_methods(self.results)
        self.focus = compare_focus(self.results)
        self.euclidean = euclidean_tests(self.results)
        self.gains = gains_by_dataset(self.results, self.euclidean)
        self.choices = chosen_values(self.results)
        self.reproduction = reproduce(self.results)
        self.standings = self._standings()

    def _standings(self) -> pd.DataFrame:
        """A row for each method and control, best first. Those that lack a dataset have no average, and come last.

        The difference and the verdict are the row's against the focus: across datasets, or across the splits of one.
        """
        results = self.results
        leads = self.focus.by_dataset if len(results.scored_datasets) == 1 else self.focus.by_rival
        table = self.costs.medians().assign(average=results.averages, n_datasets=results.counted.means.count())
        table["n_shared"] = self.focus.by_rival.set_index("rival")["n_datasets"]
        table = table.join(turned(leads).set_index("rival")[["difference", "low", "high", "family", "verdict"]])
        return table.sort_values(["average", "n_datasets"], ascending=False)

    @property
    def is_about_the_paper(self) -> bool:
        """Whether the answer should say how this run compares with the published table."""
        return self.reproduction.applies and bool(self.reproduction.claims or not self.results.is_users_study)

    def comparable_controls(self) -> list[str]:
        """The controls that have an average, best first."""
        comparable = self.standings["average"].dropna().index
        return [name for name in comparable if name in self.results.controls]

    def rivals(self) -> pd.DataFrame:
        """The focus's tests across datasets, beside what the rank diagram's family makes of the same pair."""
        by_rival, adjusted = self.focus.by_rival.copy(), self.ranking.adjusted_p()
        all_pairs = by_rival["rival"].map(adjusted.get(self.focus.method, {})).astype(float)
        is_ranked = by_rival["rival"].isin(adjusted.index) & (self.focus.method in adjusted.index)
        by_rival.insert(by_rival.columns.get_loc("p_holm") + 1, "ranked", is_ranked)
        return by_rival.assign(p_holm_all_pairs=all_pairs)
