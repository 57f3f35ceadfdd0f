"""Compare the focus method with its rivals. Methods and controls are separate families of tests."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from smilebench.config.methods import Method
from smilebench.reporting.results import Counted, Results
from smilebench.reporting.same_cases import Groups
from smilebench.reporting.statistics import tests
from smilebench.reporting.statistics.plain import plain_columns
from smilebench.reporting.statistics.tests import ALPHA
from smilebench.reporting.statistics.unequal_k import OTHER_K, unjudged_leads
from smilebench.reporting.text import tenths

FEWEST_FOR_INTERVAL = 3  # splits or datasets: that of two is over 12 standard errors to either side

_DATASET_COLUMNS = ["rival", "dataset", "focus_mean", "rival_mean", "n_splits", "difference", "t", "p", "low", "high"]
_RECORD_COLUMNS = ["rival", "n_datasets", "focus_mean", "rival_mean", "wins", "ties", "losses", "ahead", "p"]
_ESTIMATE_COLUMNS = ["difference", "low", "high", "p_better", "p_equivalent", "p_worse"]


@dataclass(frozen=True)
class Focus:
    """The focus method's tests against each of its rivals.

    Differences are the focus's score less the rival's, in points. `p_holm` is within the `family`.
    A `verdict` is the focus's: "better", "worse", "undecided" if the test finds no difference, "untested" if it
    could find none, or OTHER_K for a lead that is not judged, and has no p-value.
    """

    method: str
    by_dataset: pd.DataFrame  # _DATASET_COLUMNS, p_holm, family and verdict, wherever both cells are whole
    by_rival: pd.DataFrame  # as from `across_datasets`

    def family(self, name: str) -> pd.DataFrame:
        return self.by_rival[self.by_rival["family"] == name]

    def n_tests(self, family: str) -> int:
        """How many tests across datasets Holm's correction spans."""
        return int((self.family(family)["n_datasets"] > 1).sum())

    def can_test_across(self, family: str) -> bool:
        """Whether the datasets are enough for a test across them to find a difference in this family."""
        return bool((self.family(family)["verdict"] != "untested").any())

    def tested_across(self, family: str) -> pd.DataFrame:
        """The family's rows of `by_rival` whose test could find a difference."""
        return _tested(self.by_rival, family)

    def tested_by_dataset(self, family: str) -> pd.DataFrame:
        """The family's rows of `by_dataset` whose test could find a difference."""
        return _tested(self.by_dataset, family)

    def unjudged(self, family: str) -> list[str]:
        """The rivals with another k for which a verdict is withheld."""
        rows = self.by_rival if self.can_test_across(family) else self.by_dataset
        return list(rows.loc[(rows["family"] == family) & (rows["verdict"] == OTHER_K), "rival"].unique())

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
    return rows[(rows["family"] == family) & ~rows["verdict"].isin(["untested", OTHER_K])]


def compare_focus(results: Results) -> Focus:
    """Test the focus against every other method and control."""
    focus = results.provenance.focus
    roles = results.families if focus in results.method_info else {}
    families = {rival: family for family, names in roles.items() for rival in names if rival != focus}
    by_rival = across_datasets(results, results.counted, focus, families)
    return Focus(focus, on_each_dataset(results, focus, families), by_rival)


def across_datasets(results: Results, counted: Counted, focus: str, families: Mapping[str, str]) -> pd.DataFrame:
    """A row for each rival in `families` that shares a dataset with the focus, over the datasets that both have.

    So that none gains by failing, the test takes a dataset on which only the leader failed for its largest loss.
    """
    rows = []
    for rival in families:
        both = counted.means[[focus, rival]].dropna()
        if both.empty:
            continue
        differences = tests.snap(both[focus] - both[rival])
        record = (differences > 0).sum(), (differences == 0).sum(), (differences < 0).sum()
        # The test's own direction: one large loss can outweigh many wins in the mean, but not in ranks.
        ahead = bool(tests.signed_ranks(differences).sum() > 0)
        leader, other, leads = (focus, rival, differences) if ahead else (rival, focus, -differences)
        n_forfeits = (counted.failed[leader] & counted.means[other].notna()).sum()
        p = tests.wilcoxon_with_forfeits(leads, n_forfeits) if len(both) > 1 else math.nan
        estimate = *_with_interval(differences), *tests.bayesian_signed_rank(differences)
        rows.append((rival, len(both), *both.mean(), *record, ahead, p, *estimate))
    table = pd.DataFrame(rows, columns=[*_RECORD_COLUMNS, *_ESTIMATE_COLUMNS])
    family = table["rival"].map(families)
    table.insert(len(_RECORD_COLUMNS), "p_holm", table.groupby(family)["p"].transform(tests.holm))
    n_tests, most = table.groupby(family)["p"].transform("count"), table.groupby(family)["n_datasets"].transform("max")
    is_tested = tests.can_reject(most, n_tests) & tests.can_reject(table["n_datasets"], 1)
    table = table.assign(family=family, verdict=_verdicts(table["p_holm"].where(is_tested), table["ahead"]))
    sides = table["ahead"].map({True: 1, False: -1}).where(table["wins"] + table["losses"] > 0, 0)
    return _without_leads_by_k(results, focus, table, sides)


def _with_interval(differences: ArrayLike, **options: float) -> tuple[float, float, float]:
    mean, low, high = tests.mean_with_interval(differences, **options)
    return (mean, low, high) if np.size(differences) >= FEWEST_FOR_INTERVAL else (mean, math.nan, math.nan)


def changed_by_pooling(results: Results, focus: Focus, groups: Groups) -> list[str]:
    """The rivals whose verdict changes when the datasets of each group are averaged, and so count once."""
    families = dict(zip(focus.by_rival["rival"], focus.by_rival["family"], strict=True))
    pooled = across_datasets(results, results.count_once(groups), focus.method, families)
    before, after = (set(rows.loc[rows["p_holm"] < ALPHA, "rival"]) for rows in (focus.by_rival, pooled))
    return [rival for rival in families if rival in before ^ after]


def _verdicts(p: pd.Series, ahead: pd.Series) -> pd.Series:
    sides = ahead.map({True: "better", False: "worse"}).astype(object)
    return sides.where(p < ALPHA, "undecided").where(p.notna(), "untested")


def _without_leads_by_k(results: Results, focus: str, table: pd.DataFrame, sides: pd.Series) -> pd.DataFrame:
    """`sides` are positive where the focus leads. Holm's correction has spanned these tests too, which were seen."""
    unjudged = unjudged_leads(results)
    is_focus_lead = (sides > 0) & table["rival"].isin([other for own, other in unjudged if own == focus])
    is_rival_lead = (sides < 0) & table["rival"].isin([own for own, other in unjudged if other == focus])
    is_withheld = is_focus_lead | is_rival_lead
    evidence = table.columns.intersection(["t", "p", "p_holm", "p_better", "p_equivalent", "p_worse"])
    verdicts = table["verdict"].mask(is_withheld & (table["verdict"] != "untested"), OTHER_K)
    return table.assign(verdict=verdicts, **{column: table[column].mask(is_withheld) for column in evidence})


def turned(leads: pd.DataFrame) -> pd.DataFrame:
    """The same differences and verdicts, as the rivals have them."""
    verdicts = leads["verdict"].replace({"better": "worse", "worse": "better"})
    return leads.assign(difference=-leads["difference"], low=-leads["high"], high=-leads["low"], verdict=verdicts)


def euclidean_tests(results: Results) -> pd.DataFrame:
    """What learning a metric adds: each k-NN method against plain k-NN with the same k. They are one family a k."""
    infos, plain = results.provenance.methods, plain_columns(results)
    # Of several with one k, the last counts: so one with the run's own preprocessing, as the methods have it.
    baselines = {tuple(info.neighbors): info.name for info in sorted(plain, key=_has_shared_preprocessing)}
    rows = []
    for ks, baseline in baselines.items():
        learned = [info.name for info in infos if tuple(info.neighbors) == ks and info not in plain]
        gains = turned(across_datasets(results, results.counted, baseline, dict.fromkeys(learned, baseline)))
        rows += gains.assign(method=gains["rival"], baseline=baseline, ahead=~gains["ahead"]).to_dict("records")
    columns = ["method", "baseline", "n_datasets", "difference", "low", "high", "ahead", "p", "p_holm", "verdict"]
    return pd.DataFrame(rows, columns=columns)


def _has_shared_preprocessing(method: Method) -> bool:
    return method.settings.preprocessing is None


def on_each_dataset(results: Results, focus: str, families: Mapping[str, str]) -> pd.DataFrame:
    """A row for each rival in `families` and each dataset on which both cells are whole, from their paired splits."""
    means, share = results.leading.mean, results.provenance.protocol.training_share
    scored = results.ok.dropna(subset=[results.metric]).set_index("split")
    splits = {key: 100 * cell for key, cell in scored.groupby(["dataset", "method"])[results.metric]}
    rows = []
    for rival in families:
        for dataset, both in means[[focus, rival]].dropna().iterrows():
            paired, summary = splits[dataset, focus] - splits[dataset, rival], results.dataset_info[dataset].summary
            assert summary
            step = 100 / (summary.rows * (1 - share))
            lead, *ends = _with_interval(paired, overlap=(1 - share) / share, step=step)
            rows.append((rival, dataset, *both, len(paired), lead, *tests.corrected_t_test(paired, share, step), *ends))
    table = pd.DataFrame(rows, columns=_DATASET_COLUMNS)
    family = table["rival"].map(families)
    p_holm = table.groupby(["dataset", family])["p"].transform(tests.holm)
    table = table.assign(p_holm=p_holm, family=family, verdict=_verdicts(p_holm, table["difference"] > 0))
    return _without_leads_by_k(results, focus, table, pd.Series(tests.snap(table["difference"]), table.index))
