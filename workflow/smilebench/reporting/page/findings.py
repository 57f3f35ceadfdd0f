"""The paragraphs that open the report. Each is computed, and says what it finds whichever way that falls."""

from collections.abc import Callable, Iterator
from functools import partial

import pandas as pd

from smilebench.config.sources import BuiltIn, Source, built_in_datasets
from smilebench.reporting.results import Namer, Results, best_in_row, comparable_averages, leaders
from smilebench.reporting.statistics.analysis import Analysis
from smilebench.reporting.statistics.choices import Choices
from smilebench.reporting.statistics.focus import Focus, across_datasets
from smilebench.reporting.statistics.ranking import Ranking
from smilebench.reporting.statistics.reproduction import Claims, Reproduction, Standing
from smilebench.reporting.statistics.tests import ALPHA, ROPE, can_reject
from smilebench.reporting.text import Text, count, listing, points, sentence, signed, tenths

Topic = Callable[[Namer], Iterator[str]]  # gives a paragraph's sentences


def findings(analysis: Analysis) -> list[Text]:
    results, focus = analysis.results, analysis.focus
    if results.ok.empty:
        return [Text("No method has a result on any dataset. The reasons are under Failed cells.")]
    topics: list[Topic] = [
        partial(_standing, results, analysis.ranking),
        partial(_methods, results, focus),
        partial(_controls, results, focus),
        partial(_against_euclidean, analysis.euclidean),
        *(partial(_other_metric, other) for other in analysis.other_metrics),
        partial(_reproduction, results, analysis.reproduction),
        partial(_limits, analysis),
    ]
    paragraphs = []
    for topic in topics:
        name = Namer(results)
        if text := " ".join(topic(name)):
            paragraphs.append(Text(text, name.notes()))
    return paragraphs


def _standing(results: Results, ranking: Ranking, name: Namer) -> Iterator[str]:
    focus = results.provenance.focus
    means = results.leading.mean[results.methods].dropna(how="all")
    yield from _averages(results, name)
    with_results = means.dropna(how="all", axis=1)
    if focus in with_results and min(with_results.shape) > 1:
        best = best_in_row(means)
        n_tied = (best[focus] & (best.sum(axis=1) > 1)).sum()
        tied = f", and tied for best on {n_tied} more" if n_tied else ""
        yield f"{name(focus)} is best on {best[focus].sum() - n_tied} of {len(means)} datasets{tied}."
    if not ranking.ranks.empty:
        ranks = ranking.ranks.round(2)
        top = list(ranks.index[ranks == ranks.min()])
        own = f", against {ranks[focus]:.2f} for {name(focus)}" if focus in ranks and focus not in top else ""
        yield f"{name(*top)} {'has' if len(top) == 1 else 'share'} the best mean rank, {ranks.min():.2f}{own}."
    without_map = [method for method in results.methods if results.lacks_map(method)]
    if without_map:
        yield f"There is no {results.metric_words} for {name(*without_map)}: that needs a map."
    accounted_for = [*comparable_averages(means).index, *without_map]
    if lacking := [method for method in results.methods if method not in accounted_for]:
        yield f"NA cells leave no comparable average for {name(*lacking)}."


def _averages(results: Results, name: Namer) -> Iterator[str]:
    """The focus method comes first, wherever it stands."""
    means = results.leading.mean[results.methods].dropna(how="all")
    averages = comparable_averages(means).sort_values(ascending=False, kind="stable")
    if averages.empty:
        return
    focus, top = results.provenance.focus, leaders(averages)
    first = focus if focus in averages else top[0]
    where = f"over {len(means)} datasets" if len(means) > 1 else f"on {results.name_datasets(means.index)}"
    opening = f"{name(first)} averages {points(averages[first])}% {results.metric_words} {where}"
    rest = averages.drop(first)
    if rest.empty:
        yield f"{opening}."
        return
    best_other = f"{name(*leaders(rest))} at {points(rest.iloc[0])}%"
    if top == [first]:
        yield f"{opening}, the highest of {len(averages)} methods, ahead of {best_other}."
    elif first in top:
        yield f"{opening}, the highest of {len(averages)} methods, level with {best_other}."
    else:
        place = 1 + int((rest.map(tenths) > tenths(averages[first])).sum())
        yield f"{opening}, in place {place} of {len(averages)} methods, behind {best_other}."


def _methods(results: Results, focus: Focus, name: Namer) -> Iterator[str]:
    if focus.absence:
        yield focus.absence
        return
    yield from _against_family(results, focus, "methods", name)
    yield from _single_splits(results)


def _controls(results: Results, focus: Focus, name: Namer) -> Iterator[str]:
    rows = focus.family("controls").sort_values("rival_mean", ascending=False, kind="stable")
    if not rows.empty:
        level = rows[rows["rival_mean"].map(tenths) >= rows["focus_mean"].map(tenths)]
        scores = listing(
            f"{name(row.rival)} ({points(row.rival_mean)}% against {points(row.focus_mean)}%)"
            for row in (rows[:1] if level.empty else level).itertuples()
        )
        if level.empty:
            yield f"No control averages as high as {name(focus.method)}; the best is {scores}."
        else:
            subject = "one averages" if len(level) == 1 else f"{len(level)} average"
            yield f"Of the controls, {subject} at least as high as {name(focus.method)}: {scores}."
        yield from _against_family(results, focus, "controls", name)
        weakest = rows["rival"].iloc[-1]
        if len(rows) > 1 and (matched := focus.matched_on(weakest)):
            yield f"The weakest control, {name(weakest)}, matches or beats it on {results.name_datasets(matched)}."

    averages = comparable_averages(results.leading.mean).map(tenths)
    controls, methods = (averages[averages.index.isin(role)] for role in (results.controls, results.methods))
    n_below = (methods < controls.max()).sum()
    if n_below and len(methods) > 1:
        share = "all" if n_below == len(methods) else f"{n_below} of the"
        yield f"The best control, {name(controls.idxmax())}, averages above {share} {len(methods)} methods."


def _other_metric(results: Results, name: Namer) -> Iterator[str]:
    yield from _averages(results, name)
    if results.provenance.focus in results.method_info:
        yield from _carried_by_one(results, [*results.methods, *results.controls], name)


def _reproduction(results: Results, reproduction: Reproduction, name: Namer) -> Iterator[str]:
    if not reproduction.applies:
        return
    cells = reproduction.cells.dropna(subset=["difference"])
    distances = cells["difference"].abs().groupby(cells["method"], sort=False).mean()
    widest = f", and most for {name(distances.idxmax())} ({points(distances.max())})" if len(distances) > 1 else ""
    yield (
        f"This run differs from Table 1 of Dong et al. by {points(cells['difference'].abs().mean())} points "
        f"on average over the {count(len(cells), 'cell')} that both have{widest}."
    )
    if judged := cells["p"].count():
        n_found = (cells["p"] < ALPHA).sum()
        rest = "; that does not show that the others agree" if n_found < judged else ""
        yield f"Welch's test finds a difference in {n_found} of {count(judged, 'cell')}{rest}."
    if reproduction.claims:
        yield _claims(reproduction.claims, name)
    if departures := results.provenance.departures:
        yield f"This run departs from their protocol. {' '.join(map(sentence, departures))}"


def _claims(claims: Claims, name: Namer) -> str:
    paper, ours = claims.paper, claims.ours
    record = f"{paper.n_best} of {paper.n_datasets} datasets"
    claim = f"that {name(claims.method)} has the highest average and is best on {record}"
    if not claims.complete:
        return (
            f"With {ours.n_datasets} of their {paper.n_datasets} datasets and {ours.n_methods} of their "
            f"{paper.n_methods} methods, this run tests only in part their claims {claim}."
        )
    return f"They claim {claim}. Among the same methods here, {_verdict(ours, paper)}."


def _verdict(ours: Standing, paper: Standing) -> str:
    first = {True: "holds", False: "does not hold", None: "cannot be judged"}[ours.highest]
    second = "holds" if ours.n_best >= paper.n_best else "does not hold"
    return f"the first claim {first} and the second {second}: it is best or tied for best on {ours.n_best}"


def _limits(analysis: Analysis, name: Namer) -> Iterator[str]:
    """What limits the other findings: the missing results, the tuning and the data."""
    results = analysis.results
    yield from _missing_results(results)
    yield from _narrow_grids(analysis.choices, name)
    yield from _shared_rows(results, analysis.focus, name)
    yield from _lost_lengths(results)


def _shared_rows(results: Results, focus: Focus, name: Namer) -> Iterator[str]:
    """The tests across datasets take them for independent."""
    origins = {dataset: _origin(info) for dataset, info in results.dataset_info.items()}
    groups = [[key for key in origins if origins[key] == origin] for origin in dict.fromkeys(origins.values())]
    if len(groups) == len(origins):
        return
    yield from (f"{results.name_datasets(group)} describe the same cases." for group in groups if len(group) > 1)
    yield f"That leaves {count(len(groups), 'independent dataset')}."
    if focus.by_rival["p"].count():
        families = dict(zip(focus.by_rival["rival"], focus.by_rival["family"], strict=True))
        pooled = across_datasets(results.leading.mean.groupby(origins).mean(), focus.method, families)
        changed = focus.by_rival.loc[(pooled["p_holm"] < ALPHA) != (focus.by_rival["p_holm"] < ALPHA), "rival"]
        effect = f"changes the verdict on {name(*changed)}" if len(changed) else "changes no verdict"
        yield f"Averaging such datasets into one {effect}."


def _lost_lengths(results: Results) -> Iterator[str]:
    scaled = [info for info in results.dataset_info.values() if "unit_norm" in info.protocol.preprocessing]
    known = [info.name for info in scaled if (entry := _entry(info)) and entry.signal_in_length]
    if scaled:
        where = f", as on {results.name_datasets(known)}" if known else ""
        yield f"Rows are scaled to unit length (unit_norm). That hurts where length tells classes apart{where}."


def _narrow_grids(all_choices: list[Choices], name: Namer) -> Iterator[str]:
    crowded = [
        f"{name(choices.method)} ({choices.parameter} = {edge}, the {choices.edges[edge]}, in "
        f"{choices.counts[edge]} of {count(choices.counts.total(), 'split')})"
        for choices in all_choices
        if (edge := choices.crowded_edge())
    ]
    if crowded:
        yield f"Tuning mostly ends at an edge of the grid for {listing(crowded)}."


def _missing_results(results: Results) -> Iterator[str]:
    if missing := len(results.scores) - len(results.ok):
        n_cells = int(results.incomplete.to_numpy().sum())
        yield f"Results are missing for {count(missing, 'split')} in {count(n_cells, 'cell')}; see Failed cells."


def _entry(info: Source) -> BuiltIn | None:
    """Format 1 stored no `options`."""
    return built_in_datasets().get(info.options.get("built_in") or (info.name if info.published else ""))


def _origin(info: Source) -> str:
    if entry := _entry(info):
        return built_in_datasets()[entry.same_cases_as].title if entry.same_cases_as else entry.title
    if "sha256" in info.identity:  # a workbook or an archive of arrays may hold several tables
        return repr([info.identity.get(key) for key in ("sha256", "sheet", "features")])
    return repr(info.identity.get("values", info.name))


# The findings that rest on tests. None says more than its test shows.


def _against_family(results: Results, focus: Focus, family: str, name: Namer) -> Iterator[str]:
    rivals = focus.family(family)
    if rivals.empty:
        return
    tested = rivals.dropna(subset=["p"])
    if len(tested) and can_reject(tested["n_datasets"].max(), len(tested)):
        yield from _across_datasets(tested, family, name(focus.method), name)
    else:
        yield from _on_each_dataset(results, focus, family, name)
    yield from _carried_by_one(results, list(rivals["rival"]), name)


def _across_datasets(tested: pd.DataFrame, family: str, focus: str, name: Namer) -> Iterator[str]:
    differs = tested["p_holm"] < ALPHA
    verdicts = {
        f"{focus} is significantly better than": tested.loc[differs & tested["ahead"], "rival"],
        f"{focus} is significantly worse than": tested.loc[differs & ~tested["ahead"], "rival"],
        f"no difference is found between {focus} and": tested.loc[~differs, "rival"],
    }
    clauses = [f"{words} {name(*rivals)}" for words, rivals in verdicts.items() if len(rivals)]
    yield (
        f"Across datasets (Wilcoxon tests with Holm's correction over {count(len(tested), family[:-1])}, "
        f"p < {ALPHA}), {'; '.join(clauses)}."
    )
    equivalent = tested["p_equivalent"] >= 1 - ALPHA
    if equivalent.any():
        yield (
            f"The Bayesian signed-rank test puts {name(*tested.loc[equivalent, 'rival'])} within {ROPE:g} point "
            f"of it, with a probability of at least {1 - ALPHA:g}."
        )
    undecided = tested[~differs & ~equivalent]
    if len(undecided):
        leads = (f"{signed(row.low)} to {signed(row.high)} against {name(row.rival)}" for row in undecided.itertuples())
        yield f"No difference found is not equality: the 95% interval of its lead, in points, is {listing(leads)}."


def _on_each_dataset(results: Results, focus: Focus, family: str, name: Namer) -> Iterator[str]:
    yield f"There are too few datasets for a test across them to tell {name(focus.method)} from the {family}."
    tests = focus.by_dataset[focus.by_dataset["family"] == family].dropna(subset=["p"])
    if tests.empty:
        return
    clear = tests[tests["p_holm"] < ALPHA]
    clauses = [
        f"{words} " + listing(f"{name(rival)} (on {results.name_datasets(where)})" for rival, where in by_rival)
        for words, side in (("ahead of", clear["difference"] > 0), ("behind", clear["difference"] < 0))
        if len(by_rival := clear[side].groupby("rival", sort=False)["dataset"])
    ]
    verdict = f"it is significantly {', and '.join(clauses)}" if clauses else "no difference is found"
    yield (
        f"In {count(len(tests), 'comparison')} with {family} on single datasets (corrected t-tests with Holm's "
        f"correction over each dataset's {family}, p < {ALPHA}), {verdict}."
    )


def _carried_by_one(results: Results, rivals: list[str], name: Namer) -> Iterator[str]:
    """A mean difference of practical size that vanishes or turns without one dataset."""
    means, focus = results.leading.mean, results.provenance.focus
    for rival in rivals:
        leads = (means[focus] - means[rival]).dropna()
        if len(leads) < 3 or abs(leads.mean()) < ROPE:
            continue
        largest = (leads * leads.mean()).idxmax()
        rest = leads.drop(largest).mean()
        if rest * leads.mean() <= 0:
            yield (
                f"The mean difference of {name(focus)} from {name(rival)}, {signed(leads.mean())}, comes from "
                f"{results.dataset_label[largest]} alone: without that dataset it is {signed(rest)}."
            )


def _single_splits(results: Results) -> Iterator[str]:
    if single := [name for name, n_splits in results.n_splits.items() if n_splits == 1]:
        yield (
            f"One split shows how the methods fare on its test rows, but cannot show whether a difference on "
            f"{results.name_datasets(single)} is more than noise."
        )


def _against_euclidean(tests: pd.DataFrame, name: Namer) -> Iterator[str]:
    for baseline, rows in tests.groupby("baseline", sort=False):
        gains = listing(f"{name(row.method)} {signed(row.difference)}" for row in rows.itertuples())
        yield f"Against Euclidean distance with the same k ({name(baseline)}), the mean gain in points is: {gains}."
        if can_reject(rows["n_datasets"].max(), len(rows)):
            clear = rows[rows["p_holm"] < ALPHA]
            sides = {"better": clear.loc[clear["ahead"], "method"], "worse": clear.loc[~clear["ahead"], "method"]}
            verdict = ", and ".join(f"{name(*methods)} {side}" for side, methods in sides.items() if len(methods))
            yield f"Wilcoxon tests with Holm's correction over these {len(rows)} find {verdict or 'no difference'}."
