"""The findings: the answer in full, and its limits. None says more than its test shows."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import pandas as pd

from smilebench.metrics import METRICS
from smilebench.reporting.page.phrases import names, on_fewer, place
from smilebench.reporting.prose import Prose, Words, joined, listed, prose, sentences
from smilebench.reporting.results import Results
from smilebench.reporting.same_cases import catalogue_entry, members, same_cases
from smilebench.reporting.statistics.analysis import Analysis
from smilebench.reporting.statistics.choices import Choices
from smilebench.reporting.statistics.focus import changed_by_pooling
from smilebench.reporting.statistics.placing import Placing, carried_leads
from smilebench.reporting.statistics.tests import ALPHA, ROPE
from smilebench.reporting.text import SIGNS, Text, count, points, signed, tenths


@dataclass(frozen=True)
class Paragraph:
    """The findings on one question. The heading may be empty."""

    heading: str
    words: Prose


def findings(analysis: Analysis) -> list[Paragraph]:
    """The paragraphs that have something to say of this run."""
    questions: list[tuple[str, Iterable[Words]]] = [
        ("Standing", _standing(analysis)),
        ("Against the methods", _tests(analysis, "methods")),
        ("Against the controls", _against_controls(analysis)),
        ("", _no_equality(analysis)),
        ("What learning a metric adds", _gains(analysis)),
        *((other.metric_heading, [place(other), *_carried(other)]) for other in analysis.other_metrics),
        ("Limits", _limits(analysis)),
    ]
    paragraphs = (Paragraph(heading, sentences(*said)) for heading, said in questions)
    return [paragraph for paragraph in paragraphs if paragraph.words]


def _standing(analysis: Analysis) -> Iterator[Words]:
    results, focus, placing = analysis.results, analysis.focus, Placing(analysis.results)
    yield place(results)
    if focus.method in results.methods and not focus.family("methods").empty and results.n_counted > 1:
        n_alone = placing.n_best_alone[focus.method]
        n_tied = placing.n_best[focus.method] - n_alone
        ties = f", and tied for best on {n_tied} more" if n_tied else ""
        yield f"{results.focus_label} is best on {n_alone} of {results.n_counted} datasets{ties}."
    yield _best_rank(analysis)
    if placing.without_metric:
        need = "a map" if METRICS[results.metric].needs_map else "scores for the classes, and test rows of each"
        lacking = names(results, placing.without_metric)
        yield prose(f"There is no {results.metric_words} for ", lacking, f": that needs {need}.")
    if placing.lacking:
        yield prose("Missing results leave no average for ", names(results, placing.lacking), ".")


def _best_rank(analysis: Analysis) -> Words:
    results, ranking, focus = analysis.results, analysis.ranking, analysis.focus.method
    ranks, best = ranking.ranks, ranking.best()
    if not best:
        return ""
    verb = "has" if len(best) == 1 else "share"
    words = f" {verb} the best mean rank{on_fewer(results, len(ranking.datasets))}, {ranks.min():.2f}"
    if focus in ranks and focus not in best:
        words += f", against {ranks[focus]:.2f} for {results.focus_label}"
    return prose(names(results, best), words, ".")


def _tests(analysis: Analysis, family: str) -> Iterator[Words]:
    results, focus = analysis.results, analysis.focus
    if focus.can_test_across(family):
        yield from _tests_across_datasets(analysis, family)
    elif not focus.family(family).empty:
        if results.n_counted > 1:
            yield f"There are too few datasets for a test across them to tell {results.focus_label} from the {family}."
        yield _tests_on_single_datasets(results, focus.tested_by_dataset(family), family)
    if unjudged := focus.unjudged(family):
        yield prose("The difference from ", names(results, unjudged), ", with another k, is not tested.")


def _tests_across_datasets(analysis: Analysis, family: str) -> Iterator[Words]:
    results, rows = analysis.results, analysis.focus.tested_across(family)
    if rows.empty:
        return
    openings = {
        "better": f"{results.focus_label} is significantly better than ",
        "undecided": f"no difference is found between {results.focus_label} and ",
        "worse": f"{results.focus_label} is significantly worse than ",
    }
    clauses = [prose(openings[verdict], names(results, group["rival"])) for verdict, group in rows.groupby("verdict")]
    rivals = count(analysis.focus.n_tests(family), family.removesuffix("s"))
    tests = f"Wilcoxon tests with Holm's correction over {rivals}, p < {ALPHA}"
    yield prose(f"Across datasets ({tests}), ", joined("; ", clauses), ".")
    if equivalent := list(rows.loc[rows["p_equivalent"] >= 1 - ALPHA, "rival"]):
        within = f" within {ROPE:g} point of it, with a probability of at least {1 - ALPHA}."
        yield prose("The Bayesian signed-rank test puts ", names(results, equivalent), within)


def _tests_on_single_datasets(results: Results, rows: pd.DataFrame, family: str) -> Words:
    if rows.empty:
        return ""
    clauses = []
    for verdict, relation in (("better", "ahead of "), ("worse", "behind ")):
        rivals = [
            prose(names(results, [rival]), f" (on {results.name_datasets(datasets)})")
            for rival, datasets in rows[rows["verdict"] == verdict].groupby("rival", sort=False)["dataset"]
        ]
        if rivals:
            clauses.append(prose(relation, listed(rivals)))
    outcome = prose("it is significantly ", joined(", and ", clauses)) if clauses else "no difference is found"
    tests = f"corrected t-tests with Holm's correction over each dataset's {family}, p < {ALPHA}"
    return prose(f"In {count(len(rows), 'comparison')} with {family} on single datasets ({tests}), ", outcome, ".")


def _against_controls(analysis: Analysis) -> Iterator[Words]:
    results, focus, controls = analysis.results, analysis.focus, analysis.comparable_controls()
    yield _matching_controls(results, focus.family("controls"))
    yield from _tests(analysis, "controls")
    if len(controls) > 1 and (datasets := focus.matched_on(controls[-1])):
        weakest = names(results, controls[-1:])
        yield prose("The weakest control, ", weakest, f", matches or beats it on {results.name_datasets(datasets)}.")
    averages = results.averages.map(tenths)
    is_below = averages[averages.index.isin(results.methods)] < averages[controls].max()
    if is_below.any() and len(is_below) > 1:
        share = "all" if is_below.all() else f"{is_below.sum()} of the"
        field = f"{len(is_below)} {'comparable ' if Placing(results).lacking else ''}methods"
        yield prose("The best control, ", names(results, controls[:1]), f", averages above {share} {field}.")


def _matching_controls(results: Results, rows: pd.DataFrame) -> Words:
    if rows.empty:
        return ""
    matching = []
    for row in rows.sort_values("difference").itertuples():
        if tenths(row.rival_mean) >= tenths(row.focus_mean):
            means = f"{points(row.rival_mean)}% against {points(row.focus_mean)}%{on_fewer(results, row.n_datasets)}"
            matching.append(prose(names(results, [row.rival]), f" ({means})"))
    if not matching:
        return f"No control averages as high as {results.focus_label}."
    return prose(f"At least as high as {results.focus_label} on average: ", listed(matching), ".")


def _no_equality(analysis: Analysis) -> Iterator[Words]:
    if (analysis.standings["verdict"] == "undecided").any():
        ranking = Text("ranking", link="#answer")
        yield prose("No difference found is not equality: the ", ranking, " has the interval of each difference.")


def _gains(analysis: Analysis) -> Iterator[Words]:
    results = analysis.results
    for baseline, rows in analysis.euclidean.groupby("baseline", sort=False):
        gains = (
            prose(names(results, [row.method]), f" {signed(row.difference)}{on_fewer(results, row.n_datasets)}")
            for row in rows.itertuples()
        )
        same_k = " with the same k" if results.method_info[baseline].neighbors else ""
        against = prose(f"Against the plain distance{same_k} (", names(results, [baseline]), ")")
        yield prose(against, ", the mean gain in points is: ", listed(gains), ".")
        if (rows["verdict"] != "untested").any():
            significant = rows[rows["verdict"].isin(SIGNS)].groupby("verdict")["method"]
            found = ", and ".join(f"{results.name_methods(methods)} {verdict}" for verdict, methods in significant)
            tests = f"Wilcoxon tests with Holm's correction over these {rows['p'].count()}"
            yield f"{tests} find {found or 'no difference'}."


def _carried(results: Results) -> Iterator[Words]:
    by_dataset: dict[str, list[Prose]] = {}
    for each in carried_leads(results):
        leads = f"{signed(each.lead)}{on_fewer(results, each.n_datasets)}; without it {signed(each.without)}"
        by_dataset.setdefault(each.dataset, []).append(prose(names(results, [each.rival]), f" ({leads})"))
    for dataset, rivals in by_dataset.items():
        difference = f"the mean difference of {results.focus_label} from "
        yield prose(f"{results.dataset_label[dataset]} alone accounts for {difference}", listed(rivals), ".")


def _limits(analysis: Analysis) -> Iterator[Words]:
    results = analysis.results
    if results.n_failed:
        missing = f"{count(results.n_failed, 'split')} in {count(results.lacks_splits.to_numpy().sum(), 'cell')}"
        yield prose(f"Results are missing for {missing}; see ", Text("Failed cells", link="#failures"), ".")
        yield "Such a cell counts in no average, rank or test."
    yield from _carried(results)
    single = [dataset for dataset, n_splits in results.n_splits.items() if n_splits == 1]
    if single and not analysis.focus.by_rival.empty:
        yield (
            "One split shows how the methods fare on its test rows, "
            f"but cannot show whether a difference on {results.name_datasets(single)} is more than noise."
        )
    yield _grid_edges(results, analysis.choices)
    yield from _dependent_datasets(analysis)
    yield _unit_length(results)


def _grid_edges(results: Results, all_choices: list[Choices]) -> Words:
    crowded = []
    for choices in all_choices:
        if edge := choices.crowded_edge():
            share = f"{choices.counts[edge]} of {count(choices.counts.total(), 'split')}"
            value = f"{choices.parameter} = {edge}, the {choices.edges[edge]}"
            crowded.append(prose(names(results, [choices.method]), f" ({value}, in {share})"))
    return prose("Tuning mostly ends at an edge of the grid for ", listed(crowded), ".") if crowded else ""


def _dependent_datasets(analysis: Analysis) -> Iterator[Words]:
    results = analysis.results
    yield from results.counted_once_notes()
    groups = same_cases(results.provenance)
    if groups == results.groups:
        return
    for group in members(groups):
        if group not in members(results.groups):
            yield f"{results.name_datasets(group)} describe the same cases."
    yield f"That leaves {count(len(set(groups.values())), 'independent dataset')}."
    if (analysis.focus.by_rival["verdict"] != "untested").any():
        changed = changed_by_pooling(results, analysis.focus, groups)
        what = prose("the verdict on ", names(results, changed)) if changed else "no verdict"
        yield prose("Averaging such datasets into one changes ", what, ".")


def _unit_length(results: Results) -> str:
    scaled = [source for source in results.provenance.datasets if "unit_norm" in source.protocol.preprocessing]
    if not scaled:
        return ""
    hurt = [source.name for source in scaled if (entry := catalogue_entry(source)) and entry.signal_in_length]
    example = f", as on {results.name_datasets(hurt)}" if hurt else ""
    return f"Rows are scaled to unit length (unit_norm). That hurts where length tells classes apart{example}."
