"""RFM's fit against its kernels and Cholesky solves alone, on one thread: python benchmarks/rfm.py"""

import time
import timeit
from collections.abc import Callable

import numpy as np
from common import print_table
from scipy.linalg import cho_factor, cho_solve
from sklearn.datasets import make_classification
from sklearn.metrics import euclidean_distances
from sklearn.preprocessing import scale
from threadpoolctl import threadpool_limits

from smilebench.learners import RFM

ROWS, FEATURES, CLASSES, UPDATES = 2000, 50, 10, 4


def kernels_and_solves(X: np.ndarray, Y: np.ndarray, model: RFM) -> None:
    """What any fit must do, with no array copied."""
    for _ in range(UPDATES + 1):
        K = euclidean_distances(X)
        K /= -model.bandwidth
        np.exp(K, out=K)
        np.fill_diagonal(K, 1 + model.regularization)
        cho_solve(cho_factor(K.T, lower=True, overwrite_a=True, check_finite=False), Y, check_finite=False)


def seconds(work: Callable[[], object]) -> float:
    return min(timeit.repeat(work, timer=time.process_time, number=1, repeat=3))


def measurement() -> list[str]:
    X, y = make_classification(ROWS, FEATURES, n_informative=15, n_classes=CLASSES, random_state=0)
    X, model = scale(X) / np.sqrt(FEATURES), RFM(UPDATES)
    grid = [{"n_updates": updates} for updates in range(UPDATES + 1)]
    alone = seconds(lambda: kernels_and_solves(X, np.eye(CLASSES)[y], model))
    fit, shared = seconds(lambda: model.fit(X, y)), seconds(lambda: list(model.fit_grid(X, y, grid)))
    return [f"{fit:.2f} s", f"{alone:.2f} s", f"{fit / alone:.2f}", f"{shared / fit:.2f}"]


if __name__ == "__main__":
    with threadpool_limits(1):
        header = ["Fit with 4 updates", "5 kernels and solves", "Ratio", "Grid of 0 to 4 updates, in fits"]
        print_table(header, [measurement()])
