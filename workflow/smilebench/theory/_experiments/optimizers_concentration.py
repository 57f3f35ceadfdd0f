"""Figure 2 for stochastic descent, beside gradient descent with the same subsets, start, step size and steps."""

from collections.abc import Sequence

import numpy as np

from smilebench.config.model import Optimizers, Protocol, Theory
from smilebench.datasets.dataset import Dataset
from smilebench.datasets.splits import Purpose, derive_seed
from smilebench.theory._fits import Tables, larger_class_share, problem_and_start, spaced_iterations
from smilebench.theory._problem import Problem

_RECORDS = 11


def run(dataset: Dataset, protocol: Protocol, theory: Theory) -> Tables:
    settings = theory.optimizers
    whole, start = problem_and_start(dataset, protocol, theory, regularization=settings.regularization)
    iterations = spaced_iterations(settings.steps, _RECORDS)
    full = whole.descend(start, settings.learning_rate, iterations).points
    rows = []
    for n in theory.concentration.sizes:
        for repeat in range(settings.repeats):
            random = np.random.RandomState(derive_seed(protocol.seed, repeat, Purpose.EXPERIMENT, n))
            subset = whole.on(random.permutation(len(whole))[:n])
            paths = {
                "gradient_descent": subset.descend(start, settings.learning_rate, iterations).points,
                "sgd": stochastic_path(subset, start, settings, iterations, random),
            }
            rows += [
                {
                    "optimizer": name,
                    "n": n,
                    "iteration": iteration,
                    "repeat": repeat,
                    "distance": np.linalg.norm(w - reference),
                    "larger_class_share": larger_class_share(subset.predict(w), subset.codes),
                }
                for name, path in paths.items()
                for iteration, w, reference in zip(iterations, path, full, strict=True)
            ]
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
