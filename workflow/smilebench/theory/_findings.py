"""What the runs show about each of the paper's statements. `raw` has the draws, and `tables` their summaries."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd

from smilebench.config.model import Overfitting
from smilebench.learners._shared.smile_equations import loss
from smilebench.reporting.wording import count
from smilebench.theory._phrases import collapse, power, tally
from smilebench.theory._tables import Frames
from smilebench.theory._verdicts import Finding, Verdict, bounds, combined, interval, peaks, rises, whether

_LEVELLED = 0.25  # a curve has levelled off if its last quarter rises by less than this share of its first


def paper_findings(raw: Frames, tables: Frames, labels: dict[str, str], overfitting: Overfitting) -> list[Finding]:
    def in_our_runs(finding: Finding) -> Finding:
        runs = f"In our own runs, at λ = {overfitting.regularization:g} and α = {overfitting.learning_rate:g}."
        return replace(finding, evidence=f"{runs} {finding.evidence}")

    return [
        in_our_runs(gap_grows(raw["overfitting"], "gap", labels)),
        in_our_runs(gap_grows(raw["overfitting"], "error_gap", labels)),
        in_our_runs(gap_shrinks(raw["overfitting"], labels)),
        *bound_findings(tables["bound"]),
        smooth_loss(loss),
        *_concentration(raw["concentration"], raw["last_distances"]),
        *_regularization(raw["regularization"]),
        *_early_stopping(raw["stopping_stages"], labels),
        in_our_runs(_stopping_against_overfitting(raw["overfitting"], raw["overfitting_stops"], labels)),
    ]


def gap_grows(rows: pd.DataFrame, column: str, labels: dict[str, str]) -> Finding:
    """Over the last two decades of steps. From step 0, where it is 0 by design, any learning would make it grow."""
    last, n = rows["iteration"].max(), rows["n"].max()
    late = rows[rows["iteration"] >= max(1, last // 100)]
    first = late["iteration"].min()
    cases = {key: _paired(case, "iteration", column) for key, case in late.groupby(["dataset", "n"], sort=False)}
    verdicts = [rises(draws) for draws in cases.values()]
    name, unit, form, scale = ("loss", "", ".3f", 1) if column == "gap" else ("error rate", " in points", ".1f", 100)
    examples = [
        f"from {scale * draws[first].mean():{form}} to {interval(draws[last]).text(form, scale)} on {labels[dataset]}"
        for (dataset, size), draws in cases.items()
        if size == rows.loc[rows["dataset"] == dataset, "n"].max()
    ]
    sizes = rows.groupby("dataset")["n"].max()
    where = f"n = {n}" if (sizes == n).all() else "the largest n"
    evidence = f"Between T = {first:,} and {last:,}, at {where}, the mean gap{unit} goes {'; '.join(examples)}. "
    evidence += tally(verdicts, "dataset and n") + _overfitting_collapse(rows)
    return Finding("overfitting", f"The gap in {name} grows with the number of steps.", combined(verdicts), evidence)


def gap_shrinks(rows: pd.DataFrame, labels: dict[str, str]) -> Finding:
    last = rows[rows["iteration"] == rows["iteration"].max()]
    cases = {dataset: _paired(case, "n", "gap") for dataset, case in last.groupby("dataset", sort=False)}
    examples = [
        f"{draws.iloc[:, 0].mean():.3f} at n = {draws.columns[0]} and {draws.iloc[:, -1].mean():.3f} at "
        f"n = {draws.columns[-1]} on {labels[dataset]}"
        for dataset, draws in cases.items()
    ]
    return Finding(
        "overfitting",
        "The gap in loss shrinks with the number of training rows.",
        combined(rises(-draws) for draws in cases.values()),
        f"At the last step the mean gap is {'; '.join(examples)}." + _overfitting_collapse(rows),
    )


def bound_findings(table: pd.DataFrame) -> list[Finding]:
    last = table.iloc[-1]
    where = f"At n = {last['n']:.0f} and T = {last['iteration']:,.0f}"
    collapsed = collapse(last["larger_class_share"], "These fits have")
    lemma = Finding(
        "bound",
        "Lemma 1 bounds the spread of the parameters.",
        bounds(table["log10_radius_bound"], table["radius"]),
        f"{where} the distance's 95th percentile is {_beside(last['radius'], last['log10_radius_bound'])}.{collapsed}",
    )
    theorem = Finding(
        "bound",
        "Theorem 3 bounds the gap in loss.",
        bounds(table["log10_gap_bound"], table["gap_95"], log10_trivial=0),
        f"{where} the gap's mean is {last['gap']:.2g}, and its 95th percentile "
        f"{_beside(last['gap_95'], last['log10_gap_bound'])}. With C₁ = 1 the bound is 1 or more, which is the whole "
        f"loss of a model that always answers 0, in {(table['log10_gap_bound'] >= 0).sum()} of {len(table)} "
        f"cases of n and T.{collapsed}",
    )
    if theorem.verdict == Verdict.NOT_BORNE_OUT:  # a larger C₁ might hold
        theorem = replace(theorem, verdict=Verdict.CANNOT_TELL, evidence=f"{theorem.evidence} It fails with C₁ = 1.")
    return [theorem, lemma]


def smooth_loss(function: Callable[[np.ndarray], np.ndarray]) -> Finding:
    """The slope's largest jump between grid points shrinks with the grid, unless there is a kink."""
    coarse, fine = (np.abs(np.diff(function(np.arange(-2, 4, step)), 2)).max() / step for step in (0.01, 0.001))
    evidence = f"Its numerical slope jumps by at most {coarse:.2g} on a grid of 0.01, and {fine:.2g} on one of 0.001."
    return Finding("loss", "The loss has a continuous derivative.", whether(fine < coarse / 5), evidence)


def _concentration(table: pd.DataFrame, distances: pd.DataFrame) -> list[Finding]:
    radii = table.pivot(index="iteration", columns="n", values="radius")
    last, quarter = radii.iloc[-1], max((len(radii) - 1) // 4, 1)
    early, late = radii.iloc[quarter] - radii.iloc[0], last - radii.iloc[-1 - quarter]
    listed = ", ".join(f"{radius:.3g} at n = {n}" for n, radius in last.items())
    collapsed = collapse(table["larger_class_share"].iloc[-1], f"By then the fits at n = {last.index[-1]} have")
    return [
        Finding(
            "concentration",
            "The parameters spread more for smaller samples.",
            rises(-_paired(distances, "n", "distance")),
            f"At the last step the 95th percentile of the distance to the full fit is {listed}.{collapsed}",
        ),
        Finding(
            "concentration",
            "The spread grows fast, then levels off.",
            whether((late.abs() < _LEVELLED * early).all()) if len(radii) > 4 else Verdict.NOT_TESTED,
            f"At n = {last.index[0]} that percentile changes by {early.iloc[0]:+.3g} in the first quarter of the "
            f"steps and by {late.iloc[0]:+.3g} in the last.{collapsed}",
        ),
    ]


def _regularization(rows: pd.DataFrame) -> list[Finding]:
    def by_lambda(column: str) -> pd.DataFrame:
        return rows.pivot(index="split", columns="regularization", values=column)

    shares, findings = by_lambda("larger_class_share").mean(), []
    collapsed = collapse(shares.max(), f"At λ = {shares.idxmax():g} the fits have")
    for column, name, form, scale, unit in (
        ("gap", "The gap in loss", ".4f", 1, ""),
        ("error_gap", "The gap in error rate", ".1f", 100, " points"),
        ("train_accuracy", "Training accuracy", ".1f", 100, "%"),
    ):
        draws = by_lambda(column)
        first, last = draws.iloc[:, 0], draws.iloc[:, -1]
        evidence = (
            f"Its mean is {scale * first.mean():{form}}{unit} at λ = {first.name:g} and "
            f"{scale * last.mean():{form}}{unit} at λ = {last.name:g}, a fall of "
            f"{interval(first - last).text(form, scale)}.{collapsed}"
        )
        findings.append(Finding("regularization", f"{name} falls as λ grows.", rises(-draws), evidence))
    draws = by_lambda("test_accuracy")
    means, peak = draws.mean(), draws.mean().idxmax()
    evidence = f"Its mean is highest at λ = {peak:g}, with {means[peak]:.1%}; the lowest is {means.min():.1%}."
    if 0.5 in means.index and peak != 0.5:
        evidence += f" The lead over λ = 0.5 is {interval(draws[peak] - draws[0.5]).text('.2f', 100)} points."
    if len(draws) > 1:
        evidence += f" The standard deviation between splits is {100 * draws.std().mean():.1f} points."
    statement = "Test accuracy peaks at λ = 0.5."
    return [*findings, Finding("regularization", statement, peaks(draws, 0.5), evidence + collapsed)]


def _early_stopping(rows: pd.DataFrame, labels: dict[str, str]) -> list[Finding]:
    means, findings = rows.groupby("dataset", sort=False).mean(), []
    draws, unit = (means, "dataset") if len(means) > 1 else (rows, "split")
    for other, statement, described in (
        ("start", "Learning improves on the k-means start.", "the start"),
        ("last", "Early stopping improves on the last step, in the table's SMILE.", "the last"),
    ):
        gains = draws["chosen"] - draws[other]
        evidence = (
            f"Mean test accuracy is {draws['chosen'].mean():.1%} at the chosen step and {draws[other].mean():.1%} at "
            f"{described}, a gain of {interval(gains).text('.1f', 100)} points: higher on {(gains > 1e-12).sum()} and "
            f"lower on {(gains < -1e-12).sum()} of {count(len(gains), unit)}."
        )
        for dataset, share in means[f"larger_class_share_{other}"].items():
            evidence += collapse(share, f"On {labels[dataset]} {described} has")
        findings.append(Finding("stopping_stages", statement, interval(gains).verdict, evidence))
    return findings


def _stopping_against_overfitting(rows: pd.DataFrame, stops: pd.DataFrame, labels: dict[str, str]) -> Finding:
    keys, last = ["dataset", "n", "repeat"], rows["iteration"].max()
    gains = rows[rows["iteration"] == last].set_index(keys)["test_error"] - stops.set_index(keys)["test_error"]
    verdicts = [interval(case).verdict for _, case in gains.groupby(["dataset", "n"])]
    examples = []
    for dataset, n in stops.groupby("dataset", sort=False)["n"].max().items():
        stop, curve = (table[(table["dataset"] == dataset) & (table["n"] == n)] for table in (stops, rows))
        errors = curve.groupby("iteration")["test_error"].mean()
        examples.append(
            f"On {labels[dataset]} at n = {n} its median stop is step {stop['iteration'].median():,.0f}, with a mean "
            f"test error of {stop['test_error'].mean():.1%} against {errors[last]:.1%} at the last step; in hindsight "
            f"step {errors.idxmin():,} is best, with {errors.min():.1%}."
        )
    return Finding(
        "overfitting",
        "SMILE's stopping rule lowers the test error, in the overfitting runs.",
        combined(verdicts),
        " ".join([*examples, tally(verdicts, "dataset and n")]) + _overfitting_collapse(rows),
    )


def _paired(rows: pd.DataFrame, across: str, column: str) -> pd.DataFrame:
    return rows.pivot(index="repeat", columns=across, values=column)


def _beside(measured: float, log10_bound: float) -> str:
    text = f"{measured:.2g}, against a bound of {power(log10_bound)}"
    return f"{text}: {power(log10_bound - np.log10(measured))} times as much" if measured > 0 else text


def _overfitting_collapse(rows: pd.DataFrame) -> str:
    shares = rows.groupby(["dataset", "n", "iteration"])["larger_class_share"].mean()
    return collapse(shares.max(), "In at least one case the fits have")
