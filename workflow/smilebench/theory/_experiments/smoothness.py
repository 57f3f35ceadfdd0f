"""The Hessian's extreme eigenvalues along the full fit of Figure 2, and along one from its start that may overfit."""

from dataclasses import replace

from smilebench.config.model import Protocol, Theory
from smilebench.datasets.dataset import Dataset
from smilebench.theory._curvature import extreme_eigenvalues
from smilebench.theory._fits import Tables, larger_class_share, problem_and_start, smile, spaced_iterations


def run(dataset: Dataset, protocol: Protocol, theory: Theory) -> Tables:
    whole, start = problem_and_start(dataset, protocol, theory)
    model, other = smile(theory), theory.overfitting
    paths = {
        "concentration": (model.regularization, model.learning_rate, model.max_iter),
        "overfitting": (other.regularization, other.learning_rate, other.max_iter or model.max_iter),
    }
    rows = []
    for name, (regularization, rate, steps) in paths.items():
        problem = replace(whole, regularization=regularization)
        iterations = spaced_iterations(steps, theory.smoothness.points)
        for iteration, w in zip(iterations, problem.descend(start, rate, iterations).points, strict=True):
            smallest, largest = extreme_eigenvalues(problem.hessian(w), len(w))
            rows.append(
                {
                    "path": name,
                    "regularization": regularization,
                    "learning_rate": rate,
                    "iteration": iteration,
                    "smallest_eigenvalue": smallest,
                    "largest_eigenvalue": largest,
                    "larger_class_share": larger_class_share(problem.predict(w), problem.codes),
                }
            )
    return {"smoothness": rows}
