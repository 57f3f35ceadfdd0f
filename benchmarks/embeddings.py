"""Wide data, in processor time on one thread. Name any of PARTS, such as `compare`, to measure only those."""

import os
import subprocess
import sys
import tempfile
import time
import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import pandas as pd
from common import print_table
from sklearn.neighbors import NearestNeighbors, NeighborhoodComponentsAnalysis
from sklearn.preprocessing import normalize
from threadpoolctl import threadpool_limits

from smilebench.learners import KISSME, LDA, LinearAdapter
from smilebench.learners._nca import WideObjective
from smilebench.metrics import RETRIEVAL, Space, map_scores

Row = list[str]


def vectors(n_rows: int, width: int, n_classes: int) -> tuple[np.ndarray, np.ndarray]:
    random, y = np.random.RandomState(0), np.arange(n_rows) % n_classes
    noise = random.normal(size=(n_rows, width)) * random.uniform(2, 8, width)
    return normalize(random.normal(size=(n_classes, width))[y] + noise), y


def seconds(work: Callable[[], object], repeats: int = 3) -> float:
    times = []
    for _ in range(repeats):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def peak_bytes(work: Callable[[], object]) -> int:
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def against(work: str, ours: float, theirs: float) -> Row:
    return [work, f"{ours:.2f} s", f"{ours / theirs:.2f} times the {theirs:.2f} s of scikit-learn"]


def compare() -> Iterator[Row]:
    yield command("1,500 × 201 with 10 classes, at its defaults", vectors(1500, 201, 10))
    yield command("5,000 × 768 with 100 classes, one split", vectors(5000, 768, 100), "--splits", "1")


def command(data: str, arrays: tuple[np.ndarray, np.ndarray], *options: str) -> Row:
    """The whole of `smilebench compare`, with all the processes that it starts."""
    with tempfile.TemporaryDirectory() as folder:
        np.savez(f"{folder}/v.npz", X=arrays[0], y=arrays[1])
        program = [sys.executable, "-c", "import sys; from smilebench.cli import main; sys.exit(main())"]
        words = ["compare", "v.npz", "--label", "y", *options]
        process = subprocess.Popen([*program, *words], cwd=folder, stdout=subprocess.DEVNULL)
        usage = os.wait4(process.pid, 0)[2]
        scores = pd.read_csv(f"{folder}/results/compare/scores.csv")
    adapter = scores.loc[scores["method"] == "adapter", ["tune_seconds", "fit_seconds"]].to_numpy().sum()
    remarks = [
        f"{adapter:.0f} s of it for the adapter",
        f"{usage.ru_maxrss / 1024:.0f} MB in the largest process",
        f"{scores['accuracy'].isna().sum()} splits without a result",
    ]
    return [f"`compare` on {data}", f"{usage.ru_utime + usage.ru_stime:.0f} s", "; ".join(remarks)]


def lda() -> Iterator[Row]:
    X, y = vectors(5000, 4096, 1000)
    ours, kissme = (seconds(partial(learner.fit, X, y), repeats=1) for learner in (LDA(), KISSME()))
    yield ["LDA on 5,000 × 4,096 with 1,000 classes", f"{ours:.0f} s", f"{ours / kissme:.2f} times KISSME's time"]


def retrieval() -> Iterator[Row]:
    X, y = vectors(7500, 384, 75)
    search = NearestNeighbors(n_neighbors=100, algorithm="brute").fit(X)
    ours = seconds(lambda: map_scores(Space(X, y), RETRIEVAL))
    yield against("The retrieval metrics on 7,500 × 384", ours, seconds(partial(search.kneighbors, X)))


def nca() -> Iterator[Row]:
    (X, y), L = vectors(3750, 384, 75), np.eye(384).ravel()
    stock = NeighborhoodComponentsAnalysis()
    stock.n_iter_ = 1
    theirs = seconds(partial(stock._loss_grad_lbfgs, L, X, y[:, None] == y, -1.0))
    yield against("NCA's loss and gradient on 3,750 × 384", seconds(partial(WideObjective(X, y), L)), theirs)


def growth() -> Iterator[Row]:
    for learner in (KISSME(), LinearAdapter(random_state=0)):
        small, large = (partial(learner.fit, *vectors(n_rows, 384, 100)) for n_rows in (5000, 50_000))
        short, long = seconds(small, 2), seconds(large, 2)
        remark = f"{long / short:.1f} times the time and {peak_bytes(large) / peak_bytes(small):.1f} times the memory"
        yield [f"{type(learner).__name__} on 50,000 × 384", f"{long:.2f} s", f"{remark} of 5,000 rows"]


PARTS = (compare, lda, retrieval, nca, growth)

if __name__ == "__main__":
    parts = [part for part in PARTS if part.__name__ in sys.argv or len(sys.argv) == 1]
    with threadpool_limits(1):
        print_table(["Work", "Time", "Beside it"], (row for part in parts for row in part()))
