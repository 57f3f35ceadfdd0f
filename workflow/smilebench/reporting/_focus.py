"""Compare the focus method with every other method and control."""

import math
from dataclasses import dataclass

import pandas as pd

from smilebench.reporting import _statistics
from smilebench.reporting._ranking import Ranking
from smilebench.reporting._results import Results
from smilebench.reporting._wording import tenths

_DATASET_COLUMNS = ["rival", "dataset", "focus_mean", "rival_mean", "n_splits", "difference", "t", "p"]
_RIVAL_COLUMNS = ["rival", "n_datasets", "focus_mean", "rival_mean", "wins", "ties", "losses", "ahead", "p"]


@dataclass(frozen=True)
class Focus:
    """Differences are the focus method's score less the rival's, in points."""

    method: str
    by_dataset: pd.DataFrame  # _DATASET_COLUMNS and p_holm, wherever both have a result
    by_rival: pd.DataFrame  # _RIVAL_COLUMNS, p_holm and `ranked`, over the datasets that both have
    absence: str  # why there is no comparison; empty if there is one

    def matched_on(self, rival: str) -> list[str]:
        """The datasets on which the rival's printed mean is at least the focus method's."""
        rows = self.by_dataset[self.by_dataset["rival"] == rival]
        return [row.dataset for row in rows.itertuples() if tenths(row.rival_mean) >= tenths(row.focus_mean)]

    def close_on(self, rival: str) -> list[str]:
        """The datasets on which the rival is behind, but not significantly."""
        rows = self.by_dataset[self.by_dataset["rival"] == rival]
        matched = self.matched_on(rival)
        return [name for name in rows.loc[rows["p"] >= _statistics.ALPHA, "dataset"] if name not in matched]


def compare_focus(results: Results, ranking: Ranking) -> Focus:
    focus = results.provenance.focus
    by_dataset = _test_each_dataset(results, focus)
    absence = ""
    if focus not in results.method_info:
        absence = f"The focus method, {focus}, is not in this run, so nothing is compared with it."
    elif by_dataset.empty:
        absence = (
            f"Nothing is compared with the focus method, {results.method_label[focus]}: "
            "on no dataset do both it and another method have a result."
        )
    return Focus(focus, by_dataset, _test_across_datasets(by_dataset, focus, ranking), absence)


def _test_each_dataset(results: Results, focus: str) -> pd.DataFrame:
    means = results.leading.mean
    train_fraction = results.provenance.protocol.train_fraction
    splits = {
        key: 100 * cell for key, cell in results.ok.set_index("split").groupby(["dataset", "method"])[results.metric]
    }
    rows = []
    for rival in results.methods + results.controls:
        for dataset in results.datasets:
            if rival != focus and (dataset, focus) in splits and (dataset, rival) in splits:
                paired = (splits[dataset, focus] - splits[dataset, rival]).dropna()
                both = means.at[dataset, focus], means.at[dataset, rival]
                outcome = _statistics.corrected_t_test(paired, train_fraction)
                rows.append((rival, dataset, *both, len(paired), paired.mean(), *outcome))
    table = pd.DataFrame(rows, columns=_DATASET_COLUMNS)
    return table.assign(p_holm=table.groupby("dataset")["p"].transform(_statistics.holm))


def _test_across_datasets(by_dataset: pd.DataFrame, focus: str, ranking: Ranking) -> pd.DataFrame:
    # A ranked pair keeps the ranking's p-values, so that the page never holds two verdicts on it.
    ranked = {
        pair.second if pair.first == focus else pair.first: pair
        for pair in ranking.pairs.itertuples()
        if focus in (pair.first, pair.second)
    }
    rows = []
    for rival, cells in by_dataset.groupby("rival", sort=False):
        if rival in ranked:
            cells = cells[cells["dataset"].isin(ranking.datasets)]
        differences = _statistics.snap(cells["focus_mean"] - cells["rival_mean"])
        record = (differences > 0).sum(), (differences == 0).sum(), (differences < 0).sum()
        p = _statistics.wilcoxon(differences) if len(cells) > 1 else math.nan
        # The test's own direction: one large loss can outweigh many wins in the mean, but not in ranks.
        ahead = bool(_statistics.signed_ranks(differences).sum() > 0)
        both = cells["focus_mean"].mean(), cells["rival_mean"].mean()
        rows.append((rival, len(cells), *both, *record, ahead, p))
    table = pd.DataFrame(rows, columns=_RIVAL_COLUMNS)
    is_ranked = table["rival"].isin(list(ranked))
    adjusted = _statistics.holm(table["p"].mask(is_ranked))
    adjusted[is_ranked] = [ranked[rival].p_holm for rival in table.loc[is_ranked, "rival"]]
    return table.assign(p_holm=adjusted, ranked=is_ranked)
