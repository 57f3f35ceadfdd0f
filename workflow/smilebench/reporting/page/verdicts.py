"""The findings that rest on tests. None says more than its test shows."""

from collections.abc import Iterator

import pandas as pd

from smilebench.reporting.results import Namer, Results
from smilebench.reporting.statistics.focus import Focus
from smilebench.reporting.statistics.tests import ALPHA, ROPE, can_reject
from smilebench.reporting.text import count, listing, signed


def against_family(results: Results, focus: Focus, family: str, name: Namer) -> Iterator[str]:
    rivals = focus.family(family)
    if rivals.empty:
        return
    tested = rivals.dropna(subset=["p"])
    if len(tested) and can_reject(tested["n_datasets"].max(), len(tested)):
        yield from _across_datasets(tested, family, name(focus.method), name)
    else:
        yield from _on_each_dataset(results, focus, family, name)
    yield from carried_by_one(results, list(rivals["rival"]), name)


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


def carried_by_one(results: Results, rivals: list[str], name: Namer) -> Iterator[str]:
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


def single_splits(results: Results) -> Iterator[str]:
    if single := [name for name, n_splits in results.n_splits.items() if n_splits == 1]:
        yield (
            f"One split shows how the methods fare on its test rows, but cannot show whether a difference on "
            f"{results.name_datasets(single)} is more than noise."
        )


def against_euclidean(tests: pd.DataFrame, name: Namer) -> Iterator[str]:
    for baseline, rows in tests.groupby("baseline", sort=False):
        gains = listing(f"{name(row.method)} {signed(row.difference)}" for row in rows.itertuples())
        yield f"Against Euclidean distance with the same k ({name(baseline)}), the mean gain in points is: {gains}."
        if can_reject(rows["n_datasets"].max(), len(rows)):
            clear = rows[rows["p_holm"] < ALPHA]
            sides = {"better": clear.loc[clear["ahead"], "method"], "worse": clear.loc[~clear["ahead"], "method"]}
            verdict = ", and ".join(f"{name(*methods)} {side}" for side, methods in sides.items() if len(methods))
            yield f"Wilcoxon tests with Holm's correction over these {len(rows)} find {verdict or 'no difference'}."
