"""Nine optimisers on Eq. 10, from the start of Figure 2."""

import numpy as np

from smilebench._errors import SetupError
from smilebench.config.model import Protocol, Theory
from smilebench.datasets.dataset import Dataset
from smilebench.datasets.splits import Purpose, derive_seed
from smilebench.theory._curvature import extreme_eigenvalues
from smilebench.theory._fits import Tables, larger_class_share, problem_and_start
from smilebench.theory._optimizers import OPTIMIZERS, Meter, Setup


def run(dataset: Dataset, protocol: Protocol, theory: Theory) -> Tables:
    settings, seed = theory.optimizers, derive_seed(protocol.seed, 0, Purpose.EXPERIMENT)
    if settings.learning_rate * settings.regularization >= 2:  # the loss's gradient is bounded, so only this diverges
        raise SetupError("the steps would diverge: learning_rate times regularization must be below 2.")
    whole, start = problem_and_start(dataset, protocol, theory, regularization=settings.regularization)
    problem = whole.on(np.random.RandomState(seed).permutation(len(whole))[: settings.size])
    # F is at least λ |w|² / 2, so this ball holds every point that is no worse than the start.
    radius = np.sqrt(2 * problem.value(start) / settings.regularization)
    setup = Setup(settings.learning_rate, radius, settings.batch_size, seed + 1)
    rows = []
    for name, optimizer in OPTIMIZERS.items():
        meter = Meter(problem, settings.passes)
        optimizer(meter, start, setup)
        for passes, w in meter.path.items():
            rows.append(
                {
                    "optimizer": name,
                    "n": len(problem),
                    "passes": passes,
                    "objective": problem.value(w),
                    "squared_gradient": np.sum(problem.gradient(w) ** 2),
                    "larger_class_share": larger_class_share(problem.predict(w), problem.codes),
                }
            )
        rows[-1]["smallest_eigenvalue"] = extreme_eigenvalues(problem.hessian(w), len(w))[0]
    return {"optimizers": rows}
