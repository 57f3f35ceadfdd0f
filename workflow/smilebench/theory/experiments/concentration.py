"""Figure 2; and the bounds, beside the radius and the generalisation gap of the same fits."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from smilebench._errors import SetupError
from smilebench.reporting.figures.style import GREY, INK, VERMILION
from smilebench.theory._axes import Canvas, plot_radii, shaded
from smilebench.theory._bound import DELTA, LN_10, lemma1_log_radius, log10_gap_bound, log10_paper_c2
from smilebench.theory._fits import Frames, Inputs, Measured, larger_class_share, recorded
from smilebench.theory._problem import Problem
from smilebench.theory._verdicts import (
    COLLAPSED,
    Finding,
    Verdict,
    bounds,
    by_n,
    collapse,
    paired,
    power,
    rises,
    turns_back,
    whether,
)

_PERCENTILE = 95
_LEVELLED = 0.25  # a curve has levelled off if its last quarter rises by less than this share of its first


def run(given: Inputs) -> Measured:
    """Fit random subsets of each size from one start, and follow their distance to the full fit."""
    y = given.dataset.labels
    if max(given.theory.concentration.sizes) >= len(y):
        raise SetupError(f"sizes must be below the dataset's {len(y)} rows.")
    full, X = given.fitted_on_all()
    whole, every, path = Problem.of(full, X, y), given.record_interval(full), recorded(full)
    full_shares = [larger_class_share(whole.predict(w), y) for w in path[::every]]
    start = full.trajectory_["prototypes"][0]
    subset = given.smile(prototypes_init=start, update="simultaneous", early_stopping=False)
    rows, last_distances = [], []
    for n in given.theory.concentration.sizes:
        distances, measured = [], []
        for repeat in range(given.theory.concentration.repeats):
            chosen = _random_subset(y, n, given.seed(repeat, n))
            points = recorded(subset.fit(X[chosen], y[chosen], record_every=every))
            distances.append(np.linalg.norm(points - path[::every], axis=1))
            measured.append([_gaps_and_share(whole, w, chosen) for w in points])
            last_distances.append({"n": n, "repeat": repeat, "distance": distances[-1][-1]})
        radii, high = (np.percentile(values, _PERCENTILE, axis=0) for values in (distances, measured))
        for record, (gap, error_gap, share) in enumerate(np.mean(measured, axis=0)):
            gaps = {"gap": gap, "gap_95": high[record, 0], "error_gap": error_gap}
            shares = {"larger_class_share": share, "larger_class_share_full_fit": full_shares[record]}
            rows.append({"n": n, "iteration": record * every, "radius": radii[record], **gaps, **shares})
    constants = {
        "n_parameters": path.shape[1],
        "learning_rate": full.learning_rate,
        "smoothness": smoothness_estimate(path, full.learning_rate),
        "classifier_lipschitz": max(map(whole.classifier_lipschitz, path[::every])),
    }
    return {"concentration": rows, "last_distances": last_distances, "constants": [constants]}


def _gaps_and_share(whole: Problem, w: np.ndarray, chosen: np.ndarray) -> tuple[float, float, float]:
    predicted = whole.predict(w)
    by_row = whole.losses(w), predicted != whole.codes
    gap, error_gap = (rows[~chosen].mean() - rows[chosen].mean() for rows in by_row)
    return gap, error_gap, larger_class_share(predicted[~chosen], whole.codes[chosen])


def _random_subset(y: np.ndarray, n: int, seed: int) -> np.ndarray:
    """A mask of n random rows. Every class must occur, since the shared start has prototypes for each."""
    random = np.random.RandomState(seed)
    for _ in range(1000):
        chosen = random.permutation(len(y)) < n
        if len(np.unique(y[chosen])) == y.max() + 1:
            return chosen
    raise SetupError(f"a random subset of {n} rows hardly ever holds every class; raise sizes.")


def smoothness_estimate(path: np.ndarray, rate: float) -> float:
    """A lower estimate of L_s from consecutive iterates of plain gradient descent, whose steps are the gradients."""
    steps = np.diff(path, axis=0)
    moved, turned = np.linalg.norm(steps[:-1], axis=1), np.linalg.norm(np.diff(steps, axis=0), axis=1)
    real = moved > 1e-9  # once converged, the differences are rounding noise
    return float((turned[real] / moved[real]).max(initial=0) / rate)


def tables(raw: Frames) -> Frames:
    """concentration.csv, bound.csv and constants.csv."""
    measured = raw["concentration"].drop(columns="dataset")
    bound = _with_bounds(measured, raw["constants"].iloc[0])
    return {"concentration": measured[["n", "iteration", "radius"]], "bound": bound, "constants": raw["constants"]}


def _with_bounds(measured: pd.DataFrame, constants: pd.Series) -> pd.DataFrame:
    # The risk's Lipschitz constant is the classifier's, since the loss is 1-Lipschitz.
    known = {"n_parameters": constants["n_parameters"], "risk_lipschitz": constants["classifier_lipschitz"]}
    rows = []
    for row in measured[measured["iteration"] > 0].to_dict("records"):
        log10_c2 = log10_paper_c2(row["iteration"], constants["learning_rate"], constants["smoothness"])
        radius = lemma1_log_radius(DELTA, n=row["n"], log_c2=log10_c2 * LN_10, **known) / LN_10
        gap = log10_gap_bound(row["n"], constants, log10_c2)
        rows.append(row | {"log10_radius_bound": radius, "log10_gap_bound": gap})
    return pd.DataFrame(rows)


def collapsed_from(bound: pd.DataFrame) -> int | None:
    """The recorded step from which the full fit stays collapsed."""
    shares = bound.groupby("iteration")["larger_class_share_full_fit"].first()
    stays = shares[::-1].cummin() >= COLLAPSED
    return int(stays[stays].index.min()) if stays.any() else None


def _plot_radii(canvas: Canvas, table: pd.DataFrame) -> None:
    axes, share = canvas.panels(3.6, 2, sharex=True, height_ratios=[2.2, 1])
    plot_radii(axes, share, table)
    axes.set(ylabel="Distance, 95th percentile", ylim=(0, None))
    share.set_xlabel("Iteration")
    canvas.legend(axes.get_lines())


def _plot_bounds(canvas: Canvas, table: pd.DataFrame) -> None:
    grid = canvas.panels(4.6, 2, 2, sharex="col", sharey="row")
    last = table[table["iteration"] == table["iteration"].max()]
    quantities = (
        ("radius", "log10_radius_bound", "distance (Lemma 1)"),
        ("gap_95", "log10_gap_bound", "gap in loss (Theorem 3)"),
    )
    for (by_step, by_size), (measured, bounded, name) in zip(grid, quantities, strict=True):
        for n, rows, colour in shaded(table):
            by_step.plot(rows["iteration"], rows[bounded], "--", color=colour)
            by_step.plot(rows["iteration"], _log10(rows[measured]), color=colour, label=f"n = {n}")
        by_size.plot(last["n"], last[bounded], "s--", color=INK, label="Bound")
        by_size.plot(last["n"], _log10(last[measured]), "o-", color=INK, label="95th percentile")
        by_step.set_ylabel(f"log₁₀ {name}")
    handles = [*by_size.get_lines(), *by_step.get_lines()[1::2]]
    vacuous = [axes.axhline(0, color=VERMILION, lw=0.8, label="Vacuous above") for axes in grid[1]]
    by_step.set_xlabel("Iterations T")
    by_size.set(xlabel=f"Rows n, at T = {last['iteration'].iloc[0]}", xticks=last["n"])
    canvas.legend([vacuous[0], *handles])
    caveat = "C₁ is unknown and set to 1;\nthe Lipschitz constants are lower estimates"
    canvas.figure.supxlabel(caveat, size=7, color=GREY)


def _log10(values: pd.Series) -> Any:
    return np.log10(values.where(values > 0))


FIGURES = {"concentration": _plot_radii, "bound": _plot_bounds}


def findings(table: pd.DataFrame, distances: pd.DataFrame) -> Iterator[Finding]:
    """Whether the spread behaves as the paper says of Figure 2."""
    radii = table.pivot(index="iteration", columns="n", values="radius")
    last, quarter = radii.iloc[-1], max((len(radii) - 1) // 4, 1)
    collapsed = collapse(table["larger_class_share"].iloc[-1], f"By then the fits at n = {last.index[-1]} have")
    verdict = rises(-paired(distances, "n", "distance"))
    yield Finding.of(
        "The parameters spread more for smaller samples.",
        verdict,
        f"At the last step the 95th percentile of the distance to the full fit is {by_n(last)}.",
        turns_back(verdict),
        collapsed,
    )

    early, late = radii.iloc[quarter] - radii.iloc[0], last - radii.iloc[-1 - quarter]
    yield Finding.of(
        "The spread grows fast, then levels off.",
        whether((late.abs() < _LEVELLED * early).all()) if len(radii) > 4 else Verdict.NOT_TESTED,
        f"At n = {early.index[0]} that percentile changes by {early.iloc[0]:+.3g} in the first quarter of the steps "
        f"and by {late.iloc[0]:+.3g} in the last.",
        collapsed,
    )


def bound_findings(table: pd.DataFrame) -> Iterator[Finding]:
    """Whether Theorem 3 and Lemma 1 hold, and how tightly."""
    last = table.iloc[-1]
    at_the_end = f"At n = {last['n']:.0f} and T = {last['iteration']:,.0f}"
    collapsed = collapse(last["larger_class_share"], "These fits have")
    verdict = bounds(table["log10_gap_bound"], table["gap_95"], log10_trivial=0)
    fails = verdict == Verdict.NOT_BORNE_OUT
    yield Finding.of(
        "Theorem 3 bounds the gap in loss.",
        Verdict.CANNOT_TELL if fails else verdict,  # a larger C₁ might hold
        f"{at_the_end} the gap's mean is {last['gap']:.2g}, and its 95th percentile",
        _beside_its_bound(last["gap_95"], last["log10_gap_bound"]),
        "With C₁ = 1 the bound is 1 or more, which is the whole loss of a model that always answers 0, in "
        f"{n_vacuous(table)} of {len(table)} cases of n and T.",
        collapsed,
        "It fails with C₁ = 1." if fails else "",
    )
    yield Finding.of(
        "Lemma 1 bounds the spread of the parameters.",
        bounds(table["log10_radius_bound"], table["radius"]),
        f"{at_the_end} the distance's 95th percentile is",
        _beside_its_bound(last["radius"], last["log10_radius_bound"]),
        collapsed,
    )


def n_vacuous(bound: pd.DataFrame) -> int:
    """The cases of n and T in which Theorem 3's bound is 1 or more."""
    return int((bound["log10_gap_bound"] >= 0).sum())


def _beside_its_bound(measured: float, log10_bound: float) -> str:
    factor = f": {power(log10_bound - math.log10(measured))} times as much" if measured > 0 else ""
    return f"{measured:.2g}, against a bound of {power(log10_bound)}{factor}."
