"""Time and peak memory of reading an embedding of 20,000 rows by 768 columns, each in a new process. Linux only."""

import importlib
import multiprocessing
import re
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd
from common import print_table

from smilebench.datasets.readers.read import read_user_file

ROWS, COLUMNS = 20_000, 768
ARRAY_BYTES = ROWS * COLUMNS * 8  # as float64, which is how a dataset holds it


def write_files(folder: Path) -> None:
    random = np.random.default_rng(0)
    X, y = random.normal(size=(ROWS, COLUMNS)).astype(np.float32), random.integers(10, size=ROWS)
    np.savez(folder / "embedding.npz", X=X, y=y)
    frame = pd.concat([pd.DataFrame(X).add_prefix("x"), pd.Series(y, name="y")], axis=1)
    frame.to_parquet(folder / "embedding.parquet")
    np.savetxt(folder / "embedding.csv", frame, fmt="%.8g", delimiter=",", header=",".join(frame), comments="")


def memory_bytes(field: str) -> int:
    return 1024 * int(re.findall(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[0])


def cost(read: Callable[..., Any], *arguments: Any) -> tuple[float, int]:
    """Processor seconds, and the bytes by which the process grows at its peak."""
    for library in ("chardet", "pyarrow.parquet"):  # imports are not the cost of a file
        importlib.import_module(library)
    before, started = memory_bytes("VmRSS"), time.process_time()
    read(*arguments)
    return time.process_time() - started, memory_bytes("VmHWM") - before


def measured(read: Callable[..., Any], *arguments: Any) -> tuple[float, int]:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(cost, read, *arguments).result()


def rows(folder: Path) -> Iterator[list[str]]:
    costs = {"`pandas.read_csv`": measured(pd.read_csv, folder / "embedding.csv")}
    for suffix in (".csv", ".npz", ".parquet"):
        costs[f"smilebench, `{suffix}`"] = measured(read_user_file, folder / f"embedding{suffix}", "y")
    baseline, _ = costs["`pandas.read_csv`"]
    for name, (seconds, peak) in costs.items():
        yield [
            name,
            f"{seconds:.1f} s",
            f"{seconds / baseline:.1f}x",
            f"{peak / 1e6:.0f} MB",
            f"{peak / ARRAY_BYTES:.1f}x",
        ]


if __name__ == "__main__":
    with TemporaryDirectory() as temporary:
        write_files(Path(temporary))
        print_table(["Reader", "Time", "Against pandas", "Peak memory", "Against the array"], rows(Path(temporary)))
