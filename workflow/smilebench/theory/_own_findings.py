"""What the runs show about our own questions, which go beyond the paper."""

import numpy as np
import pandas as pd
from scipy.stats import rankdata

from smilebench.reporting.tables.table import Table, plain
from smilebench.reporting.wording import listing
from smilebench.theory._phrases import collapse, power, tally
from smilebench.theory._tables import FLAT, Frames, log10_gap_bound, log10_paper_c2
from smilebench.theory._verdicts import Finding, Interval, Verdict, combined, interval, rises, whether

OPTIMIZER_TITLES = {
    "gradient_descent": "Gradient descent",
    "nesterov": "Nesterov",
    "projected_gradient": "Projected gradient",
    "frank_wolfe": "Frank-Wolfe",
    "newton": "Damped Newton",
    "lbfgs": "L-BFGS",
    "sgd": "SGD",
    "svrg": "SVRG",
    "cross_entropy": "Cross-entropy",
}
PREDICTORS = {
    "rademacher": "The Rademacher estimate",
    "stability": "Stability in test error",
    "loss_stability": "Stability in the rows' losses",
}
_NEAR = 1e-3  # of the start's F - F*
_RESAMPLES = 2000


def own_findings(raw: Frames, tables: Frames) -> list[Finding]:
    return [
        *(contraction(path) for _, path in tables["smoothness"].groupby("path", sort=False)),
        _tighter_bound(tables["smoothness"], tables["bound"], tables["constants"].iloc[0]),
        *optimizer_findings(tables["optimizers"]),
        *_stochastic(raw["optimizers_concentration"]),
        *(prediction(raw["capacity"], tables["capacity"], column) for column in PREDICTORS),
    ]


def contraction(path: pd.DataFrame) -> Finding:
    last, worst = path.iloc[-1], path["local_constant"].max()
    margin = (1 - worst) / last["learning_rate"]  # in units of the eigenvalues, which are known to within FLAT
    return Finding(
        "smoothness",
        f"An update contracts all along the path at λ = {last['regularization']:g} and α = {last['learning_rate']:g}.",
        Interval(margin, margin - FLAT, margin + FLAT).verdict,
        f"At {len(path)} points the Hessian's eigenvalues lie in [{path['smallest_eigenvalue'].min():.2f}, "
        f"{path['largest_eigenvalue'].max():.2f}], and the local constant is at most {worst:.5f}. After "
        f"{last['iteration']:,} steps C₂ is {power(last['log10_c2_local'])} by the local constants, and "
        f"{power(last['log10_c2_paper'])} by the paper's η."
        + collapse(last["larger_class_share"], "By then the fit has"),
    )


def _tighter_bound(smoothness: pd.DataFrame, bound: pd.DataFrame, constants: pd.Series) -> Finding:
    end, last = smoothness[smoothness["path"] == "concentration"].iloc[-1], bound.iloc[-1]
    tighter = log10_gap_bound(last["n"], constants, end["log10_c2_local"])
    in_bound = log10_paper_c2(end["iteration"], constants["learning_rate"], constants["smoothness"])
    return Finding(
        "smoothness",
        "With the local C₂, Theorem 3's bound on the gap in loss is below 1.",
        whether(tighter < 0),
        f"C₂ = {power(end['log10_c2_local'])} in place of the {power(in_bound)} of bound.csv lowers it from "
        f"{power(last['log10_gap_bound'])} to {power(tighter)} at n = {last['n']:.0f}, with C₁ = 1. "
        "This is a measurement along one path, and no theorem."
        + collapse(end["larger_class_share"], "At its end the fit has"),
    )


def _endings(table: pd.DataFrame) -> pd.DataFrame:
    """Each optimiser's last record, with the passes at its first record near F*, or infinity."""
    near = table[table["excess"] <= _NEAR * table["excess"].iloc[0]].groupby("optimizer")["passes"].min()
    ends = table.dropna(subset="ending").set_index("optimizer")
    return ends.assign(near=near.reindex(ends.index).fillna(np.inf))


def endings_table(table: pd.DataFrame) -> Table:
    header = ("Optimiser", "Passes to near F*", "F − F*", "Gradient norm", "Smallest eigenvalue", "End", "Larger class")
    rows = [
        plain(
            OPTIMIZER_TITLES[end.Index],
            f"{end.near:,.0f}" if np.isfinite(end.near) else "not reached",
            f"{end.excess:.1e}",
            f"{end.squared_gradient**0.5:.1e}",
            f"{round(end.smallest_eigenvalue, 4) + 0:.4f}",
            end.ending,
            f"{end.larger_class_share:.0%}",
        )
        for end in _endings(table).itertuples()
    ]
    caption = f"Where each optimiser ends. Near is within {_NEAR:.1%} of the start's F − F*, at a recorded iterate."
    return Table(caption, plain(*header), rows)


def optimizer_findings(table: pd.DataFrame) -> list[Finding]:
    ends = _endings(table)
    descent, reached = ends.loc["gradient_descent"], ends["near"][np.isfinite(ends["near"])].sort_values()
    collapsed = collapse(descent["larger_class_share"], "Gradient descent's fit has")
    speeds = listing(f"{OPTIMIZER_TITLES[name]} {passes:,.0f}" for name, passes in reached.items())
    missed = [OPTIMIZER_TITLES[name] for name in ends.index if name not in reached.index]
    kinds = [
        f"{kind.capitalize()}: {listing(OPTIMIZER_TITLES[name] for name in names.index)}."
        for kind, names in ends.groupby("ending")
    ]
    by_ending = {"minimum": Verdict.BORNE_OUT, "saddle": Verdict.NOT_BORNE_OUT, "not stationary": Verdict.CANNOT_TELL}
    return [
        Finding(
            "optimizers",
            "Another optimiser comes near the lowest objective in fewer passes than gradient descent.",
            whether(ends["near"].min() < descent["near"]),
            f"In one run from one start, the passes to within {_NEAR:.1%} of the start's F − F* are: {speeds}. "
            f"Not within the budget: {listing(missed)}.{collapsed}",
        ),
        Finding(
            "optimizers",
            "Gradient descent ends at a minimum, not at a saddle.",
            by_ending[descent["ending"]],
            f"Its gradient's norm is {descent['squared_gradient'] ** 0.5:.1e}, and the Hessian's smallest eigenvalue "
            f"{descent['smallest_eigenvalue']:.1e}. {' '.join(kinds)}{collapsed}",
        ),
    ]


def _stochastic(rows: pd.DataFrame) -> list[Finding]:
    steps = rows["iteration"].max()
    last = rows[rows["iteration"] == steps]
    draws = last.pivot(index="repeat", columns=["optimizer", "n"], values="distance")
    sgd, descent = draws["sgd"], draws["gradient_descent"]
    collapsed = collapse(last.groupby(["optimizer", "n"])["larger_class_share"].mean().max(), "Some of the fits have")
    excess = {n: interval(sgd[n] - descent[n]) for n in sgd.columns}
    verdicts = [found.verdict for found in excess.values()]
    distances = ", ".join(f"{mean:.3g} at n = {n}" for n, mean in sgd.mean().items())
    excesses = [
        f"{excess[n].text('.3f')} to gradient descent's {descent[n].mean():.3g} at n = {n}"
        for n in dict.fromkeys(sgd.columns[[0, -1]])
    ]
    return [
        Finding(
            "optimizers_concentration",
            "Under SGD too, the parameters spread more for smaller samples.",
            rises(-sgd),
            f"After {steps:,} steps the mean distance to the full fit is {distances}.{collapsed}",
        ),
        Finding(
            "optimizers_concentration",
            "The parameters spread more under SGD than under gradient descent.",
            combined(verdicts),
            f"In mean distance, SGD adds {listing(excesses)}. {tally(verdicts, 'n')}{collapsed}",
        ),
    ]


def prediction(rows: pd.DataFrame, table: pd.DataFrame, column: str) -> Finding:
    """By rank, since the bound has an unknown factor. The interval comes from resampling whole draws."""
    statement = f"{PREDICTORS[column]} ranks the settings by their gap in loss better than the bound does."
    if len(table) < 3:
        return Finding("capacity", statement, Verdict.NOT_TESTED, "That takes at least three settings.")
    keys = ["n_prototypes", "regularization"]
    bound = table.set_index(keys)["log10_gap_bound"]
    predictor, gap, error_gap = (
        rows.pivot(index="repeat", columns=keys, values=name)[bound.index].to_numpy()
        for name in (column, "gap", "error_gap")
    )
    weights = np.random.RandomState(0).multinomial(len(gap), np.full(len(gap), 1 / len(gap)), _RESAMPLES)
    leads = rank_correlation(weights @ predictor, weights @ gap) - rank_correlation(bound.to_numpy(), weights @ gap)
    (ours, bounds), (ours_in_error, bounds_in_error) = (
        rank_correlation(np.array([predictor.mean(axis=0), bound]), measured.mean(axis=0))
        for measured in (gap, error_gap)
    )
    # Resampling a handful of draws understates their spread.
    low, high = np.percentile(leads, [2.5, 97.5]) if len(gap) >= 10 else (np.nan, np.nan)
    lead, shares = Interval(ours - bounds, low, high), table["larger_class_share"]
    return Finding(
        "capacity",
        statement,
        lead.verdict,
        f"Over {len(table)} settings its rank correlation with the mean gap is {ours:.2f}, and the bound's "
        f"{bounds:.2f}: a lead of {lead.text('.2f')}. With the gap in error rate they are {ours_in_error:.2f} and "
        f"{bounds_in_error:.2f}." + collapse(shares.max(), "In at least one setting the fits have"),
    )


def rank_correlation(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Spearman's, along the last axis; 0 where either is constant, since that ranks nothing."""
    a, b = (rankdata(values.round(12), axis=-1) - (values.shape[-1] + 1) / 2 for values in (first, second))
    return (a * b).sum(axis=-1) / np.maximum(np.linalg.norm(a, axis=-1) * np.linalg.norm(b, axis=-1), 1e-12)
