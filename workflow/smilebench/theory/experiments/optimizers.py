"""Nine optimisers on Eq. 10, from the start of Figure 2."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from smilebench._errors import SetupError
from smilebench.reporting.figures.style import BLUE, GREEN, GREY, INK, ORANGE, PURPLE, SKY, VERMILION
from smilebench.reporting.text import listing
from smilebench.theory._axes import MARKERS, Canvas
from smilebench.theory._fits import Frames, Inputs, Measured, own_share
from smilebench.theory._optimizers import OPTIMIZERS, TITLES, Meter, Setup
from smilebench.theory._problem import FLAT, extreme_eigenvalues
from smilebench.theory._verdicts import Finding, Verdict, collapse, whether

_STATIONARY = 1e-4  # a gradient's norm
NEAR = 1e-3  # of the start's F - F*
_FLOOR = 1e-10  # of the optimisers' logarithmic axes


def run(given: Inputs) -> Measured:
    settings, seed = given.theory.optimizers, given.seed(0)
    if settings.learning_rate * settings.regularization >= 2:  # the loss's gradient is bounded, so only this diverges
        raise SetupError("the steps would diverge: learning_rate times regularization must be below 2.")
    whole, start = given.problem_and_start(regularization=settings.regularization)
    problem = whole.on(np.random.RandomState(seed).permutation(len(whole))[: settings.size])
    # F is at least λ |w|² / 2, so this ball holds every point that is no worse than the start.
    radius = np.sqrt(2 * problem.value(start) / settings.regularization)
    setup = Setup(settings.learning_rate, radius, settings.batch_size, seed + 1)
    rows = []
    for name, optimizer in OPTIMIZERS.items():
        meter = Meter(problem, settings.passes)
        optimizer(meter, start, setup)
        for passes, w in meter.path.items():
            row = {"optimizer": name, "n": len(problem), "passes": passes, "objective": problem.value(w)}
            row["squared_gradient"] = np.sum(problem.gradient(w) ** 2)
            rows.append(row | {"larger_class_share": own_share(problem, w)})
        rows[-1]["smallest_eigenvalue"] = extreme_eigenvalues(problem.hessian(w), len(w))[0]
    return {"optimizers": rows}


def tables(raw: Frames) -> Frames:
    rows = raw["optimizers"]
    ends = rows.dropna(subset="smallest_eigenvalue")
    table = rows.assign(
        excess=rows["objective"] - rows["objective"].min(),
        smallest_squared_gradient=rows.groupby("optimizer")["squared_gradient"].cummin(),
        ending=(ends["squared_gradient"] ** 0.5).combine(ends["smallest_eigenvalue"], ending),
    )
    return {"optimizers": table}


def ending(gradient_norm: float, smallest_eigenvalue: float) -> str:
    if gradient_norm > _STATIONARY:
        return "not stationary"
    return "saddle" if smallest_eigenvalue < -FLAT else "minimum"


def endings(table: pd.DataFrame) -> pd.DataFrame:
    """Each optimiser's last record, with its title and the passes at its first record near F*, or infinity."""
    near = table[table["excess"] <= NEAR * table["excess"].iloc[0]].groupby("optimizer")["passes"].min()
    ends = table.dropna(subset="ending").set_index("optimizer")
    return ends.assign(title=ends.index.map(TITLES), near=near.reindex(ends.index).fillna(np.inf))


def _plot(canvas: Canvas, table: pd.DataFrame) -> None:
    upper, lower = canvas.panels(4.8, 2, sharex=True)
    colours = (INK, BLUE, GREY, SKY, VERMILION, ORANGE, GREEN, GREEN, PURPLE)
    dashes = ("-", "-", ":", "--", "-", "--", ":", "-", "-.")
    for (name, title), colour, dash, marker in zip(TITLES.items(), colours, dashes, MARKERS, strict=True):
        rows = table[(table["optimizer"] == name) & (table["passes"] > 0)]
        style = {"color": colour, "ls": dash, "marker": marker, "markevery": [-1] if len(rows) else [], "label": title}
        for axes, column in ((upper, "excess"), (lower, "smallest_squared_gradient")):
            axes.plot(rows["passes"], rows[column].clip(lower=_FLOOR), **style)
    upper.set(xscale="log", yscale="log", ylabel="F − F*")
    lower.set(yscale="log", xlabel="Passes over the rows", ylabel="Smallest squared gradient norm so far")
    canvas.legend(upper.get_lines())


FIGURES = {"optimizers": _plot}


def findings(table: pd.DataFrame) -> Iterator[Finding]:
    ends = endings(table)
    descent, is_near = ends.loc["gradient_descent"], np.isfinite(ends["near"])
    collapsed = collapse(descent["larger_class_share"], "Gradient descent's fit has")
    race = {"reached": ends[is_near].sort_values("near"), "missed": listing(ends.loc[~is_near, "title"]), "near": NEAR}
    yield Finding.worded("race", whether(ends["near"].min() < descent["near"]), collapsed=collapsed, **race)

    by_ending = {"minimum": Verdict.BORNE_OUT, "saddle": Verdict.NOT_BORNE_OUT, "not stationary": Verdict.CANNOT_TELL}
    yield Finding.worded("ending", by_ending[descent["ending"]], descent=descent, ends=ends, collapsed=collapsed)
