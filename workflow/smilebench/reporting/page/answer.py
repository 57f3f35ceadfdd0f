"""The first screen: the title, the answer, and what limits it."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from smilebench.metrics import is_retrieval
from smilebench.reporting.page.phrases import no_focus, on_fewer, place
from smilebench.reporting.prose import Prose, Words, plain, prose, sentences
from smilebench.reporting.results import Results
from smilebench.reporting.statistics.analysis import Analysis
from smilebench.reporting.statistics.placing import Placing
from smilebench.reporting.statistics.reproduction import Claims
from smilebench.reporting.statistics.unequal_k import OTHER_K, unequal_k_remarks
from smilebench.reporting.text import Text, count, points, tenths

_MOST_WORDS = 80  # so the answer counts rivals, and leaves their names to the standings
_MOST_WARNINGS = 6
_FOCUS_AGAINST_CONTROL = {  # by the control's verdict
    "better": "significantly worse",
    "worse": "significantly better",
    "undecided": "not significant",
    "untested": "untested",
    OTHER_K: "untested, with another k",
}


@dataclass(frozen=True)
class Answer:
    """What a reader with one minute should take away."""

    title: str
    summary: Prose
    caveats: list[Prose]


def answer(analysis: Analysis) -> Answer:
    """The opening of a run's page."""
    return Answer(_title(analysis), _summary(analysis), list(map(prose, _caveats(analysis))))


def _title(analysis: Analysis) -> str:
    results, groups = analysis.results, []
    focus = results.provenance.focus if results.has_favourite else None
    for noun, methods in (("method", results.methods), ("control", results.controls)):
        if others := [method for method in methods if method != focus]:
            groups.append(count(len(others), noun))
    sides = filter(None, [focus and results.focus_label, " and ".join(groups)])
    n_datasets = len(results.datasets)
    data = results.name_datasets(results.datasets) if n_datasets == 1 else count(n_datasets, "dataset")
    experiment = _experiment(results)
    if not experiment and analysis.is_about_the_paper:
        experiment = "After Table 1 of Dong et al. (NeurIPS 2020)"
    return ": ".join(filter(None, [experiment, f"{' against '.join(sides)} on {data}"]))


def _experiment(results: Results) -> str:
    """What sets this run apart, in words that can open a sentence."""
    provenance = results.provenance
    if not provenance.protocol.predicts:
        return "Retrieving unseen classes"
    if is_retrieval(results.metric):
        return "Retrieving seen classes"
    ks = {tuple(results.method_info[name].neighbors) for name in results.methods} - {()}
    tunes_one_k = len(ks) == 1 and len(min(ks)) > 1
    are_alike = tunes_one_k or (provenance.protocol_name == "standard" and not ks)
    is_tuned = any(method.settings.is_tuned for method in provenance.methods)
    return "Tuned on equal terms" if are_alike and is_tuned and len(provenance.methods) > 1 else ""


def _summary(analysis: Analysis) -> Prose:
    results = analysis.results
    if results.ok.empty:
        reasons = Text("Failed cells", link="#failures")
        return prose("No method has a result on any dataset. The reasons are under ", reasons, ".")
    control = _against_control(analysis)
    rivals = sentences(_against_methods(analysis), _unjudged(analysis))
    closing = sentences(_warned(results), _missing_splits(results), *_against_the_paper(analysis))
    if control and is_retrieval(results.metric):  # there the gain over the unlearned rows is the question
        return sentences(_opening(results, control), place(results), *_gaps(analysis), rivals, closing)
    standing = sentences(_opening(results, place(results)), *_gaps(analysis))
    whole = sentences(standing, rivals, control, closing)
    # The control is in the standings too, so its sentence gives way when there is no room.
    return whole if len(plain(whole).split()) <= _MOST_WORDS else sentences(standing, rivals, closing)


def _opening(results: Results, sentence: Words) -> Words:
    experiment = _experiment(results)
    return prose(f"{experiment}, ", sentence) if sentence and experiment else sentence


def _gaps(analysis: Analysis) -> Iterator[Words]:
    """What the run lacks for an average or a comparison."""
    results, has_rivals = analysis.results, not analysis.focus.by_rival.empty
    placing = Placing(results)
    if not results.n_values.any(axis=None):
        yield f"No method has a value of {results.metric_words}."
    elif placing.method is None and len(placing.lacking) > 1:
        yield "Every method lacks splits or datasets, so none has an average."
    elif analysis.focus.method in placing.lacking:
        yield f"{results.focus_label} lacks results, and so has no average."
    is_alone = list(results.method_info) == [analysis.focus.method]
    if not has_rivals and not is_alone:
        yield no_focus(results)


def _against_methods(analysis: Analysis) -> str:
    results, focus, standings = analysis.results, analysis.focus, analysis.standings
    is_named = Placing(results).method == focus.method  # by the last sentence
    it = "it" if is_named else results.focus_label

    of_rivals = Counter(standings.loc[standings["family"] == "methods", "verdict"])
    has_verdicts = bool(of_rivals.keys() - {"untested"})
    del of_rivals["untested"], of_rivals[OTHER_K]
    if n_tested := of_rivals.total():
        if not results.has_favourite:
            n_ahead, n_behind = of_rivals["better"] or "none", of_rivals["worse"] or "none"
            record = f"{n_ahead} of {count(n_tested, 'method')} significantly beat{'s' * (n_ahead == 1)} {it}"
            return f"Across the datasets, {record}, and {n_behind} fall{'s' * (n_behind in (1, 'none'))} behind it."
        if of_rivals["undecided"] < n_tested:
            n_beaten, n_ahead = of_rivals["worse"] or "none", of_rivals["better"] or "none"
            record = f"better than {n_beaten} of {count(n_tested, 'rival')}, and worse than {n_ahead}"
            return f"{'It' if is_named else it} is significantly {record}."
        others = "the other method" if n_tested == 1 else f"the {n_tested} others"
        qualifier = " tested" if n_tested < len(results.methods) - 1 else ""
        return f"No significant difference is found between {it} and {others}{qualifier}."

    if has_verdicts:
        return ""

    of_focus = Counter(focus.tested_by_dataset("methods")["verdict"])
    if n_tested := of_focus.total():
        if of_focus["undecided"] < n_tested:
            record = f"wins {of_focus['better']} of {count(n_tested, 'comparison')} and loses {of_focus['worse']}"
            return f"Tested dataset by dataset, {it} significantly {record}."
        tests = f"{count(n_tested, 'test')} on single ones {'finds' if n_tested == 1 else 'find'}"
        return f"The datasets are too few for a test across them, and {tests} no difference."

    verdicts = focus.by_dataset.loc[focus.by_dataset["family"] == "methods", "verdict"]
    return "There are too few datasets and splits to test any difference." if set(verdicts) == {"untested"} else ""


def _unjudged(analysis: Analysis) -> str:
    rivals = len(analysis.focus.unjudged("methods"))
    return f"The difference from {count(rivals, 'rival')} with another k is not tested." if rivals else ""


def _warned(results: Results) -> Words:
    n_warnings = len(results.warnings())
    verb = "limits" if n_warnings == 1 else "limit"
    return Text(f"{count(n_warnings, 'warning')} {verb} these scores.", bold=True) if n_warnings else ""


def _against_control(analysis: Analysis) -> str:
    results, focus = analysis.results, analysis.focus
    control = next((name for name in analysis.comparable_controls() if name != focus.method), None)
    if control is None or control not in set(focus.by_rival["rival"]):
        return ""
    row = analysis.standings.loc[control]
    side = "below" if row.difference > 0 else "above"
    relation = f"{points(abs(row.difference))} points {side}" if tenths(row.difference) else "level with"
    rival = f"the {'best ' if len(results.controls) > 1 else ''}control, {results.method_label[control]}"
    verdict = _FOCUS_AGAINST_CONTROL[row.verdict]
    on_each = focus.tested_by_dataset("controls").query("rival == @control")["verdict"]
    if row.verdict == "untested" and len(on_each) > 1:
        n_significant = (on_each == ("worse" if row.difference > 0 else "better")).sum() or "none"
        verdict = f"significantly on {n_significant} of {len(on_each)} datasets"
    fewer = on_fewer(results, row.n_shared)
    return f"{results.focus_label} is {relation} {rival}{',' * bool(fewer)}{fewer} ({verdict})."


def _missing_splits(results: Results) -> Words:
    if not results.n_failed:
        return ""
    verb = "has" if results.n_failed == 1 else "have"
    return Text(f"{count(results.n_failed, 'split')} {verb} no result.", link="#failures")


def _against_the_paper(analysis: Analysis) -> Iterator[Words]:
    reproduction = analysis.reproduction
    if not analysis.is_about_the_paper:
        return
    if reproduction.claims and reproduction.claims.complete:
        yield from _claims(analysis.results, reproduction.claims)
    else:
        yield "Only a part of the paper's table was run, so its claims are not judged."
    if reproduction.n_tested:
        cells = f"{reproduction.n_different} of {count(reproduction.n_tested, 'cell')}"
        yield f"{cells} differ significantly from the paper's."


def _claims(results: Results, claims: Claims) -> Iterator[Words]:
    outcome = ("do not reproduce", "reproduce in part", "reproduce")[claims.holds.count(True)]
    condition = " under this changed protocol" if results.provenance.departures else ""
    yield Text(f"The paper's claims {outcome}{condition}:", bold=True)
    lead = {True: "leads", False: "does not lead", None: "cannot be judged"}[claims.ours.highest]
    record = f"best or tied on {claims.ours.n_best} datasets (claimed: {claims.paper.n_best})"
    metric = "" if results.metric == "accuracy" else "by accuracy, "
    yield f"{metric}{results.method_label[claims.method]} {lead} on average, and is {record}."


def _caveats(analysis: Analysis) -> Iterator[Words]:
    results = analysis.results
    if notice := results.provenance.config.get("notice"):
        yield Text(notice, bold=True)
    warnings = results.warnings()
    yield from warnings[:_MOST_WARNINGS]
    if len(warnings) > _MOST_WARNINGS:
        more = count(len(warnings) - _MOST_WARNINGS, "more warning")
        yield prose("The ", Text("footnotes", link="#footnotes"), f" have {more}.")
    yield from unequal_k_remarks(results)
    yield from results.disclosures(*analysis.standings.index)
    inferred = [method for method in analysis.reproduction.methods if results.method_info[method].inferred]
    if inferred and analysis.is_about_the_paper:
        yield prose(
            f"The paper omits settings of {count(len(inferred), 'method')}. They were ",
            Text("inferred with its table in view", link="#reproduction"),
            ", so agreement there proves less.",
        )
