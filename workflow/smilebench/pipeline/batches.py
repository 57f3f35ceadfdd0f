"""Deal the due splits to jobs. Starting one takes seconds, so built-in methods share them, and so do small datasets."""

import itertools
import math
from collections import defaultdict
from dataclasses import dataclass, replace

from smilebench._files import slug
from smilebench.config.methods import Method
from smilebench.config.sources import Source
from smilebench.pipeline.cells import Cell

_FEWEST_SPLITS = 3  # that are worth a shared job


@dataclass(frozen=True)
class Batch:
    """One job's work: the splits that these cells have as `due`."""

    name: str
    cells: list[Cell]
    diagnostics: bool = False  # the theory's, in place of splits

    @property
    def datasets(self) -> list[str]:
        return list(dict.fromkeys(cell.dataset for cell in self.cells))


def deal(
    cells: list[Cell], sources: dict[str, Source], methods: dict[str, Method], cores: int, prefix: str = ""
) -> list[Batch]:
    """The jobs that fit these cells' due splits on so many cores."""
    jobs: list[tuple[str, list[Cell]]] = []
    pools: dict[tuple[str, str | None], list[Cell]] = defaultdict(list)
    for cell in (cell for cell in cells if cell.due):
        method, splits = methods[cell.method], list(cell.due)
        if method.splits_per_job or method.settings.rule:
            step = method.splits_per_job or len(splits)
            parts = (splits[first : first + step] for first in range(0, len(splits), step))
            jobs += [(f"{slug(cell.dataset)}-{slug(cell.method)}", [_with_only(cell, part)]) for part in parts]
        else:
            place = "small" if sources[cell.dataset].is_small else slug(cell.dataset)
            pools[place, slug(cell.method) if method.settings.is_users else None].append(cell)
    sizes = {key: sum(sources[cell.dataset].rough_rows * len(cell.due) for cell in pool) for key, pool in pools.items()}
    for (place, owner), pool in pools.items():
        n_jobs = math.ceil(cores * sizes[place, owner] / sum(sizes[key] for key in pools if key[1] == owner))
        parts_of_pool = [pool[job::n_jobs] for job in range(n_jobs)] if owner else _by_splits(pool, n_jobs)
        jobs += [(f"{place}-{owner or 'shared'}", part) for part in parts_of_pool if part]
    return [Batch(f"{prefix}{name}-{number}", part) for number, (name, part) in enumerate(jobs)]


def _by_splits(cells: list[Cell], most_jobs: int) -> list[list[Cell]]:
    """Dealt in turn, each job has a like share of every cell, so that no cost need be guessed."""
    units = [(cell, split) for cell in cells for split in cell.due]
    n_jobs, jobs = min(most_jobs, math.ceil(len(units) / _FEWEST_SPLITS)), []
    for job in range(n_jobs):
        groups = itertools.groupby(units[job::n_jobs], lambda unit: unit[0])
        share = [_with_only(cell, [split for _, split in group]) for cell, group in groups]
        # Every other job goes backwards, so that on a first run two jobs compile different kernels.
        jobs.append(share[::-1] if job % 2 else share)
    return jobs


def _with_only(cell: Cell, splits: list[int]) -> Cell:
    return replace(cell, due=dict.fromkeys(splits, ""), stored={}, reused={})
