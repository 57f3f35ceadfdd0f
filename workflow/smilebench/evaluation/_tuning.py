"""Choose a method's parameters and its k by cross-validation on the training rows.

An estimator may opt into two hooks:
  fit_grid(X, y, candidates)  yields a fitted copy per candidate, sharing work between them
  grid_constants(X, y)        returns parameters that all folds take from the whole training set
"""

import itertools
from collections.abc import Iterator
from typing import Any

import numpy as np

from smilebench.datasets._splits import Purpose, Task
from smilebench.evaluation._estimators import build
from smilebench.evaluation._model import Model


def tune(settings: dict[str, Any], task: Task) -> tuple[dict[str, Any], int | None]:
    """The candidate and k with the most held-out rows right. Ties go to the first candidate, then the first k."""
    grid, ks = settings["grid"], settings["neighbors"]
    candidates = [dict(zip(grid, values, strict=True)) for values in itertools.product(*grid.values())]
    right = np.zeros((len(candidates), max(len(ks), 1)), dtype=int)
    if right.size > 1:
        constants = _grid_constants(settings, task, candidates)
        complete = [constant | candidate for constant, candidate in zip(constants, candidates, strict=True)]
        for fold in np.unique(task.folds).tolist():
            held = task.folds == fold
            X, y = task.X_train[~held], task.y_train[~held]
            try:
                fitted = _fit_each(settings, task.seed_for(Purpose.FOLD_FIT, fold), X, y, complete)
                for counts, estimator in zip(right, fitted, strict=True):
                    predictions = Model(estimator, X, y, bool(ks)).predict(task.X_train[held], ks)
                    counts += (np.array(predictions) == task.y_train[held]).sum(axis=1)
            except Exception as error:
                error.add_note(f"(In cross-validation, on {len(y)} rows.)")
                raise
    best, best_k = np.unravel_index(right.argmax(), right.shape)
    return candidates[best], ks[best_k] if ks else None


def _grid_constants(settings: dict[str, Any], task: Task, candidates: list[dict]) -> list[dict[str, Any]]:
    estimators = (build(settings, 0).set_params(**candidate) for candidate in candidates)
    return [
        estimator.grid_constants(task.X_train.copy(), task.y_train.copy())
        if hasattr(estimator, "grid_constants")
        else {}
        for estimator in estimators
    ]


def _fit_each(
    settings: dict[str, Any], seed: int, X: np.ndarray, y: np.ndarray, candidates: list[dict]
) -> Iterator[Any]:
    template = build(settings, seed)
    if hasattr(template, "fit_grid"):
        return iter(template.fit_grid(X.copy(), y.copy(), candidates))
    return (fit_one(settings, seed, X, y, candidate) for candidate in candidates)


def fit_one(settings: dict[str, Any], seed: int, X: np.ndarray, y: np.ndarray, candidate: dict[str, Any]) -> Any:
    estimator = build(settings, seed).set_params(**candidate)
    estimator.fit(X.copy(), y.copy())  # copies, because some estimators work in place
    return estimator
