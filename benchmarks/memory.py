"""Peak memory of one fit, each in a new process, at 4,440 rows and at ten times as many. Linux only."""

import multiprocessing
import re
import time
import tracemalloc
import warnings
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
from common import print_table, training_rows
from threadpoolctl import threadpool_limits

from smilebench.config.methods import resolve_method
from smilebench.config.model import make_config
from smilebench.evaluation.estimators import build
from smilebench.learners.kernels.compile import compile_imported

CONFIG = make_config([])
DEAREST = {"snc": {"ratio": 0.16}, "rvml": {"regularization": 1e-5}}  # of their grids


def fit(method: str, copies: int, params: dict[str, Any]) -> tuple[float, float, float]:
    """Seconds, MB that the fit allocates, and the peak MB of the whole process."""
    X, y = training_rows("twonorm")
    X, y = np.tile(X, (copies, 1)), np.tile(y, copies)
    X += np.random.default_rng(0).normal(scale=0.01, size=X.shape)
    estimator = build(resolve_method(method, CONFIG).settings, 0).set_params(**params)
    compile_imported()
    warnings.simplefilter("ignore")
    with threadpool_limits(1):
        tracemalloc.start()
        started = time.process_time()
        estimator.fit(X, y)
        seconds = time.process_time() - started
    peak_kib = int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0])
    return seconds, tracemalloc.get_traced_memory()[1] / 1e6, peak_kib * 1024 / 1e6


def measured(method: str, copies: int = 1, **params: Any) -> tuple[float, float, float]:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(fit, method, copies, params).result()


def rows() -> Iterator[list[str]]:
    small = {}
    for method in CONFIG.methods:
        _, allocated, peak = small[method] = measured(method, **DEAREST.get(method, {}))
        yield [method, "4,440", f"{allocated:.1f} MB", f"{peak:.0f} MB", ""]
    large = measured("smile", 10)
    growth = "time {:.1f}x, allocation {:.1f}x".format(*np.divide(large, small["smile"]))
    yield ["smile", "44,400", f"{large[1]:.1f} MB", f"{large[2]:.0f} MB", growth]
    for method in ("lmnn", "nca"):  # later iterations allocate what the first does
        _, allocated, peak = measured(method, 10, max_iter=1)
        yield [f"{method}, one iteration", "44,400", f"{allocated:.1f} MB", f"{peak:.0f} MB", ""]


if __name__ == "__main__":
    print_table(["Method", "Rows", "Allocated by the fit", "Peak of the process", "Growth"], rows())
