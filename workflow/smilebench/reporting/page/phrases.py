"""Phrases that several sections of the page share."""

from collections.abc import Iterable

from smilebench.reporting.prose import Prose, listed, prose
from smilebench.reporting.results import Results
from smilebench.reporting.statistics.placing import Placing
from smilebench.reporting.text import Text, points


def names(results: Results, methods: Iterable[str]) -> Prose:
    """Methods by their labels, each with its footnotes."""
    return listed(Text(results.method_label[method], results.method_notes(method)) for method in methods)


def on_fewer(results: Results, n_datasets: float) -> str:
    """What follows a number that lacks some of the datasets; nothing for one that has them all."""
    n_all = results.n_counted
    return f" on {n_datasets:.0f} of {n_all} datasets" if n_datasets < n_all else ""


def no_focus(results: Results) -> str:
    """Why nothing is compared with the focus."""
    focus = results.provenance.focus
    if focus not in results.method_info:
        return f"The focus method, {focus}, is not in this run, so nothing is compared with it."
    return (
        f"Nothing is compared with the focus method, {results.focus_label}: "
        f"on no dataset do both it and another method have a value of {results.metric_words} in every split."
    )


def place(results: Results) -> Prose:
    """One sentence on the focus's average among those of the methods."""
    placing = Placing(results)
    if placing.method is None:
        return []
    average = f"{points(placing.averages[placing.method])}% {results.metric_words}"
    opening = prose(names(results, [placing.method]), f" averages {average}")
    if not placing.best_others:
        return prose(opening, ".")
    if placing.place > 1:
        position, relation = f"in place {placing.place}", "behind"
    else:
        position, relation = "the highest", "level with" if placing.is_level else "ahead of"
    field = f"{len(placing.averages)} {'comparable ' if placing.lacking else ''}methods"
    other = placing.best_others[0]
    beside = prose(names(results, [other]), f" at {points(placing.averages[other])}%")
    return prose(opening, f", {position} of {field}, {relation} ", beside, ".")
