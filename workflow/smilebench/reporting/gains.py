"""The answer that `smilebench compare` ends with: each method's paired gain over the plain control."""

import math
from typing import Any

from tabulate import tabulate

from smilebench.reporting.results import Results
from smilebench.reporting.statistics.focus import FEWEST_FOR_INTERVAL, on_each_dataset, turned
from smilebench.reporting.statistics.plain import plain_columns, plain_control
from smilebench.reporting.statistics.unequal_k import unjudged_leads
from smilebench.reporting.text import NA, count, interval, signed
from smilebench.store.run import StoredRun


def gains_in_words(run: StoredRun) -> str:
    """For a run on one dataset, as lines for a terminal."""
    results = Results(run)
    (dataset,) = results.datasets
    control = plain_control(results)
    if control is None:
        return "No gain is given, since the run has no plain k-NN to measure it from. Add knn to --controls."
    label, others = results.method_label[control.name], [method.name for method in plain_columns(results)]
    methods = [name for name in dict.fromkeys([*results.methods, *others]) if name != control.name]
    if math.isnan(results.leading.mean.at[dataset, control.name]):
        return f"No gain is given, since {label} lacks a value of {results.metric_words} in some splits."
    if not methods:
        return ""

    gains = turned(on_each_dataset(results, control.name, dict.fromkeys(methods, "methods")))
    unjudged = [own for own, other in unjudged_leads(results) if other == control.name]
    rows = [
        (results.method_label[gain.rival], signed(gain.difference), _beside(gain, gain.rival in unjudged))
        for gain in gains.sort_values("difference", ascending=False, kind="stable").itertuples()
    ]
    for method in methods:
        if method not in set(gains["rival"]):
            n_values = f"{results.n_values.at[dataset, method]} of {count(results.n_splits[dataset], 'split')}"
            rows.append((results.method_label[method], NA, f"has a value in {n_values}"))

    n_splits = results.n_values.at[dataset, control.name]
    heading = f"Gain in {results.metric_words} over {label}, in points"
    if n_splits >= FEWEST_FOR_INTERVAL:
        heading += f", with its 95% interval from {n_splits} paired splits:"
    else:
        splits = "One split is" if n_splits == 1 else f"{n_splits} splits are"
        heading += f". {splits} too few for an interval, so this may be noise:"
    lines = tabulate(rows, tablefmt="plain", colalign=("left", "right", "left"), disable_numparse=True).split("\n")
    return "\n".join([heading, *(f"  {line}".rstrip() for line in lines), *results.warnings()])


def _beside(gain: Any, has_other_k: bool) -> str:
    ends = interval(gain.low, gain.high)
    remark = "with another k; --protocol standard compares on equal terms" if has_other_k else ""
    return " ".join(filter(None, [f"({ends})" if ends else "", remark]))
