"""Print the tables of docs/results.md from the published runs: python tools/findings.py"""

from collections.abc import Iterable
from functools import cache

import pandas as pd
from tabulate import tabulate

import smilebench
from smilebench._files import PROJECT
from smilebench.reporting.costs import Costs
from smilebench.reporting.results import Counted, Results
from smilebench.reporting.statistics.focus import across_datasets, turned
from smilebench.reporting.text import SIGNS, interval, points, seconds, signed

METRICS = ["accuracy", "balanced_accuracy", "roc_auc"]


@cache
def published(run: str = "suite", metric: str | None = None) -> Results:
    return Results(smilebench.load(PROJECT / "results/published" / run), metric)


@cache
def against(baseline: str, run: str = "suite", metric: str | None = None, only_new: bool = False) -> pd.DataFrame:
    """Each column's gain over the baseline. Holm's correction spans the methods, and apart from them the controls."""
    results = published(run, metric)
    counted = results.counted
    if only_new:
        (new,) = results.provenance.averages.values()
        counted = Counted(*(frame.loc[new] for frame in counted))
    families = {name: family for family, names in results.families.items() for name in names if name != baseline}
    return turned(across_datasets(results, counted, baseline, families)).set_index("rival")


def gain(name: str, gains: pd.DataFrame) -> str:
    """Such as "▲ +1.2"; a dash for the baseline itself."""
    if name not in gains.index:
        return "–"
    row = gains.loc[name]
    return f"{SIGNS.get(row['verdict'], '')} {signed(row['difference'])}".strip()


def markdown(header: list[str], rows: Iterable[list[str]]) -> str:
    alignment = ["left", *["right"] * (len(header) - 1)]
    return tabulate(list(rows), header, "pipe", colalign=alignment, disable_numparse=True)


def best_first(names: Iterable[str]) -> list[str]:
    return list(published().averages[list(names)].sort_values(ascending=False).index)


def leaderboard() -> str:
    results, rows = published(), []
    times = Costs(results).medians()["total_seconds"]
    for name in best_first(results.method_info):
        label = results.method_label[name] + (" (control)" if name in results.controls else "")
        ends = "" if name == "knn" else interval(*against("knn").loc[name, ["low", "high"]])
        accuracy, *others = (gain(name, against("knn", metric=metric)) for metric in METRICS)
        rows.append([label, points(results.averages[name]), accuracy, ends, *others, seconds(times[name])])
    return markdown(["", "Accuracy", "Gain", "95% interval", "Balanced", "ROC AUC", "Seconds"], rows)


def against_the_classifiers() -> str:
    results, baselines = published(), ["svm", "forest", "boosting"]
    rows = (
        [results.method_label[name], *(gain(name, against(each)) for each in baselines)]
        for name in best_first(results.methods)
    )
    return markdown(["", *(f"Against {results.method_label[name]}" for name in baselines)], rows)


def retrieval() -> str:
    """Gains in MAP@R over the unlearned rows."""
    runs = ["embeddings", "unseen_classes"]
    columns = [against("unlearned", run, only_new=only_new) for run in runs for only_new in (False, True)]
    labels, best_seen_first = published(runs[0]).method_label, columns[0]["difference"].sort_values(ascending=False)
    rows = ([labels[name], *(gain(name, gains) for gains in columns)] for name in best_seen_first.index)
    return markdown(["", "Seen classes", "on the new six", "Unseen classes", "on the new six"], rows)


if __name__ == "__main__":
    print(leaderboard(), against_the_classifiers(), retrieval(), sep="\n\n")
