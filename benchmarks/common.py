"""Data and output that the benchmarks share."""

import os
from collections.abc import Iterable, Sequence

import numpy as np

from smilebench._environment import hardware
from smilebench._files import read_yaml
from smilebench._paths import PROJECT, RAW_DATA
from smilebench.datasets._catalogue import built_in_datasets
from smilebench.datasets._download import fetch
from smilebench.datasets._published import read_published
from smilebench.datasets._splits import make_split


def training_rows(name: str) -> tuple[np.ndarray, np.ndarray]:
    """The first split of one of the paper's datasets, fetched as the workflow fetches it."""
    entry = built_in_datasets()[name]
    path = fetch(name, entry, RAW_DATA, os.environ.get("SMILEBENCH_MIRROR"))
    task, _ = make_split(read_published(path, entry["layout"], entry["expect"]), read_yaml(PROJECT / "config.yaml"), 0)
    return task.X_train, task.y_train


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """As Markdown, a row as soon as it is measured."""
    print(f"\n{', '.join(hardware().values())}\n\n| {' | '.join(header)} |\n{'|---' * len(header)}|")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)
