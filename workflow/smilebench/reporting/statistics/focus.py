"""Compare the focus method with its rivals. Methods and controls are separate families of tests."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import pandas as pd

from smilebench.config.settings import Settings
from smilebench.reporting.results import Results
from smilebench.reporting.statistics import tests
from smilebench.reporting.statistics.tests import ALPHA
from smilebench.reporting.text import tenths

_IDENTITY = "sklearn.preprocessing.FunctionTransformer"
_DATASET_COLUMNS = ["rival", "dataset", "focus_mean", "rival_mean", "n_splits", "difference", "t", "p", "low", "high"]
_RECORD_COLUMNS = ["rival", "n_datasets", "focus_mean", "rival_mean", "wins", "ties", "losses", "ahead", "p"]
_ESTIMATE_COLUMNS = ["difference", "low", "high", "p_better", "p_equivalent", "p_worse"]


@dataclass(frozen=True)
class Focus:
    """The focus method's tests against each of its rivals.

    Differences are the focus's score less the rival's, in points. `p_holm` is within the `family`.
    A `verdict` is the focus's: "better", "worse", "undecided" if the test finds no difference, or "untested" if it
    could find none.
    """

    method: str
    by_dataset: pd.DataFrame  # _DATASET_COLUMNS, p_holm, family and verdict, wherever both have a result
    by_rival: pd.DataFrame  # as from `across_datasets`

    def family(self, name: str) -> pd.DataFrame:
        return self.by_rival[self.by_rival["family"] == name]

    def n_tests(self, family: str) -> int:
        """How many tests across datasets Holm's correction spans."""
        return int((self.family(family)["n_datasets"] > 1).sum())

    def tested_across(self, family: str) -> pd.DataFrame:
        """The family's rows of `by_rival` whose test could find a difference."""
        return _tested(self.by_rival, family)

    def tested_by_dataset(self, family: str) -> pd.DataFrame:
        """The family's rows of `by_dataset` whose test could find a difference."""
        return _tested(self.by_dataset, family)

    def matched_on(self, rival: str) -> list[str]:
        """The datasets on which the rival's printed mean is at least the focus method's."""
        rows = self.by_dataset[self.by_dataset["rival"] == rival]
        return [row.dataset for row in rows.itertuples() if tenths(row.rival_mean) >= tenths(row.focus_mean)]

    def close_on(self, rival: str) -> list[str]:
        """The datasets on which the rival is behind, but not significantly."""
        rows = self.by_dataset[self.by_dataset["rival"] == rival]
        matched = self.matched_on(rival)
        return [name for name in rows.loc[rows["p"] >= ALPHA, "dataset"] if name not in matched]


def _tested(rows: pd.DataFrame, family: str) -> pd.DataFrame:
    return rows[(rows["family"] == family) & (rows["verdict"] != "untested")]


def compare_focus(results: Results) -> Focus:
    """Test the focus against every other method and control."""
    focus = results.provenance.focus
    roles = results.families if focus in results.method_info else {}
    families = {rival: family for family, names in roles.items() for rival in names if rival != focus}
    by_rival = across_datasets(results.leading.mean, focus, families)
    return Focus(focus, _test_each_dataset(results, focus, families), by_rival)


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
    n_tests, most = table.groupby(family)["p"].transform("count"), table.groupby(family)["n_datasets"].transform("max")
    is_tested = tests.can_reject(most, n_tests) & tests.can_reject(table["n_datasets"], 1)
    return table.assign(family=family, verdict=_verdicts(table["p_holm"].where(is_tested), table["ahead"]))


def changed_by_pooling(results: Results, focus: Focus, groups: dict[str, str]) -> list[str]:
    """The rivals whose verdict changes when the datasets of each group are averaged, and so count once."""
    families = dict(zip(focus.by_rival["rival"], focus.by_rival["family"], strict=True))
    pooled = across_datasets(results.leading.mean.groupby(groups).mean(), focus.method, families)
    return list(focus.by_rival.loc[(pooled["p_holm"] < ALPHA) != (focus.by_rival["p_holm"] < ALPHA), "rival"])


def _verdicts(p: pd.Series, ahead: pd.Series) -> pd.Series:
    sides = ahead.map({True: "better", False: "worse"}).astype(object)
    return sides.where(p < ALPHA, "undecided").where(p.notna(), "untested")


def turned(leads: pd.DataFrame) -> pd.DataFrame:
    """The same differences and verdicts, as the rivals have them."""
    verdicts = leads["verdict"].replace({"better": "worse", "worse": "better"})
    return leads.assign(difference=-leads["difference"], low=-leads["high"], high=-leads["low"], verdict=verdicts)


def euclidean_tests(results: Results) -> pd.DataFrame:
    """What learning a metric adds: each k-NN method against plain k-NN with the same k. They are one family a k."""
    infos = results.method_info.values()
    plain = {tuple(info.neighbors): info.name for info in infos if _is_plain(info.settings)}
    rows = []
    for ks, baseline in plain.items():
        learned = [info.name for info in infos if tuple(info.neighbors) == ks and not _is_plain(info.settings)]
        gains = turned(across_datasets(results.leading.mean, baseline, dict.fromkeys(learned, baseline)))
        rows += gains.assign(method=gains["rival"], baseline=baseline, ahead=~gains["ahead"]).to_dict("records")
    columns = ["method", "baseline", "n_datasets", "difference", "low", "high", "ahead", "p", "p_holm", "verdict"]
    return pd.DataFrame(rows, columns=columns)


def _is_plain(settings: Settings) -> bool:
    return settings.estimator == _IDENTITY and not settings.params and not settings.grid


def _test_each_dataset(results: Results, focus: str, families: Mapping[str, str]) -> pd.DataFrame:
    means, share = results.leading.mean, results.provenance.protocol.training_share
    scored = results.ok.dropna(subset=[results.metric]).set_index("split")
    splits = {key: 100 * cell for key, cell in scored.groupby(["dataset", "method"])[results.metric]}
    rows = []
    for rival in families:
        for dataset in results.datasets:
            if (dataset, focus) in splits and (dataset, rival) in splits:
                paired = (splits[dataset, focus] - splits[dataset, rival]).dropna()
                both = means.at[dataset, focus], means.at[dataset, rival]
                lead, *ends = tests.mean_with_interval(paired, overlap=(1 - share) / share)
                rows.append((rival, dataset, *both, len(paired), lead, *tests.corrected_t_test(paired, share), *ends))
    table = pd.DataFrame(rows, columns=_DATASET_COLUMNS)
    family = table["rival"].map(families)
    p_holm = table.groupby(["dataset", family])["p"].transform(tests.holm)
    return table.assign(p_holm=p_holm, family=family, verdict=_verdicts(p_holm, table["difference"] > 0))
