"""Our engines against their baselines, on one core, as ratios of processor time."""

import time
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from common import print_table, training_rows
from metric_learn.lmnn import _sum_outer_products
from sklearn.neighbors import NeighborhoodComponentsAnalysis
from smile_numpy import training_errors
from threadpoolctl import threadpool_limits

from smilebench.learners import LMNN, NCA, SMILE, _lmnn
from smilebench.learners._metric_learn import StockLMNN
from smilebench.learners.kernels._compile import compile_imported

Row = list[str]


def race(name: str, mark: int, ours: Callable, theirs: Callable, compare: Callable[..., str], rounds: int) -> Row:
    """The two take turns, so that a busy spell of the machine hits both, and each side's best time counts."""
    seconds: dict[Callable, list[float]] = {ours: [], theirs: []}
    results: dict[Callable, Any] = {}
    for function in [ours, theirs, ours] * rounds:
        started = time.process_time()
        results[function] = function()
        seconds[function].append(time.process_time() - started)
    our_time, their_time = min(seconds[ours]), min(seconds[theirs])
    ratio = f"{their_time / our_time:.1f}x" + ("" if their_time >= mark * our_time else " (missed)")
    return [
        name,
        f"{our_time:.3g} s",
        f"{their_time:.3g} s",
        ratio,
        f"{mark}x",
        compare(results[ours], results[theirs]),
    ]


def smile(dataset: str, mark: int) -> Row:
    X, y = training_rows(dataset)
    start = SMILE(max_iter=1, random_state=0).fit(X, y).trajectory_["prototypes"][0]
    return race(
        f"SMILE, {X.shape[0]:,} x {X.shape[1]}, against NumPy",
        mark,
        lambda: SMILE(prototypes_init=start).fit(X, y).history_["train_error"],
        lambda: training_errors(X, y, start),
        lambda ours, theirs: f"{(ours == theirs).sum():,} of {len(ours):,} errors equal",
        rounds=3,
    )


def lmnn_fit() -> Row:
    X, y = training_rows("australian")
    objective = _lmnn.Objective(X, y, 3)
    return race(
        "LMNN, Australian, against metric-learn",
        200,
        lambda: LMNN().fit(X, y).components_,
        lambda: StockLMNN().fit(X, y).components_,
        lambda *maps: "objective {:.2f} against {:.2f}".format(*(objective(L.ravel(), 0.5)[0] for L in maps)),
        rounds=2,
    )


def lmnn_loss() -> Row:
    X, y = training_rows("ringnorm")
    L, objective, stock = np.eye(X.shape[1]), _lmnn.Objective(X, y, 3), StockLMNN()
    stock.labels_ = np.unique(y)
    targets = stock._select_targets(X, y)
    pull = _sum_outer_products(X, targets.ravel(), np.repeat(np.arange(len(X)), 3))
    return race(
        "LMNN, Ringnorm, one loss and gradient, against metric-learn",
        150,
        lambda: objective(L.ravel(), 0.5)[0],
        lambda: stock._loss_grad(X, L, pull, 3, 0.5, targets, y)[1],
        lambda ours, theirs: f"losses differ by {abs(ours / theirs - 1):.0e}",
        rounds=2,
    )


def nca() -> Row:
    X, y = training_rows("twonorm")
    settings = {"max_iter": 20, "tol": 1e-12}  # so that neither stops early
    return race(
        f"NCA, Twonorm, {settings['max_iter']} iterations, against scikit-learn",
        4,
        lambda: NCA(**settings).fit(X, y).components_,
        lambda: NeighborhoodComponentsAnalysis(**settings).fit(X, y).components_,
        lambda ours, theirs: f"maps differ by {np.linalg.norm(ours - theirs) / np.linalg.norm(theirs):.0e}",
        rounds=1,
    )


def rows() -> Iterator[Row]:
    yield smile("australian", 5)
    yield smile("twonorm", 3)
    yield lmnn_fit()
    yield lmnn_loss()
    yield nca()


if __name__ == "__main__":
    compile_imported()
    with threadpool_limits(1):
        print_table(["Work", "Ours", "Baseline", "Ratio", "Mark", "Agreement"], rows())
