"""How a run on deduplication data grows with its rows, each size in a new process. Linux only.

The classes have two or three rows of 64 columns, and every tenth has one. A run is `evaluate` on one split of the
classes with the methods that `compare` takes on wide data, and then its tables and its page.
"""

import multiprocessing
import re
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from common import print_table

import smilebench

CLASSES, COLUMNS = (2_500, 5_000, 10_000, 20_000), 64
METHODS = ["adapter", "kissme", "lda", "gmml", "unlearned"]


def duplicates(n_classes: int) -> tuple[np.ndarray, np.ndarray]:
    """A class's rows differ much more in a quarter of the columns, which a metric can learn to ignore."""
    random = np.random.default_rng(0)
    y = np.repeat(np.arange(n_classes), random.choice([1, 2, 3], n_classes, p=[0.1, 0.45, 0.45]))
    spread = np.where(np.arange(COLUMNS) % 4, 0.7, 3)
    return random.normal(size=(n_classes, COLUMNS))[y] + spread * random.normal(size=(len(y), COLUMNS)), y


def run(n_classes: int) -> int:
    X, y = duplicates(n_classes)
    with TemporaryDirectory() as folder:
        smilebench.evaluate(METHODS, {"duplicates": (X, y)}, splitting="classes", n_splits=1).report(folder)
    return len(y)


def memory_bytes(field: str) -> int:
    return 1024 * int(re.findall(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[0])


def cost(n_classes: int) -> tuple[int, float, int]:
    """Rows, processor seconds, and the bytes by which the process grows at its peak."""
    run(50)  # imports are not the cost of a dataset
    before, started = memory_bytes("VmRSS"), time.process_time()
    return run(n_classes), time.process_time() - started, memory_bytes("VmHWM") - before


def rows() -> Iterator[list[str]]:
    first = None
    for n_classes in CLASSES:
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            n_rows, seconds, peak = costs = pool.submit(cost, n_classes).result()
        first = first or costs
        ratios = [f"{now / then:.1f}x" for now, then in zip(costs, first, strict=True)]
        yield [f"{n_classes:,}", f"{n_rows:,}", f"{seconds:.1f} s", f"{peak / 1e6:.0f} MB", *ratios]


if __name__ == "__main__":
    print_table(["Classes", "Rows", "Time", "Peak memory", "Rows, ratio", "Time, ratio", "Memory, ratio"], rows())
