"""Deal the due splits to jobs. Starting one takes seconds, so built-in methods share them."""

import itertools
import math
from dataclasses import dataclass
from pathlib import Path

from smilebench._files import slug
from smilebench.config.methods import Method
from smilebench.config.sources import Source
from smilebench.pipeline.cells import Cell

_FEWEST_SPLITS = 3  # that are worth a shared job
_BYTES_PER_ROW = 100


@dataclass(frozen=True)
class Batch:
    """One job's work, on one dataset."""

    name: str
    dataset: str
    splits: dict[str, list[int]]  # by method
    diagnostics: bool = False  # the theory's, in place of splits


def deal(
    cells: list[Cell], sources: dict[str, Source], methods: dict[str, Method], cores: int, prefix: str = ""
) -> list[Batch]:
    due = [cell for cell in cells if cell.due]
    sizes = {cell.dataset: rough_rows(sources[cell.dataset]) for cell in due}
    work: list[tuple[str, str, dict[str, list[int]]]] = []
    for dataset, size in sizes.items():
        shared = []
        for cell in (cell for cell in due if cell.dataset == dataset):
            method, splits = methods[cell.method], list(cell.due)
            if method.splits_per_job or method.settings.is_users:
                step = method.splits_per_job or len(splits)
                parts = (splits[first : first + step] for first in range(0, len(splits), step))
                work += [(dataset, slug(cell.method), {cell.method: part}) for part in parts]
            else:
                shared += [(cell.method, split) for split in splits]
        n_jobs = math.ceil(min(cores * size / sum(sizes.values()), len(shared) / _FEWEST_SPLITS))
        # Dealt in turn, each job has a like share of every method, so that no cost need be guessed.
        work += [(dataset, "shared", _by_method(shared[job::n_jobs], backwards=job % 2 == 1)) for job in range(n_jobs)]
    return [
        Batch(f"{prefix}{slug(name)}-{label}-{number}", name, splits)
        for number, (name, label, splits) in enumerate(work)
    ]


def rough_rows(source: Source) -> int:
    """Without reading the data."""
    if source.kind == "file":
        return 1 + Path(source.options["path"]).expanduser().stat().st_size // _BYTES_PER_ROW
    return source.summary.rows if source.summary else source.built_in.rows


def _by_method(units: list[tuple[str, int]], backwards: bool) -> dict[str, list[int]]:
    """Every other job goes backwards, so that on a first run two jobs compile different kernels."""
    groups = [(name, [split for _, split in group]) for name, group in itertools.groupby(units, lambda unit: unit[0])]
    return dict(reversed(groups) if backwards else groups)
