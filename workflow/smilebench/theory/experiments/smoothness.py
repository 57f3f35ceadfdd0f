"""How smooth the loss is (Figure 1), and the objective.

For the objective: the Hessian's extreme eigenvalues along the full fit of Figure 2, and along one from its start that
may overfit.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from smilebench.learners._shared.smile_equations import loss
from smilebench.reporting.figures.style import BLUE, GREEN, GREY, ORANGE, VERMILION
from smilebench.theory._axes import Canvas, plot_share
from smilebench.theory._bound import LN_10, log10_gap_bound, log10_paper_c2, log_c2
from smilebench.theory._fits import Frames, Inputs, Measured, own_share, spaced_iterations
from smilebench.theory._problem import FLAT, extreme_eigenvalues, loss_slope
from smilebench.theory._verdicts import Finding, Interval, collapse, power, whether


def run(given: Inputs) -> Measured:
    """Measure the Hessian's extreme eigenvalues along both paths."""
    whole, start = given.problem_and_start()
    model, other = given.smile(), given.theory.overfitting
    paths = {
        "concentration": (model.regularization, model.learning_rate, model.max_iter),
        "overfitting": (other.regularization, other.learning_rate, other.max_iter or model.max_iter),
    }
    rows = []
    for name, (regularization, rate, steps) in paths.items():
        problem = replace(whole, regularization=regularization)
        path = {"path": name, "regularization": regularization, "learning_rate": rate}
        iterations = spaced_iterations(steps, given.theory.smoothness.points)
        for iteration, w in zip(iterations, problem.descend(start, rate, iterations).points, strict=True):
            smallest, largest = extreme_eigenvalues(problem.hessian(w), len(w))
            ends = {"smallest_eigenvalue": smallest, "largest_eigenvalue": largest}
            rows.append(dict(path, iteration=iteration, **ends, larger_class_share=own_share(problem, w)))
    return {"smoothness": rows}


def tables(raw: Frames) -> Frames:
    """loss.csv and smoothness.csv."""
    margins = np.arange(-200, 401) / 100
    curve = pd.DataFrame({"margin": margins, "loss": loss(margins), "slope": loss_slope(margins)})
    return {"loss": curve, "smoothness": with_c2(raw["smoothness"])}


def with_c2(eigenvalues: pd.DataFrame) -> pd.DataFrame:
    """Add the local constant of one update, and C2 by those constants and by the paper's η = 1 + α L_s."""
    rows = []
    for _, path in eigenvalues.groupby("path", sort=False):
        rate, ends = path["learning_rate"].iloc[0], path[["smallest_eigenvalue", "largest_eigenvalue"]].to_numpy()
        local, iterations = np.abs(1 - rate * ends).max(axis=1), path["iteration"].to_numpy()
        log_local = -np.inf
        for place, row in enumerate(path.to_dict("records")):
            row["local_constant"] = local[place]
            if place:
                steps = iterations[place] - iterations[place - 1]
                eta = local[place - 1 : place + 1].max()  # the steps between two points get the worse of them
                log_local = np.logaddexp(log_local + steps * np.log(eta), log_c2(np.full(steps, rate), eta))
                row["log10_c2_local"] = log_local / LN_10
                row["log10_c2_paper"] = log10_paper_c2(iterations[place], rate, np.abs(ends).max())
            rows.append(row)
    return pd.DataFrame(rows)


def _plot_loss(canvas: Canvas, table: pd.DataFrame) -> None:
    axes = canvas.panels(2.6)
    axes.plot(table["margin"], table["loss"], label="Loss l(a)")
    axes.plot(table["margin"], table["slope"], "--", label="Derivative l′(a)")
    axes.set_xlabel("Margin a = y h(x)")
    axes.legend()


def _plot_paths(canvas: Canvas, table: pd.DataFrame) -> None:
    grid = canvas.panels(5.2, 4, 2, sharex="col", height_ratios=[3, 3, 3, 2])
    for (spectrum, local, c2, share), (_name, rows) in zip(grid.T, table.groupby("path", sort=False), strict=True):
        steps, first = rows["iteration"], rows.iloc[0]
        spectrum.set_title(f"λ = {first['regularization']:g}, α = {first['learning_rate']:g}")
        spectrum.plot(steps, rows["largest_eigenvalue"], color=GREEN, label="Largest eigenvalue")
        spectrum.plot(steps, rows["smallest_eigenvalue"], "--", color=ORANGE, label="Smallest eigenvalue")
        local.axhline(0, color=GREY, lw=0.6)
        local.plot(steps, 1000 * (rows["local_constant"] - 1), color=BLUE)
        c2.plot(steps, rows["log10_c2_paper"], "--", color=VERMILION, label="By the paper's η")
        c2.plot(steps, rows["log10_c2_local"], color=BLUE, label="By the local η")
        plot_share(share, steps, rows, color=GREY)
        share.set_xlabel("Steps T")
    share.set_ylabel("")
    for axes, label in zip(grid[:3, 0], ("Hessian", "(Local η − 1) × 1000", "log₁₀ C₂"), strict=True):
        axes.set_ylabel(label)
    canvas.legend([*spectrum.get_lines(), *c2.get_lines()], 2)


FIGURES = {"loss": _plot_loss, "smoothness": _plot_paths}


def smooth_loss(function: Callable[[np.ndarray], np.ndarray] = loss) -> Finding:
    """Whether the loss is smooth: its slope's largest jump shrinks with the grid, unless there is a kink."""
    coarse, fine = (np.abs(np.diff(function(np.arange(-2, 4, step)), 2)).max() / step for step in (0.01, 0.001))
    evidence = f"Its numerical slope jumps by at most {coarse:.2g} on a grid of 0.01, and {fine:.2g} on one of 0.001."
    return Finding("The loss has a continuous derivative.", whether(fine < coarse / 5), evidence)


def findings(table: pd.DataFrame, bound: pd.DataFrame, constants: pd.Series) -> Iterator[Finding]:
    """What the local constants show. `bound` and `constants` are those of the concentration experiment."""
    for _, path in table.groupby("path", sort=False):
        yield contraction(path)
    end, last = table[table["path"] == "concentration"].iloc[-1], bound.iloc[-1]
    tighter = log10_gap_bound(last["n"], constants, end["log10_c2_local"])
    in_bound = log10_paper_c2(end["iteration"], constants["learning_rate"], constants["smoothness"])
    yield Finding.of(
        "With the local C₂, Theorem 3's bound on the gap in loss is below 1.",
        whether(tighter < 0),
        f"C₂ = {power(end['log10_c2_local'])} in place of the {power(in_bound)} of bound.csv lowers it from "
        f"{power(last['log10_gap_bound'])} to {power(tighter)} at n = {last['n']:.0f}, with C₁ = 1.",
        "This is a measurement along one path, and no theorem.",
        collapse(end["larger_class_share"], "At its end the fit has"),
    )


def contraction(path: pd.DataFrame) -> Finding:
    """Whether one update shrinks a small change, at every point of a path."""
    last, worst = path.iloc[-1], path["local_constant"].max()
    margin = (1 - worst) / last["learning_rate"]  # in units of the eigenvalues, which are known to within FLAT
    return Finding.of(
        f"An update contracts all along the path at λ = {last['regularization']:g} and α = {last['learning_rate']:g}.",
        Interval(margin, margin - FLAT, margin + FLAT).verdict,
        f"At {len(path)} points the Hessian's eigenvalues lie between {path['smallest_eigenvalue'].min():.2f} and "
        f"{path['largest_eigenvalue'].max():.2f}, and the local constant is at most {worst:.5f}.",
        f"After {last['iteration']:,} steps C₂ is {power(last['log10_c2_local'])} by the local constants, "
        f"and {power(last['log10_c2_paper'])} by the paper's η.",
        collapse(last["larger_class_share"], "By then the fit has"),
    )
