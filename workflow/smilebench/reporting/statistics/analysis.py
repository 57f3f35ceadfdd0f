"""All that the page says of a run, worked out once."""

import pandas as pd

from smilebench.reporting.results import Results
from smilebench.reporting.statistics.choices import chosen_values
from smilebench.reporting.statistics.focus import compare_focus, euclidean_tests
from smilebench.reporting.statistics.ranking import rank_methods
from smilebench.reporting.statistics.reproduction import reproduce
from smilebench.store.run import StoredRun


class Analysis:
    """The statistics go by the leading metric, as `results` does."""

    def __init__(self, run: StoredRun) -> None:
        self.results, *self.other_metrics = (Results(run, metric) for metric in run.provenance.metrics)
        self.ranking = rank_methods(self.results)
        self.focus = compare_focus(self.results)
        self.euclidean = euclidean_tests(self.results)
        self.choices = chosen_values(self.results)
        self.reproduction = reproduce(self.results)

    def rivals(self) -> pd.DataFrame:
        """The focus's tests across datasets, beside what the rank diagram's family makes of the same pair."""
        by_rival, adjusted = self.focus.by_rival.copy(), self.ranking.adjusted_p()
        all_pairs = by_rival["rival"].map(adjusted.get(self.focus.method, {})).astype(float)
        by_rival.insert(by_rival.columns.get_loc("p_holm") + 1, "ranked", all_pairs.notna())
        return by_rival.assign(p_holm_all_pairs=all_pairs)
