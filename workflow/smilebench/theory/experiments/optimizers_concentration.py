"""Figure 2 for stochastic descent, beside gradient descent with the same subsets, start, step size and steps."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from smilebench.config.model import Optimizers
from smilebench.reporting.text import listing
from smilebench.theory._axes import Canvas, plot_radii
from smilebench.theory._bound import DELTA
from smilebench.theory._fits import Frames, Inputs, Measured, own_share, spaced_iterations
from smilebench.theory._optimizers import TITLES
from smilebench.theory._problem import Problem
from smilebench.theory._verdicts import (
    Finding,
    by_n,
    collapse,
    combined,
    interval,
    over_draws,
    rises,
    tally,
    turns_back,
)

_RECORDS = 11


def run(given: Inputs) -> Measured:
    """Follow both optimisers' distance to the full fit, on the same subsets."""
    settings = given.theory.optimizers
    whole, start = given.problem_and_start(regularization=settings.regularization)
    iterations = spaced_iterations(settings.steps, _RECORDS)
    full = whole.descend(start, settings.learning_rate, iterations).points
    rows = []
    for n in given.theory.concentration.sizes:
        for repeat in range(settings.repeats):
            random = np.random.RandomState(given.seed(repeat, n))
            subset = whole.on(random.permutation(len(whole))[:n])
            paths = {
                "gradient_descent": subset.descend(start, settings.learning_rate, iterations).points,
                "sgd": stochastic_path(subset, start, settings, iterations, random),
            }
            for name, path in paths.items():
                for iteration, w, reference in zip(iterations, path, full, strict=True):
                    measured = {"distance": np.linalg.norm(w - reference), "larger_class_share": own_share(subset, w)}
                    rows.append({"optimizer": name, "n": n, "iteration": iteration, "repeat": repeat, **measured})
    return {"optimizers_concentration": rows}


def stochastic_path(
    problem: Problem, w: np.ndarray, settings: Optimizers, iterations: Sequence[int], random: np.random.RandomState
) -> list[np.ndarray]:
    """With a constant step, so that the batches are all that differs from gradient descent."""
    points = [w]
    for steps in np.diff(iterations):
        for rows in random.randint(len(problem), size=(steps, settings.batch_size)):
            w = w - settings.learning_rate * problem.gradient(w, rows)
        points.append(w)
    return points


def tables(raw: Frames) -> Frames:
    """optimizers_concentration.csv: the distances' means and 95th percentiles."""
    rows, keys = raw["optimizers_concentration"], ["dataset", "optimizer", "n", "iteration"]
    radii = rows.groupby(keys)["distance"].quantile(1 - DELTA).rename("radius")
    return {"optimizers_concentration": over_draws(rows, keys, ["distance"]).join(radii, on=keys)}


def _plot(canvas: Canvas, table: pd.DataFrame) -> None:
    grid = canvas.panels(3.4, 2, 2, sharex=True, sharey="row", height_ratios=[2, 1])
    for (axes, share), (name, of_optimizer) in zip(grid.T, table.groupby("optimizer", sort=False), strict=True):
        plot_radii(axes, share, of_optimizer)
        axes.set_title(TITLES[name])
        share.set_xlabel("Steps T")
    share.set_ylabel("")
    grid[0, 0].set(ylabel="Distance, 95th percentile", ylim=(0, None))
    canvas.legend(axes.get_lines())


FIGURES = {"optimizers_concentration": _plot}


def findings(rows: pd.DataFrame) -> Iterator[Finding]:
    """Whether SGD's parameters spread as gradient descent's do, and whether they spread more."""
    steps = rows["iteration"].max()
    last = rows[rows["iteration"] == steps]
    draws = last.pivot(index="repeat", columns=["optimizer", "n"], values="distance")
    sgd, descent = draws["sgd"], draws["gradient_descent"]
    collapsed = collapse(last.groupby(["optimizer", "n"])["larger_class_share"].mean().max(), "Some of the fits have")
    verdict = rises(-sgd)
    yield Finding.of(
        "Under SGD too, the parameters spread more for smaller samples.",
        verdict,
        f"After {steps:,} steps the mean distance to the full fit is {by_n(sgd.mean())}.",
        turns_back(verdict),
        collapsed,
    )

    excess = {n: interval(sgd[n] - descent[n]) for n in sgd.columns}
    verdicts = [found.verdict for found in excess.values()]
    excesses = [
        f"{excess[n].text('.3f')} to gradient descent's {descent[n].mean():.3g} at n = {n}"
        for n in dict.fromkeys(sgd.columns[[0, -1]])
    ]
    yield Finding.of(
        "The parameters spread more under SGD than under gradient descent.",
        combined(verdicts),
        f"In mean distance, SGD adds {listing(excesses)}.",
        tally(verdicts, "n"),
        collapsed,
    )
