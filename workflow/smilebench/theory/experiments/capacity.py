"""The measured gap, and three things that might predict it, against the number of prototypes and λ."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.stats import rankdata

from smilebench.reporting.text import count
from smilebench.theory._axes import GAP_PANELS, MARKERS, Canvas, plot_share, shaded, with_band
from smilebench.theory._bound import log10_gap_bound, log10_paper_c2
from smilebench.theory._fits import Frames, Inputs, Measured, gaps
from smilebench.theory._problem import Problem, extreme_eigenvalues, flatten
from smilebench.theory._verdicts import Finding, Interval, Verdict, collapse, over_draws

_DIVISORS = (1, 3, 10, 30, 100, 300)  # of the last step, at which the bound's constants are estimated
_RESAMPLES = 2000
_PREDICTORS = {
    "rademacher": "The Rademacher estimate",
    "stability": "Stability in test error",
    "loss_stability": "Stability in the rows' losses",
}


def run(given: Inputs) -> Measured:
    """Fit each setting on each draw, and measure its gap and its predictors."""
    settings = given.theory.capacity
    rate, steps = given.theory.overfitting.learning_rate, settings.max_iter
    iterations = sorted({0, *(steps // divisor for divisor in _DIVISORS)})
    n = min(settings.size, given.rows_to_spare(settings.repeats) - 1)  # one more replaces the first
    rows, constants = [], []
    for repeat in range(settings.repeats):
        signs = np.random.RandomState(given.seed(repeat, n)).randint(2, size=n)
        for prototypes in settings.prototypes:
            drawn = given.draw(repeat, given.smile(n_prototypes=prototypes))
            for regularization in settings.grid:
                setting = {"n_prototypes": prototypes, "regularization": regularization}
                pool = replace(drawn.pool, regularization=regularization)
                train, neighbour = pool.on(slice(n)), pool.on(slice(1, n + 1))
                path = train.descend(drawn.start, rate, iterations).points
                w, other = path[-1], neighbour.descend(drawn.start, rate, [0, steps]).points[-1]
                predictors = {
                    "rademacher": sign_correlation(train, signs, drawn.start, rate, steps),
                    "stability": abs(drawn.test.error(w) - drawn.test.error(other)),
                    "loss_stability": np.abs(drawn.test.losses(w) - drawn.test.losses(other)).mean(),
                }
                rows.append({**setting, "repeat": repeat, **gaps(train, drawn.test, w), **predictors})
                if repeat == 0:
                    fit = {"n": n, "iteration": steps, "learning_rate": rate}
                    constants.append(setting | fit | _constants(train, path))
    return {"capacity": rows, "capacity_constants": constants}


def sign_correlation(train: Problem, signs: np.ndarray, start: np.ndarray, rate: float, steps: int) -> float:
    """(1/n) Σ σ_i h(x_i) after a fit to the signs, from the prototypes of the first two classes."""
    L, R = train.unflatten(start)
    noise = replace(train, codes=signs, shape=R[:2].shape)
    return 1 - 2 * noise.error(noise.descend(flatten(L, R[:2]), rate, [0, steps]).points[-1])


def _constants(train: Problem, path: list[np.ndarray]) -> dict[str, float]:
    eigenvalues = [extreme_eigenvalues(train.hessian(w), len(w)) for w in path]
    return {
        "n_parameters": len(path[0]),
        "smoothness": np.abs(eigenvalues).max(),
        "classifier_lipschitz": max(map(train.classifier_lipschitz, path)),
    }


def tables(raw: Frames) -> Frames:
    """capacity.csv: each setting's means, beside its bound."""
    keys, constants = ["dataset", "n_prototypes", "regularization"], raw["capacity_constants"]
    bounds = [
        log10_gap_bound(row["n"], row, log10_paper_c2(row["iteration"], row["learning_rate"], row["smoothness"]))
        for row in constants.to_dict("records")
    ]
    measured = over_draws(raw["capacity"], keys, ["gap", "error_gap", *_PREDICTORS])
    return {"capacity": measured.merge(constants.assign(log10_gap_bound=bounds), on=keys)}


def _plot(canvas: Canvas, table: pd.DataFrame) -> None:
    grid = canvas.panels(5.6, 4, 2, sharex=True)
    *measured, bound, share = grid.flat[:7]
    columns = (
        *GAP_PANELS,
        ("stability", "Stability in error (points)", 100),
        ("loss_stability", "Stability in loss", 1),
        ("rademacher", "Rademacher estimate", 1),
    )
    grid_values = table["regularization"].unique()
    places = np.arange(len(grid_values))  # evenly spaced, since the grid may hold 0
    for place, (prototypes, rows, colour) in enumerate(shaded(table, "n_prototypes")):
        style = {"color": colour, "marker": MARKERS[place % len(MARKERS)], "markersize": 2.5}
        for axes, (column, title, scale) in zip(measured, columns, strict=True):
            with_band(axes, places, rows, column, scale, **style)
            axes.set_title(title, size=7)
        bound.plot(places, rows["log10_gap_bound"], label=count(prototypes, "prototype"), **style)
        plot_share(share, places, rows, **style)
    bound.set_title("log₁₀ of Theorem 3's bound", size=7)
    share.set_title(share.get_ylabel(), size=7)
    share.set_ylabel("")
    share.set_xticks(places, [f"{value:g}" for value in grid_values])
    for axes in (bound, share):
        axes.set_xlabel("Regularisation λ")
        axes.tick_params(labelbottom=True)
    grid[-1, -1].axis("off")
    grid[-1, -1].legend(handles=bound.get_lines(), loc="center").set_in_layout(False)


FIGURES = {"capacity": _plot}


def findings(rows: pd.DataFrame, table: pd.DataFrame) -> list[Finding]:
    """Whether each predictor does better than the bound."""
    return [prediction(rows, table, column) for column in _PREDICTORS]


def prediction(rows: pd.DataFrame, table: pd.DataFrame, column: str) -> Finding:
    """Whether a predictor ranks the settings better than the bound, which has an unknown factor.

    The interval comes from resampling whole draws.
    """
    statement = f"{_PREDICTORS[column]} ranks the settings by their gap in loss better than the bound does."
    if len(table) < 3:
        return Finding(statement, Verdict.NOT_TESTED, "That takes at least three settings.")
    keys = ["n_prototypes", "regularization"]
    bound = table.set_index(keys)["log10_gap_bound"]
    predictor, gap, error_gap = (
        rows.pivot(index="repeat", columns=keys, values=name)[bound.index].to_numpy()
        for name in (column, "gap", "error_gap")
    )
    weights = np.random.RandomState(0).multinomial(len(gap), np.full(len(gap), 1 / len(gap)), _RESAMPLES)
    leads = rank_correlation(weights @ predictor, weights @ gap) - rank_correlation(bound.to_numpy(), weights @ gap)
    both = np.array([predictor.mean(axis=0), bound])
    in_loss, in_error = (rank_correlation(both, measured.mean(axis=0)) for measured in (gap, error_gap))
    # Resampling a handful of draws understates their spread.
    low, high = np.percentile(leads, [2.5, 97.5]) if len(gap) >= 10 else (np.nan, np.nan)
    lead = Interval(in_loss[0] - in_loss[1], low, high)
    return Finding.of(
        statement,
        lead.verdict,
        f"Over {len(table)} settings its rank correlation with the mean gap is {in_loss[0]:.2f}, "
        f"and the bound's {in_loss[1]:.2f}: a lead of {lead.text('.2f')}.",
        f"With the gap in error rate they are {in_error[0]:.2f} and {in_error[1]:.2f}.",
        collapse(table["larger_class_share"].max(), "In at least one setting the fits have"),
    )


def rank_correlation(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Spearman's, along the last axis; 0 where either is constant, since that ranks nothing."""
    a, b = (rankdata(values.round(12), axis=-1) - (values.shape[-1] + 1) / 2 for values in (first, second))
    return (a * b).sum(axis=-1) / np.maximum(np.linalg.norm(a, axis=-1) * np.linalg.norm(b, axis=-1), 1e-12)
