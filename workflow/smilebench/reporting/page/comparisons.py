"""The section on statistics: the focus against each rival, and every method against every other."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import pandas as pd

from smilebench.reporting.page.phrases import no_focus
from smilebench.reporting.results import Results
from smilebench.reporting.statistics.analysis import Analysis
from smilebench.reporting.statistics.ranking import Ranking
from smilebench.reporting.statistics.tests import ALPHA, ROPE
from smilebench.reporting.statistics.unequal_k import unequal_k_remarks
from smilebench.reporting.text import (
    DATASET_HEADING,
    NA,
    Table,
    Text,
    count,
    entries,
    interval,
    p_equals,
    p_value,
    signed,
)


@dataclass(frozen=True)
class AgainstRivals:
    """The focus's tests, in a table for each family."""

    heading: Text
    introduction: str
    across_datasets: list[Table]
    on_each_dataset: list[Table]


@dataclass(frozen=True)
class AllPairs:
    """The mean ranks, and the tests of all pairs of methods."""

    introduction: str
    caption: Text  # of the rank diagram
    table: Table | None


@dataclass(frozen=True)
class Comparisons:
    """The section on statistics."""

    rivals: AgainstRivals | None
    why_no_rivals: str
    pairs: AllPairs | None


def comparisons(analysis: Analysis) -> Comparisons:
    """Those tests that the run allows."""
    rivals = None if analysis.focus.by_rival.empty else _against_rivals(analysis)
    pairs = None if analysis.ranking.ranks.empty else _all_pairs(analysis.results, analysis.ranking)
    return Comparisons(rivals, "" if rivals else no_focus(analysis.results), pairs)


def _against_rivals(analysis: Analysis) -> AgainstRivals:
    results, focus = analysis.results, analysis.focus
    heading = Text(f"{results.focus_label} against each rival", results.method_notes(focus.method))
    introduction = (
        f"By {results.metric_words}. These tests suit a focus that was chosen before the results were seen: "
        "Holm's correction spans its rivals alone, with methods and controls as separate families."
    )
    across = analysis.rivals().groupby("family", sort=False) if results.n_counted > 1 else []
    on_each = focus.by_dataset.groupby("family", sort=False)
    return AgainstRivals(
        heading,
        introduction,
        [_across_datasets(analysis, family, rows) for family, rows in across],
        [_on_each_dataset(analysis, family, rows) for family, rows in on_each],
    )


def _across_datasets(analysis: Analysis, family: str, rows: pd.DataFrame) -> Table:
    results, ranking = analysis.results, analysis.ranking
    is_tested = analysis.focus.can_test_across(family)
    is_ranked = ranking.can_reject and rows["ranked"].any()

    header = entries("Against", Text("Record", detail="wins/ties/losses"), "Mean lead", "95% interval")
    if is_tested:
        header += entries("p", Text("Holm's p", detail=f"over these {analysis.focus.n_tests(family)}"))
    header += entries("P(better)", "P(equivalent)", "P(worse)")
    if is_ranked:
        header.append(Text("Holm's p", detail=f"over all {count(len(ranking.pairs), 'pair')}"))

    lines = []
    for test in rows.itertuples():
        shared = f"on {count(test.n_datasets, 'dataset')}" if test.n_datasets < results.n_counted else ""
        line = entries(results.method_heading(test.rival), f"{test.wins}/{test.ties}/{test.losses}")
        line += entries(Text(signed(test.difference), detail=shared), interval(test.low, test.high) or NA)
        if is_tested:
            line += entries(_p_entry(test.p), _p_entry(test.p_holm))
        line += entries(*map(_probability, (test.p_better, test.p_equivalent, test.p_worse)))
        if is_ranked:
            line += entries(_p_entry(test.p_holm_all_pairs))
        lines.append(line)

    wilcoxon, bold = ("the Wilcoxon test, ", f" Bold: below {ALPHA}.") if is_tested else ("", "")
    caption = (
        f"{results.focus_label} against the {family}, across datasets: its lead in points, {wilcoxon}"
        f"and the Bayesian signed-rank test, for which a difference within ±{ROPE:g} point is equivalent.{bold}"
    )
    remarks = []
    if not is_tested:
        remarks.append(f"The Wilcoxon test is left out: with so few datasets no difference can reach p < {ALPHA}.")
    if (rows["n_datasets"] < 2).any():
        remarks.append("NA: the tests need two datasets.")
    if is_ranked:
        remarks.append(
            "The last column is what the rank diagram draws. It answers a wider question, and so is harsher."
        )
    if absent := [name for name in results.families[family] if name not in {*rows["rival"], analysis.focus.method}]:
        remarks.append(f"Left out for want of a whole cell on a shared dataset: {results.name_methods(absent)}.")
    if is_tested and results.counted.failed[[analysis.focus.method, *rows["rival"]]].any(axis=None):
        remarks.append("The Wilcoxon test takes a dataset on which only the leader failed for its largest loss.")
    return Table(caption, header, lines, remarks=[*remarks, *unequal_k_remarks(results)])


def _on_each_dataset(analysis: Analysis, family: str, rows: pd.DataFrame) -> Table:
    results, rivals = analysis.results, list(rows["rival"].unique())
    leads = {}
    for test in rows.itertuples():
        star = "*" if test.p_holm < ALPHA else ""
        detail = "" if test.n_splits == results.n_splits[test.dataset] else count(test.n_splits, "split")
        leads[test.dataset, test.rival] = Text(signed(test.difference) + star, detail=detail, bold=test.p < ALPHA)
    lines = [
        entries(results.dataset_heading(dataset), *(leads.get((dataset, rival), NA) for rival in rivals))
        for dataset in results.datasets
        if dataset in set(rows["dataset"])
    ]
    key = "The corrected resampled t-test is left out: it needs two splits."
    if (analysis.focus.by_dataset["n_splits"] > 1).any():
        key = (
            f"Bold: p < {ALPHA} in Nadeau and Bengio's corrected resampled t-test, taken alone. "
            f"Starred: also after Holm's correction over the {family} in that row."
        )
    caption = f"The lead of {results.focus_label} over the {family} on each dataset, in points. {key}"
    return Table(
        caption, entries(DATASET_HEADING, *results.method_headings(rivals)), lines, remarks=unequal_k_remarks(results)
    )


def _all_pairs(results: Results, ranking: Ranking) -> AllPairs:
    introduction, notes = " ".join(_what_is_ranked(results, ranking)), results.method_notes(*ranking.ranks.index)
    if not ranking.can_reject:
        return AllPairs(introduction, Text("The mean ranks.", notes), None)
    diagram = (
        "Two methods have dots on one line exactly when their test, in the table below, finds no difference. "
        "A line may pass a method by. The correction spans all pairs, so a line may join the focus with a rival "
        "from which its own, smaller family of tests tells it apart."
    )
    adjusted, rows = ranking.adjusted_p(), []
    for method, rank in ranking.ranks.items():
        tests = ("" if other == method else _p_entry(p) for other, p in adjusted.loc[method].items())
        rows.append(entries(results.method_heading(method), f"{rank:.2f}", *tests))
    caption = (
        "Mean ranks, and the p-values of two-sided Wilcoxon tests with Holm's correction over all "
        f"{count(len(ranking.pairs), 'pair')}. Bold: below {ALPHA}."
    )
    header = entries("Method", "Mean rank", *results.method_headings(adjusted.index))
    remarks = unequal_k_remarks(results) if ranking.has_unjudged_pairs else []
    return AllPairs(introduction, Text(diagram, notes), Table(caption, header, rows, remarks=remarks))


def _what_is_ranked(results: Results, ranking: Ranking) -> Iterator[str]:
    ranked, datasets = [name for name in results.methods if name in ranking.ranks], len(ranking.datasets)
    yield f"{results.name_methods(ranked)} are ranked on {count(datasets, 'dataset')}."
    if results.controls:
        yield "Controls are not ranked, since every further pair makes Holm's correction harsher."
    if others := [name for name in results.methods if name not in ranked]:
        yield f"Methods left out for lack of results: {results.name_methods(others)}."
    if others := [name for name, first in results.groups.items() if first not in ranking.datasets]:
        yield f"Datasets left out for lack of results: {results.name_datasets(others)}."
    yield from results.counted_once_notes()
    yield _friedman(ranking)
    if not ranking.can_reject:
        yield (
            f"With {count(datasets, 'dataset')} and {count(len(ranking.pairs), 'pair')}, no difference can reach "
            f"p < {ALPHA}, however large it is. So the pairs' tests are left out."
        )


def _friedman(ranking: Ranking) -> str:
    if ranking.friedman is None:
        return "The Friedman test is left out: it needs three methods."
    statistic, p = ranking.friedman
    if p >= ALPHA and len(ranking.datasets) < 3:
        return "The Friedman test is left out: two datasets are too few for it."
    outcome = "finds that the methods differ" if p < ALPHA else "finds no difference between them"
    freedom = f"{len(ranking.ranks) - 1} degrees of freedom"
    return f"The Friedman test {outcome} (χ² = {statistic:.2f}, {freedom}, p {p_equals(p)})."


def _p_entry(p: float) -> Text:
    return Text(p_value(p), bold=p < ALPHA)


def _probability(p: float) -> str:
    return NA if math.isnan(p) else f"{p:.2f}"
