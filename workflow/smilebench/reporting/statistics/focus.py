"""Compare the focus method with its rivals. Methods and controls are separate families of tests."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import pandas as pd

from smilebench.config.methods import Settings
from smilebench.reporting.results import Results
from smilebench.reporting.statistics import tests
from smilebench.reporting.statistics.tests import ALPHA
from smilebench.reporting.text import tenths

_IDENTITY = "sklearn.preprocessing.FunctionTransformer"
_DATASET_COLUMNS = ["rival", "dataset", "focus_mean", "rival_mean", "n_splits", "difference", "t", "p"]
_RECORD_COLUMNS = ["rival", "n_datasets", "focus_mean", "rival_mean", "wins", "ties", "losses", "ahead", "p"]
_ESTIMATE_COLUMNS = ["difference", "low", "high", "p_better", "p_equivalent", "p_worse"]


@dataclass(frozen=True)
class Focus:
    """Differences are the focus method's score less the rival's, in points. `p_holm` is within the `family`."""

    method: str
    by_dataset: pd.DataFrame  # _DATASET_COLUMNS, p_holm and family, wherever both have a result
    by_rival: pd.DataFrame  # as from `across_datasets`
    absence: str  # why there is no comparison; empty if there is one

    def family(self, name: str) -> pd.DataFrame:
        return self.by_rival[self.by_rival["family"] == name]

    def matched_on(self, rival: str) -> list[str]:
        """The datasets on which the rival's printed mean is at least the focus method's."""
        rows = self.by_dataset[self.by_dataset["rival"] == rival]
        return [row.dataset for row in rows.itertuples() if tenths(row.rival_mean) >= tenths(row.focus_mean)]

    def close_on(self, rival: str) -> list[str]:
        """The datasets on which the rival is behind, but not significantly."""
        rows = self.by_dataset[self.by_dataset["rival"] == rival]
        matched = self.matched_on(rival)
        return [name for name in rows.loc[rows["p"] >= ALPHA, "dataset"] if name not in matched]


def compare_focus(results: Results) -> Focus:
    focus = results.provenance.focus
    families = {rival: family for family, names in results.families.items() for rival in names if rival != focus}
    by_dataset = _test_each_dataset(results, focus, families)
    absence = ""
    if focus not in results.method_info:
        absence = f"The focus method, {focus}, is not in this run, so nothing is compared with it."
        families = {}
    elif by_dataset.empty:
        absence = (
            f"Nothing is compared with the focus method, {results.method_label[focus]}: "
            f"on no dataset do both it and another method have a value of {results.metric_words}."
        )
    return Focus(focus, by_dataset, across_datasets(results.leading.mean, focus, families), absence)


def across_datasets(means: pd.DataFrame, focus: str, families: Mapping[str, str]) -> pd.DataFrame:
    """A row for each rival in `families` that shares a dataset with the focus, over the datasets that both have."""
    rows = []
    for rival in families:
        both = means[[focus, rival]].dropna()
        if both.empty:
            continue
        differences = tests.snap(both[focus] - both[rival])
        record = (differences > 0).sum(), (differences == 0).sum(), (differences < 0).sum()
        p = tests.wilcoxon(differences) if len(both) > 1 else math.nan
        # The test's own direction: one large loss can outweigh many wins in the mean, but not in ranks.
        ahead = bool(tests.signed_ranks(differences).sum() > 0)
        estimate = *tests.mean_with_interval(differences), *tests.bayesian_signed_rank(differences)
        rows.append((rival, len(both), *both.mean(), *record, ahead, p, *estimate))
    table = pd.DataFrame(rows, columns=[*_RECORD_COLUMNS, *_ESTIMATE_COLUMNS])
    family = table["rival"].map(families)
    table.insert(len(_RECORD_COLUMNS), "p_holm", table.groupby(family)["p"].transform(tests.holm))
    return table.assign(family=family)


def euclidean_tests(results: Results) -> pd.DataFrame:
    """What learning a metric adds: each k-NN method against plain k-NN with the same k. They are one family a k."""
    infos = results.method_info.values()
    plain = {tuple(info.neighbors): info.name for info in infos if _is_plain(info.settings)}
    rows = []
    for ks, baseline in plain.items():
        learned = [info.name for info in infos if tuple(info.neighbors) == ks and not _is_plain(info.settings)]
        for row in across_datasets(results.leading.mean, baseline, dict.fromkeys(learned, baseline)).itertuples():
            gain = -row.difference, -row.high, -row.low, not row.ahead  # the row has the baseline's lead
            rows.append((row.rival, baseline, row.n_datasets, *gain, row.p, row.p_holm))
    columns = ["method", "baseline", "n_datasets", "difference", "low", "high", "ahead", "p", "p_holm"]
    return pd.DataFrame(rows, columns=columns)


def _is_plain(settings: Settings) -> bool:
    return settings.estimator == _IDENTITY and not settings.params and not settings.grid


def _test_each_dataset(results: Results, focus: str, families: Mapping[str, str]) -> pd.DataFrame:
    means = results.leading.mean
    scored = results.ok.dropna(subset=[results.metric]).set_index("split")
    splits = {key: 100 * cell for key, cell in scored.groupby(["dataset", "method"])[results.metric]}
    rows = []
    for rival in families:
        for dataset in results.datasets:
            if (dataset, focus) in splits and (dataset, rival) in splits:
                paired = (splits[dataset, focus] - splits[dataset, rival]).dropna()
                both = means.at[dataset, focus], means.at[dataset, rival]
                outcome = tests.corrected_t_test(paired, results.provenance.protocol.training_share)
                rows.append((rival, dataset, *both, len(paired), paired.mean(), *outcome))
    table = pd.DataFrame(rows, columns=_DATASET_COLUMNS)
    family = table["rival"].map(families)
    return table.assign(p_holm=table.groupby(["dataset", family])["p"].transform(tests.holm), family=family)
