"""Data and output that the benchmarks share."""

import os
import platform
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import normalize

# Tables of numbers with the class in the last column.
FILES = {
    "australian": "australian.dat",
    "german": "german.data-numeric",
    "heart": "heart.dat",
    "ringnorm": "Dataset.data.gz",
    "twonorm": "Dataset.data.gz",
}


def training_rows(name: str) -> tuple[np.ndarray, np.ndarray]:
    """The training rows of the table's first split, from data/raw or from a folder named by SMILEBENCH_MIRROR."""
    paths = [Path(folder, name, FILES[name]) for folder in ("data/raw", os.environ.get("SMILEBENCH_MIRROR")) if folder]
    found = [path for path in paths if path.is_file()]
    if not found:
        raise SystemExit(f"{paths[0]} is missing. Run the workflow on {name} once, which fetches it.")
    table = np.loadtxt(found[0])
    seed = int(np.random.SeedSequence(0, spawn_key=(0, 0)).generate_state(1)[0] >> 1)
    rows, _ = train_test_split(table, train_size=round(0.6 * len(table)), random_state=seed)
    X, labels = rows[:, :-1], rows[:, -1]
    return normalize((X - X.mean(axis=0)) / X.std(axis=0, ddof=1)), np.unique(labels, return_inverse=True)[1]


def processor() -> str:
    details = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", details.read_text()) if details.exists() else None
    return model[1] if model else platform.processor() or "An unknown processor"


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """As Markdown, a row as soon as it is measured."""
    print(f"\n{processor()}, {os.cpu_count()} cores, {platform.system()} {platform.machine()}\n")
    print(f"| {' | '.join(header)} |\n{'|---' * len(header)}|")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)
