"""ITML and LMNN against their fastest peers, LMNN's growth, and the kernels against a large matrix product.

Every figure is processor time on one core. The comparison with mlpack needs `pip install mlpack`.
"""

import argparse
import importlib.util
import math
import time
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from common import print_table, training_rows
from sklearn.datasets import make_classification
from sklearn.exceptions import ConvergenceWarning
from sklearn.preprocessing import normalize, scale
from threadpoolctl import threadpool_limits

from smilebench.learners import ITML, LMNN, NCA, _lmnn, _nca
from smilebench.learners._metric_learn import StockITML
from smilebench.learners._shared.neighbors import nearest_others, vote
from smilebench.learners.kernels.compile import compile_imported
from smilebench.learners.kernels.itml import Constraints, project
from smilebench.learners.kernels.lmnn import NearPairs

Row = list[str]
Work = Callable[[], Any]

PENDIGITS_ROWS = 7494
ITERATIONS = 30
GAMMAS = (0.25, 0.5, 1, 2, 4)


def best_times(*works: Work, rounds: int) -> tuple[list[float], list[Any]]:
    """Each work's best time, and its result. They take turns, so that a busy spell of the machine hits all."""
    seconds, results = [math.inf] * len(works), [None] * len(works)
    for _ in range(rounds):
        for index, work in enumerate(works):
            started = time.process_time()
            results[index] = work()
            seconds[index] = min(seconds[index], time.process_time() - started)
    return seconds, results


def race(name: str, ours: Work, theirs: Work, compare: Callable[..., str], rounds: int) -> Row:
    (our_time, their_time), results = best_times(ours, theirs, rounds=rounds)
    ratio = their_time / our_time
    return [name, f"{our_time:.3g} s", f"{their_time:.3g} s", f"{ratio:.1f}x", compare(*results)]


def generated_digits(rows: int) -> tuple[np.ndarray, np.ndarray]:
    """Pendigits' shape: 16 features, and ten well separated classes of two clusters each."""
    X, y = make_classification(
        rows, 16, n_informative=10, n_redundant=0, n_classes=10, flip_y=0, class_sep=3, random_state=0
    )
    return normalize(scale(X)), y


def pendigits(path: Path) -> tuple[np.ndarray, np.ndarray]:
    table = np.loadtxt(path, delimiter=",")
    return normalize(scale(table[:, :-1])), table[:, -1].astype(np.int64)


def metrics_differ(ours: list[Any], theirs: list[Any]) -> str:
    our_metrics, their_metrics = (
        np.array([model.components_.T @ model.components_ for model in models]) for models in (ours, theirs)
    )
    return f"metrics differ by {np.abs(our_metrics - their_metrics).max() / np.abs(their_metrics).max():.0e}"


def itml(name: str, X: np.ndarray, y: np.ndarray, gammas: tuple[float, ...], rounds: int) -> Row:
    return race(
        f"ITML, {name}, against metric-learn",
        lambda: list(ITML(random_state=0).fit_grid(X, y, [{"gamma": gamma} for gamma in gammas])),
        lambda: [StockITML(gamma=gamma, random_state=0).fit(X, y) for gamma in gammas],
        metrics_differ,
        rounds,
    )


def lmnn(name: str, X: np.ndarray, y: np.ndarray) -> Row:
    title = f"LMNN, {ITERATIONS} iterations on {name}, against mlpack"
    if importlib.util.find_spec("mlpack") is None:
        return [title, "", "", "", "not measured: mlpack is not installed"]
    import mlpack

    def theirs() -> np.ndarray:
        settings = {"k": 3, "optimizer": "lbfgs", "max_iterations": ITERATIONS}
        return mlpack.lmnn(input_=X.copy(), labels=y.copy(), **settings)["output"]

    def accuracies(*maps: np.ndarray) -> str:
        shares = (np.mean(vote(y[nearest_others(X @ L.T, 3)]) == y) for L in maps)
        return "leave-one-out 3-NN {:.2%} against {:.2%}".format(*shares)

    with threadpool_limits(1):  # again, for the libraries that mlpack brings
        return race(title, lambda: LMNN(max_iter=ITERATIONS).fit(X, y).components_, theirs, accuracies, rounds=2)


def races(name: str, X: np.ndarray, y: np.ndarray) -> Iterator[Row]:
    australian = training_rows("australian")
    yield itml("one fit on Australian", *australian, (1,), rounds=10)
    yield itml("five gammas on Australian", *australian, GAMMAS, rounds=3)
    yield lmnn(name, X, y)


def growth(name: str, X: np.ndarray, y: np.ndarray) -> Row:
    """All the rows against every tenth."""
    seconds, models = best_times(
        lambda: LMNN(max_iter=ITERATIONS, tol=0).fit(X[::10], y[::10]),
        lambda: LMNN(max_iter=ITERATIONS, tol=0).fit(X, y),
        rounds=2,
    )
    ratio = seconds[1] / seconds[0]
    return [
        f"{name}, {len(X[::10]):,} and {len(X):,} rows",
        "{:.3g} s and {:.3g} s".format(*seconds),
        " and ".join(str(model.n_iter_) for model in models),
        f"{ratio:.0f}x",
        f"{math.log10(ratio):.2f}",
    ]


def growths(name: str, X: np.ndarray, y: np.ndarray) -> Iterator[Row]:
    yield growth(name, X, y)
    yield growth("generated data", *generated_digits(30_000))


def against_product(name: str, operations: float, work: Work) -> Row:
    matrix = np.ones((1000, 1000))
    (seconds, product_seconds), _ = best_times(work, lambda: matrix @ matrix, rounds=8)
    rate, limit = operations / seconds / 1e9, 2 * len(matrix) ** 3 / product_seconds / 1e9
    return [name, f"{rate:.1f}", f"{limit:.1f}", f"{rate / limit:.0%}"]


def kernel_rates() -> Iterator[Row]:
    """Only the multiply-adds of the products count, as two operations each; padding, exp and comparisons do not."""
    X, y = training_rows("twonorm")
    X, y = X[np.argsort(y)], np.sort(y)
    (n, d), sizes = X.shape, np.bincount(y)

    Z = LMNN().fit(X, y).transform(X)
    radii = 1 + np.sum((Z[:, None] - Z[_lmnn.choose_targets(X, y, 3)]) ** 2, axis=2).max(axis=1)
    pairs = NearPairs(X, np.cumsum(sizes))
    yield against_product("LMNN, a full pass", 2 * d * sizes.prod(), lambda: list(pairs.full_pass(Z, d, radii)))

    objective, start, end = _nca.Objective(X, y), np.eye(d).ravel(), NCA().fit(X, y).components_.ravel()
    yield against_product("NCA, at the start", 2 * (2 * d + 1) * n**2, lambda: objective(start))
    yield against_product("NCA, at the end, where few pairs matter", 2 * (d + 1) * n**2, lambda: objective(end))

    # No metric can keep all these bounds, so hardly a projection is skipped.
    differences, signs, sweeps = X[:200] - X[-200:], np.tile([1.0, -1.0], 100), 200
    bounds = np.where(signs > 0, 0.01, 100)
    yield against_product(
        "ITML, projections",
        4 * d**2 * len(signs) * sweeps,
        lambda: project(
            Constraints(differences, signs, bounds, np.eye(d), np.arange(len(signs))[None]), 1.0, sweeps, 0.0
        ),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pendigits", nargs="?", type=Path, help="UCI's pendigits.tra; without it, data of its shape")
    path = parser.parse_args().pendigits
    name, (X, y) = ("Pendigits", pendigits(path)) if path else ("generated data", generated_digits(PENDIGITS_ROWS))
    warnings.simplefilter("ignore", ConvergenceWarning)
    compile_imported()
    with threadpool_limits(1):
        print_table(["Work", "Ours", "Peer", "Ratio", "Agreement"], races(name, X, y))
        print_table(["LMNN at ten times the rows", "Times", "Iterations", "Growth", "Exponent"], growths(name, X, y))
        print_table(["Kernel, on Twonorm", "GFLOP/s", "Matrix product", "Share"], kernel_rates())


if __name__ == "__main__":
    main()
