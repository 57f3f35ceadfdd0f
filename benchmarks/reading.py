"""Time and peak memory of reading an embedding of 768 columns, each in a new process. Linux only.

The argument is the number of rows: 20,000 by default, and 325,000 for the limit on arrays.
"""

import importlib
import multiprocessing
import re
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd
from common import print_table
from scipy import io

from smilebench.datasets.readers.read import read_arrays, read_user_file
from smilebench.datasets.readers.reading import LIMITS

ROWS, COLUMNS = int(sys.argv[1]) if sys.argv[1:] else 20_000, 768
ARRAY_BYTES = ROWS * COLUMNS * 8  # as float64, which is how a dataset holds it


def embedding() -> tuple[np.ndarray, np.ndarray]:
    random = np.random.default_rng(0)
    return random.standard_normal((ROWS, COLUMNS), dtype=np.float32), random.integers(10, size=ROWS)


def write_files(folder: Path) -> None:
    X, y = embedding()
    np.savez(folder / "float32.npz", X=X, y=y)
    np.savez(folder / "float64.npz", X=X.astype(float), y=y)
    io.savemat(folder / "columns.mat", {"X": X.T, "y": y})
    pd.DataFrame({"x": list(X), "y": y}).to_parquet(folder / "lists.parquet")
    frame = pd.concat([pd.DataFrame(X).add_prefix("x"), pd.Series(y, name="y")], axis=1)
    frame.to_parquet(folder / "columns.parquet")
    if frame.size <= LIMITS["values"]:
        np.savetxt(folder / "text.csv", frame, fmt="%.8g", delimiter=",", header=",".join(frame), comments="")


def read_array() -> None:
    """The array is made here, so the peak includes it."""
    read_arrays(*embedding())


def read_frame_of_lists() -> None:
    X, y = embedding()
    read_arrays(pd.DataFrame({"x": list(X)}), y)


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
    costs = {f"`{path.name}`": measured(read_user_file, path, "y") for path in sorted(folder.iterdir())}
    costs |= {"An array": measured(read_array), "A frame of lists": measured(read_frame_of_lists)}
    if (folder / "text.csv").exists():
        costs["`text.csv`, by `pandas.read_csv` alone"] = measured(pd.read_csv, folder / "text.csv")
    for name, (seconds, peak) in costs.items():
        yield [name, f"{seconds:.1f} s", f"{peak / 1e6:.0f} MB", f"{peak / ARRAY_BYTES:.1f}x"]


if __name__ == "__main__":
    with TemporaryDirectory() as temporary:
        write_files(Path(temporary))
        print_table(["Input", "Time", "Peak memory", "Against the array"], rows(Path(temporary)))
