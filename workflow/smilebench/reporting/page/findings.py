"""The values behind the page's answer and findings. Their words are in templates/sections/."""

import pandas as pd

from smilebench.config.sources import BuiltIn, Source, built_in_datasets
from smilebench.reporting.results import Results, best_in_row, comparable_averages, leaders
from smilebench.reporting.statistics.analysis import Analysis
from smilebench.reporting.statistics.focus import Focus, across_datasets
from smilebench.reporting.statistics.tests import ALPHA, ROPE
from smilebench.reporting.text import tenths


class Placing:
    """Where the focus stands among the methods by one metric. If its average is not comparable, the best stands in."""

    def __init__(self, results: Results) -> None:
        means, focus = results.leading.mean[results.methods].dropna(how="all"), results.provenance.focus
        self.datasets = list(means.index)
        self.averages = comparable_averages(means).sort_values(ascending=False, kind="stable")
        self.method = focus if focus in self.averages else next(iter(self.averages.index), None)
        printed = self.averages.map(tenths)
        self.place = 1 + int((printed > printed.get(self.method, 0)).sum())
        self.best_others = leaders(self.averages[self.averages.index != self.method])
        self.is_level = self.place == 1 and len(leaders(self.averages)) > 1
        self.without_map = [method for method in results.methods if results.lacks_map(method)]
        self.lacking = [method for method in results.methods if method not in [*self.averages.index, *self.without_map]]
        best = best_in_row(means)
        self.n_best, self.n_best_alone = best.sum(), best[best.sum(axis=1) == 1].sum()  # by method
        self.carried = _carried_by_one(results)


class Findings:
    """What else the page says, by the leading metric."""

    def __init__(self, analysis: Analysis) -> None:
        results, standings = analysis.results, analysis.standings
        rivals, ranks = analysis.focus.by_rival, analysis.ranking.ranks.round(2)
        self.best_ranked = list(ranks.index[ranks == ranks.min()])
        self.equivalent = rivals[rivals["p_equivalent"] >= 1 - ALPHA]
        # Controls with a comparable average, best first; and those that match the focus where both have results.
        self.controls = list(standings.index[standings["comparable"] & standings.index.isin(results.controls)])
        is_level = rivals["rival_mean"].map(tenths) >= rivals["focus_mean"].map(tenths)
        self.matching = rivals[is_level & (rivals["family"] == "controls")].sort_values("difference")
        averages = comparable_averages(results.leading.mean).map(tenths)
        self.below_best_control = averages[averages.index.isin(results.methods)] < averages[self.controls].max()

        reproduction = analysis.reproduction
        self.is_the_papers = reproduction.applies and bool(reproduction.claims or not results.is_users_study)
        shared = reproduction.methods if self.is_the_papers else []
        self.inferred = [method for method in shared if results.method_info[method].inferred]

        self.single_splits = [dataset for dataset, n_splits in results.n_splits.items() if n_splits == 1]
        origins = {dataset: _origin(info) for dataset, info in results.dataset_info.items()}
        self.sources = [[key for key in origins if origins[key] == each] for each in dict.fromkeys(origins.values())]
        self.changed_by_pooling = _changed_by_pooling(results, analysis.focus, origins)
        self.scaled = [info for info in results.dataset_info.values() if "unit_norm" in info.protocol.preprocessing]
        self.hurt_by_scaling = [info.name for info in self.scaled if (entry := _entry(info)) and entry.signal_in_length]


def _carried_by_one(results: Results) -> pd.DataFrame:
    """The focus's mean leads of practical size that vanish or turn without one dataset."""
    means, focus, rows = results.leading.mean, results.provenance.focus, []
    for rival in means if focus in means else []:
        leads = (means[focus] - means[rival]).dropna()
        if len(leads) >= 3 and abs(leads.mean()) >= ROPE:
            largest = (leads * leads.mean()).idxmax()
            rows.append((rival, largest, len(leads), leads.mean(), leads.drop(largest).mean()))
    table = pd.DataFrame(rows, columns=["rival", "dataset", "n_datasets", "lead", "without"])
    return table[table["lead"] * table["without"] <= 0]


def _changed_by_pooling(results: Results, focus: Focus, origins: dict[str, str]) -> list[str]:
    """The rivals whose verdict changes when datasets of one origin are averaged, and so count once."""
    if len(set(origins.values())) == len(origins):
        return []
    families = dict(zip(focus.by_rival["rival"], focus.by_rival["family"], strict=True))
    pooled = across_datasets(results.leading.mean.groupby(origins).mean(), focus.method, families)
    return list(focus.by_rival.loc[(pooled["p_holm"] < ALPHA) != (focus.by_rival["p_holm"] < ALPHA), "rival"])


def _entry(info: Source) -> BuiltIn | None:
    """Format 1 stored no `options`."""
    return built_in_datasets().get(info.options.get("built_in") or (info.name if info.published else ""))


def _origin(info: Source) -> str:
    if entry := _entry(info):
        return built_in_datasets()[entry.same_cases_as].title if entry.same_cases_as else entry.title
    if "sha256" in info.identity:  # a workbook or an archive of arrays may hold several tables
        return repr([info.identity.get(key) for key in ("sha256", "sheet", "features")])
    return repr(info.identity.get("values", info.name))
