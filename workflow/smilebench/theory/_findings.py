"""What the runs show about each of the paper's statements, in sentences computed from the tables."""

import numpy as np
import pandas as pd

_LEVELLED = 0.25  # a curve has levelled off if its last quarter rises by less than this share of its first


def findings(tables: dict[str, pd.DataFrame]) -> list[tuple[str, str, str]]:
    """Rows of statement, verdict and evidence."""
    return [
        *_concentration(tables["concentration"]),
        *_regularization(tables["regularization"]),
        *_early_stopping(tables["stopping_stages"]),
        _bound(tables["bound"]),
    ]


def _verdict(holds: bool, testable: bool = True) -> str:
    return "Not tested" if not testable else "Borne out" if holds else "Not borne out"


def _concentration(table: pd.DataFrame) -> list[tuple[str, str, str]]:
    radii = table.pivot(index="iteration", columns="n", values="radius")
    last, quarter = radii.iloc[-1], max((len(radii) - 1) // 4, 1)
    early, late = radii.iloc[quarter] - radii.iloc[0], last - radii.iloc[-1 - quarter]
    return [
        (
            "The parameters spread more for smaller samples.",
            _verdict(last.is_monotonic_decreasing, len(last) > 1),
            "The last radius is " + ", ".join(f"{radius:.3g} at n = {n}" for n, radius in last.items()) + ".",
        ),
        (
            "The spread grows fast, then levels off.",
            _verdict(bool((late.abs() < _LEVELLED * early).all()), len(radii) > 4),
            f"At n = {last.index[0]} the radius changes by {early.iloc[0]:+.3g} in the first quarter of the "
            f"iterations and by {late.iloc[0]:+.3g} in the last.",
        ),
    ]


def _regularization(table: pd.DataFrame) -> list[tuple[str, str, str]]:
    means, rows = table.set_index("regularization"), []
    for column, name, form in (
        ("gap", "The generalisation gap", ".3f"),
        ("train_accuracy", "Training accuracy", ".1%"),
    ):
        values = means[column]
        rises = int((np.diff(values) > 0).sum())
        falls = values.iloc[-1] < values.iloc[0]
        rows.append(
            (
                f"{name} falls as λ grows.",
                "Partly" if falls and rises else _verdict(falls, len(values) > 1),
                f"It is {values.iloc[0]:{form}} at λ = {values.index[0]:g} and {values.iloc[-1]:{form}} at "
                f"λ = {values.index[-1]:g}, and rises at {rises} of the {len(values) - 1} steps between.",
            )
        )
    accuracy = means["test_accuracy"]
    peak, spread = accuracy.idxmax(), means["test_accuracy_std"].mean()
    evidence = f"It peaks at λ = {peak:g} with {accuracy[peak]:.1%}; the lowest is {accuracy.min():.1%}."
    if 0.5 in accuracy.index and peak != 0.5:
        evidence += f" At λ = 0.5 it is {accuracy[0.5]:.1%}."
    if not np.isnan(spread):
        evidence += f" The standard deviation between splits is {100 * spread:.1f} points."
    testable = 0.5 in accuracy.index and len(accuracy) > 1
    return [*rows, ("Test accuracy peaks at λ = 0.5.", _verdict(peak == 0.5, testable), evidence)]


def _early_stopping(table: pd.DataFrame) -> list[tuple[str, str, str]]:
    rows = []
    for other, statement, described in (
        ("start", "Learning improves on the k-means start.", "the start"),
        ("last", "Early stopping improves on the last iteration.", "the last iteration"),
    ):
        gains = table["chosen"] - table[other]
        wins, losses = int((gains > 1e-12).sum()), int((gains < -1e-12).sum())
        evidence = (
            f"Mean test accuracy is {table['chosen'].mean():.1%} at the chosen iteration and "
            f"{table[other].mean():.1%} at {described}: higher on {wins} and lower on {losses} "
            f"of {len(table)} datasets."
        )
        rows.append((statement, _verdict(gains.mean() > 0 and wins > losses), evidence))
    return rows


def _bound(table: pd.DataFrame) -> tuple[str, str, str]:
    last = table.iloc[-1]
    below = (np.log10(table["radius"].clip(lower=1e-300)) <= table["log10_radius_bound"]).all()
    return (
        "Lemma 1 bounds the spread.",
        _verdict(bool(below)),
        f"At n = {last['n']:.0f} and T = {last['iteration']:.0f} the radius is {last['radius']:.3g} against a bound "
        f"of 10^{last['log10_radius_bound']:.1f}. The gap's 95th percentile is {last['gap_95']:.3g} against "
        f"10^{last['log10_gap_bound']:.1f} from Theorem 3 with C₁ = 1.",
    )
