"""SMILE against tidy NumPy, and the kernels against a large matrix product. Times are processor time on one core."""

import math
import time
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from common import print_table, training_rows
from smile_numpy import training_errors
from threadpoolctl import threadpool_limits

from smilebench.learners import SMILE
from smilebench.learners.kernels import dmpl as _dmpl
from smilebench.learners.kernels import neighbors as _neighbors
from smilebench.learners.kernels import rvml as _rvml
from smilebench.learners.kernels import snc as _snc
from smilebench.learners.kernels.compile import compile_imported

Row = list[str]
Work = Callable[[], Any]

SQUARE = np.random.default_rng(0).normal(size=(1200, 1200))


def best_times(*works: Work, rounds: int) -> list[float]:
    """They take turns, so that a busy spell of the machine hits all, and each one's best time counts."""
    seconds = [math.inf] * len(works)
    for _ in range(rounds):
        for index, work in enumerate(works):
            started = time.process_time()
            work()
            seconds[index] = min(seconds[index], time.process_time() - started)
    return seconds


def smile_against_numpy(dataset: str) -> Row:
    X, y = training_rows(dataset)
    start = SMILE(max_iter=1, random_state=0).fit(X, y).trajectory_["prototypes"][0]
    model, plain_errors = SMILE(prototypes_init=start), []
    ours, theirs = best_times(
        lambda: model.fit(X, y), lambda: plain_errors.append(training_errors(X, y, start)), rounds=3
    )
    equal = model.history_["train_error"] == plain_errors[0]
    return [
        f"SMILE, {X.shape[0]:,} x {X.shape[1]}",
        f"{ours:.3g} s",
        f"{theirs:.3g} s",
        f"{theirs / ours:.1f}x",
        f"{equal.sum():,} of {len(equal):,} errors equal",
    ]


def rate(name: str, work: Work, multiply_adds: float) -> Row:
    seconds, product_seconds = best_times(work, lambda: SQUARE @ SQUARE, rounds=7)
    ours, limit = 2e-9 * multiply_adds / seconds, 2e-9 * len(SQUARE) ** 3 / product_seconds
    return [name, f"{ours:.1f}", f"{limit:.1f}", f"{ours / limit:.0%}"]


def kernel_rates() -> Iterator[Row]:
    """Only the multiply-adds of the products count. The matrix product is in float64, and SMILE and SNC in float32."""
    X, y = training_rows("twonorm")
    n, d = X.shape
    by_class = np.argsort(y, kind="stable")

    start = SMILE(max_iter=1, random_state=0).fit(X, y).trajectory_["prototypes"][0]
    smile, m = SMILE(prototypes_init=start, max_iter=500), start[..., 0].size
    yield rate("SMILE, 500 steps", lambda: smile.fit(X, y), 500 * n * (d * (d + 1) + 4 * m * d))

    K, weights = _rvml.KernelMatrix(X, 0.25), X[:, :16]
    yield rate("RVML, the stored kernel matrix times 16 columns", lambda: K @ weights, n * n * 16)
    yield rate("RVML, embedding new rows", lambda: _rvml.kernel_product(X, X, X, 0.25), n * n * (2 * d + 2))

    sample = by_class[::6]
    snc = _snc.Objective(X, y, y[sample])
    yield rate(
        f"SNC, loss and gradient, {len(sample)} prototypes", lambda: snc(X[sample], 8.0), 2 * n * len(sample) * (d + 1)
    )

    def dmpl() -> np.ndarray:
        return _dmpl.descend(X, y, start.reshape(m, d), np.repeat([0, 1], m // 2), 0.5, 200)[2]

    evaluations = 2 * len(dmpl()) - 1
    yield rate("DMPL, a whole descent", dmpl, evaluations * 2 * n * m * (d + 1))

    # Each multiply-add needs a subtraction, which takes the same unit, so half the limit is the most there is.
    yield rate("5 nearest neighbours", lambda: _neighbors.search(X, X, 5), n * n * d)


if __name__ == "__main__":
    compile_imported()
    with threadpool_limits(1):
        races = map(smile_against_numpy, ("australian", "twonorm"))
        print_table(["Work", "Ours", "NumPy", "Ratio", "Agreement"], races)
        print_table(["Kernel, on Twonorm", "GFLOP/s", "Matrix product", "Share"], kernel_rates())
