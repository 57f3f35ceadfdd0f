"""Adversarial risk on every split, and the convergence ratio on the first."""

import numpy as np
import pandas as pd
from scipy.special import logsumexp, softmax

from smilebench.datasets.splits import Purpose
from smilebench.learners import SMILE
from smilebench.reporting.figures.style import GREY
from smilebench.theory._axes import Canvas, plot_share
from smilebench.theory._fits import Frames, Inputs, Measured, larger_class_share
from smilebench.theory._problem import offsets_of
from smilebench.theory._verdicts import over_splits

_ATTACK_STEPS = 40


def run(given: Inputs) -> Measured:
    """Attack SMILE on each split, and follow its objective on the first."""
    adversarial, radii = [], given.theory.diagnostics.radii
    for split in range(given.protocol.n_splits):
        task, _ = given.task_and_truth(split)
        model = given.fitted(task)
        share = larger_class_share(model.predict(task.X_test), task.y_train)
        for radius, risk in zip(radii, adversarial_risk(model, task.X_test, radii), strict=True):
            adversarial.append({"radius": radius, "split": split, "risk": risk, "larger_class_share": share})

    task, _ = given.task_and_truth(0)
    model = given.smile(task.seed_for(Purpose.FIT))
    steps, every = model.max_iter, given.record_interval(model)
    model.set_params(max_iter=steps * given.theory.diagnostics.long_run).fit(task.X_train, task.y_train)
    _, *stages = given.fitted(task).stages()
    objective = model.history_["objective"]
    ratios = convergence_ratio(objective, objective.min())
    convergence = [
        {
            "iteration": step,
            "objective": objective[step - 1],
            "ratio": ratios[step - 1],
            "weight_decay": 2 * model.learning_rate * model.regularization,
            "larger_class_share": larger_class_share(stage.predict(task.X_test), task.y_train),
        }
        for step, stage in zip(range(every, steps + 1, every), stages, strict=True)
    ]
    return {"adversarial": adversarial, "convergence": convergence}


def adversarial_risk(model: SMILE, X: np.ndarray, radii: list[float]) -> list[float]:
    """For each of the ascending radii, the share of rows whose prediction projected gradient steps can flip.

    The steps raise the strongest rival's log-score against the predicted class's. A lower estimate.
    """
    predicted, rows = model.predict(X), np.arange(len(X))
    own = np.searchsorted(model.classes_, predicted)
    flipped, shares = np.zeros(len(X), dtype=bool), []
    for radius in radii:
        shift = np.zeros_like(X)
        for _ in range(_ATTACK_STEPS):
            offsets = offsets_of(X + shift, model.components_, model.prototypes_)
            exponents = -(offsets**2).sum(axis=3)
            scores = logsumexp(exponents, axis=2)
            scores[rows, own] = -np.inf
            pulls = (softmax(exponents, axis=2)[..., None] * offsets).sum(axis=2)
            ascent = (pulls[rows, own] - pulls[rows, scores.argmax(axis=1)]) @ model.components_
            shift += 2.5 * radius / _ATTACK_STEPS * ascent / _lengths(ascent)
            shift *= np.minimum(1, radius / _lengths(shift))
            flipped |= model.predict(X + shift) != predicted
        shares.append(float(flipped.mean()))
    return shares


def _lengths(rows: np.ndarray) -> np.ndarray:
    return np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-150)


def convergence_ratio(objective: np.ndarray, optimum: float) -> np.ndarray:
    """(F_{t+1} - F*) / (F_t - F*); NaN where F_t is within rounding of F*."""
    excess = objective - optimum
    resolved = excess[:-1] > 1e-10 * max(abs(optimum), 1e-100)
    return np.divide(excess[1:], excess[:-1], out=np.full(len(resolved), np.nan), where=resolved)


def tables(raw: Frames) -> Frames:
    """adversarial.csv and convergence.csv."""
    return {"adversarial": over_splits(raw["adversarial"], "radius"), "convergence": raw["convergence"]}


def _plot_risk(canvas: Canvas, table: pd.DataFrame) -> None:
    axes = canvas.panels(2.6)
    axes.errorbar(table["radius"], 100 * table["risk"], 100 * table["risk_std"], marker="o", elinewidth=0.6)
    axes.set(xlabel="Radius ε", ylabel="Test predictions flipped (%)", xlim=(0, None), ylim=(0, 102))


def _plot_convergence(canvas: Canvas, table: pd.DataFrame) -> None:
    axes, share = canvas.panels(3.3, 2, sharex=True, height_ratios=[2.2, 1])
    axes.plot(table["iteration"], 1 - table["ratio"], label="Measured")
    axes.plot(table["iteration"], table["weight_decay"], "--", label="Weight decay alone, 2αλ")
    axes.set(ylabel="1 − ratio", ylim=(0, None))
    axes.legend()
    plot_share(share, table["iteration"], table, color=GREY)
    share.set_xlabel("Iteration")


FIGURES = {"adversarial": _plot_risk, "convergence": _plot_convergence}
