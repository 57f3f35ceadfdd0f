"""Nine optimisers on Eq. 10, from the start of Figure 2."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from smilebench._errors import SetupError
from smilebench.reporting.figures.style import BLUE, GREEN, GREY, INK, ORANGE, PURPLE, SKY, VERMILION
from smilebench.reporting.text import Table, entries, listing
from smilebench.theory._axes import MARKERS, Canvas
from smilebench.theory._fits import Frames, Inputs, Measured, own_share
from smilebench.theory._optimizers import OPTIMIZERS, TITLES, Meter, Setup
from smilebench.theory._problem import FLAT, extreme_eigenvalues
from smilebench.theory._verdicts import Finding, Verdict, collapse, whether

_STATIONARY = 1e-4  # a gradient's norm
_NEAR = 1e-3  # of the start's F - F*
_FLOOR = 1e-10  # of the optimisers' logarithmic axes


def run(given: Inputs) -> Measured:
    """Follow each optimiser until its passes over the rows are used up."""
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
    """optimizers.csv: each record, with its distance from the lowest objective."""
    rows = raw["optimizers"]
    ends = rows.dropna(subset="smallest_eigenvalue")
    table = rows.assign(
        excess=rows["objective"] - rows["objective"].min(),
        smallest_squared_gradient=rows.groupby("optimizer")["squared_gradient"].cummin(),
        ending=(ends["squared_gradient"] ** 0.5).combine(ends["smallest_eigenvalue"], ending),
    )
    return {"optimizers": table}


def ending(gradient_norm: float, smallest_eigenvalue: float) -> str:
    """What kind of point an optimiser has reached."""
    if gradient_norm > _STATIONARY:
        return "not stationary"
    return "saddle" if smallest_eigenvalue < -FLAT else "minimum"


def endings(table: pd.DataFrame) -> pd.DataFrame:
    """Each optimiser's last record, with its title and the passes at its first record near F*, or infinity."""
    near = table[table["excess"] <= _NEAR * table["excess"].iloc[0]].groupby("optimizer")["passes"].min()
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
    """Whether gradient descent is the quickest, and where it ends."""
    ends = endings(table)
    descent, is_near = ends.loc["gradient_descent"], np.isfinite(ends["near"])
    collapsed = collapse(descent["larger_class_share"], "Gradient descent's fit has")
    reached = ", ".join(f"{end.title} {end.near:,.0f}" for end in ends[is_near].sort_values("near").itertuples())
    yield Finding.of(
        "Another optimiser comes near the lowest objective in fewer passes than gradient descent.",
        whether(ends["near"].min() < descent["near"]),
        f"In one run from one start, the passes to within {_NEAR:.1%} of the start's F − F* are: {reached}.",
        f"Not within the budget: {listing(ends.loc[~is_near, 'title'])}.",
        collapsed,
    )

    by_ending = {"minimum": Verdict.BORNE_OUT, "saddle": Verdict.NOT_BORNE_OUT, "not stationary": Verdict.CANNOT_TELL}
    yield Finding.of(
        "Gradient descent ends at a minimum, not at a saddle.",
        by_ending[descent["ending"]],
        f"Its gradient's norm is {descent['squared_gradient'] ** 0.5:.1e}, "
        f"and the Hessian's smallest eigenvalue {descent['smallest_eigenvalue']:.1e}.",
        *(f"{kind.capitalize()}: {listing(titles)}." for kind, titles in ends.groupby("ending")["title"]),
        collapsed,
    )


def endings_table(table: pd.DataFrame) -> Table:
    """Where each optimiser ends, as the page shows it."""
    rows = [
        entries(
            end.title,
            f"{end.near:,.0f}" if np.isfinite(end.near) else "not reached",
            f"{end.excess:.1e}",
            f"{end.squared_gradient**0.5:.1e}",
            f"{end.smallest_eigenvalue:z.4f}",
            end.ending,
            f"{end.larger_class_share:.0%}",
        )
        for end in endings(table).itertuples()
    ]
    caption = f"Where each optimiser ends. Near is within {_NEAR:.1%} of the start's F − F*, at a recorded iterate."
    header = ("Optimiser", "Passes to near F*", "F − F*", "Gradient norm", "Smallest eigenvalue", "End", "Larger class")
    return Table(caption, entries(*header), rows)
