"""The measured gap, and three things that might predict it, against the number of prototypes and λ."""

from dataclasses import replace

import numpy as np

from smilebench.config.model import Protocol, Theory
from smilebench.datasets.dataset import Dataset
from smilebench.datasets.splits import Purpose, derive_seed
from smilebench.theory._curvature import extreme_eigenvalues
from smilebench.theory._draws import draw, gaps, rows_to_spare
from smilebench.theory._fits import Tables, smile
from smilebench.theory._problem import Problem, flatten

_DIVISORS = (1, 3, 10, 30, 100, 300)  # of the last step, at which the bound's constants are estimated


def run(dataset: Dataset, protocol: Protocol, theory: Theory) -> Tables:
    settings, rate, steps = theory.capacity, theory.overfitting.learning_rate, theory.capacity.max_iter
    iterations = sorted({0, *(steps // divisor for divisor in _DIVISORS)})
    n = min(settings.size, rows_to_spare(dataset, protocol, settings.repeats) - 1)  # one more replaces the first
    rows, constants = [], []
    for repeat in range(settings.repeats):
        signs = np.random.RandomState(derive_seed(protocol.seed, repeat, Purpose.EXPERIMENT, n)).randint(2, size=n)
        for prototypes in settings.prototypes:
            drawn = draw(dataset, protocol, repeat, smile(theory, n_prototypes=prototypes))
            for regularization in settings.grid:
                cell = {"n_prototypes": prototypes, "regularization": regularization}
                pool = replace(drawn.pool, regularization=regularization)
                train, neighbour = pool.on(slice(n)), pool.on(slice(1, n + 1))
                path = train.descend(drawn.start, rate, iterations).points
                w, other = path[-1], neighbour.descend(drawn.start, rate, [0, steps]).points[-1]
                predictors = {
                    "rademacher": sign_correlation(train, signs, drawn.start, rate, steps),
                    "stability": abs(drawn.test.error(w) - drawn.test.error(other)),
                    "loss_stability": np.abs(drawn.test.losses(w) - drawn.test.losses(other)).mean(),
                }
                rows.append({**cell, "repeat": repeat, **gaps(train, drawn.test, w), **predictors})
                if repeat == 0:
                    constants.append(
                        {**cell, "n": n, "iteration": steps, "learning_rate": rate} | _constants(train, path)
                    )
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
