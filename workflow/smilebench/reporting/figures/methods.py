"""How methods appear in every figure: their labels, their markers, and the key to both."""

import pandas as pd

from smilebench.reporting.figures.style import BLUE, GREY, VERMILION, row_label, wrapped
from smilebench.reporting.results import Results


def look(results: Results, method: str) -> tuple[str, str, str]:
    """Colour, marker and key. Either of the first two alone tells the three kinds apart."""
    if method == results.provenance.focus:
        return VERMILION, "D", f"◆ {results.focus_role}"
    return (GREY, "s", "■ control") if method in results.controls else (BLUE, "o", "● method")


def labels_of(results: Results, methods: pd.Index) -> tuple[dict[str, str], list[str]]:
    """The labels, with signs for what limits the comparison; and what those signs mean."""
    n_datasets = results.counted.means.count()
    flags = {
        "*": ("Settings were chosen with test scores in view.", [*filter(results.disclosures, methods)]),
        "†": ("Lacks datasets, and so has no mean.", methods[n_datasets[methods] < results.n_counted]),
    }
    labels = {}
    for method in methods:
        signs = "".join(sign for sign, (_, flagged) in flags.items() if method in flagged)
        labels[method] = row_label(results.method_label[method]) + signs
    return labels, [f"{sign} {meaning}" for sign, (meaning, flagged) in flags.items() if len(flagged)]


def key_lines(results: Results, methods: pd.Index, sentences: list[str]) -> list[str]:
    """The markers of these methods, and then the sentences."""
    kinds = {look(results, method)[2] for method in methods}
    return ["    ".join(sorted(kinds, reverse=True)), *wrapped(sentences)]


def far_below(values: pd.Series) -> pd.Series:
    """Which values would squeeze the rest together on an axis."""
    lower, upper = values.quantile([0.25, 0.75])
    return values < lower - 2 * max(upper - lower, 3)
