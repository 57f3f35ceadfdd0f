"""Search spaces: grids whose parameters take lists or ranges, and the candidates that they give."""

import json
import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice, product, zip_longest
from typing import Any

import numpy as np

Params = dict[str, Any]
Values = list[Any] | dict[str, list[Any]]  # a list, or a range as it is written: {log: [0.01, 1000]}
Grid = dict[str, Values]

RANGE_KINDS = ("log", "uniform", "integers")
_REFINEMENTS = 7  # designs, each twice as fine as the last, that may make up for candidates which came out equal


@dataclass(frozen=True)
class Range:
    """The numbers from `low` to `high`, both included."""

    kind: str  # one of RANGE_KINDS
    low: float
    high: float

    @classmethod
    def of(cls, written: dict[str, list[Any]]) -> "Range":
        ((kind, (low, high)),) = written.items()
        return cls(kind, low, high)

    def at(self, share: float) -> float:
        """The value this share of the way from `low` to `high`: a whole number, or one of three digits."""
        if self.kind == "integers":
            return int(self.low) + int(share * (self.high - self.low + 1))
        if self.kind == "log":
            value = self.low ** (1 - share) * self.high**share
        else:
            value = self.low * (1 - share) + self.high * share
        return float(min(max(float(f"{value:.3g}"), self.low), self.high))

    def in_words(self) -> str:
        """Such as "0.01 to 1000 on a log scale"."""
        ends = f"{self.low:g} to {self.high:g}"
        return {"log": f"{ends} on a log scale", "uniform": ends, "integers": f"the integers {ends}"}[self.kind]


@dataclass(frozen=True)
class Space:
    """All that tuning tries of one method on one dataset, but for k."""

    grids: list[Grid]
    first_candidates: list[Params]  # a built-in space's fixed ones, which count within the budget
    budget: int  # shared by the grids that have a range

    @property
    def ranged_grids(self) -> list[Grid]:
        return [grid for grid in self.grids if has_range(grid)]

    @property
    def offers_a_choice(self) -> bool:
        """Whether there is more than one candidate. It lists none, which for a large grid would be slow."""
        if self.ranged_grids or len(self.grids) > 1 or any(len(values) > 1 for values in self.grids[0].values()):
            return True
        return len(self.candidates()) > 1

    def candidates(self) -> list[Params]:
        """The fixed ones, then every combination of each grid of lists, then those spread over the ranges."""
        first = _distinct(self.first_candidates)[: self.budget or None]
        listed = [params for grid in self.grids if not has_range(grid) for params in _combinations(grid)]
        fixed = _distinct([*first, *listed])
        drawn = _drawn(self.ranged_grids, max(self.budget - len(first), 0), fixed)
        return [dict(sorted(params.items())) for params in (*fixed, *drawn)]

    def useful_budget(self) -> int:
        """The budget as far as it can matter: 0 without a range, and no more than there are candidates."""
        if not self.ranged_grids:
            return 0
        sizes = [math.prod(map(_count, grid.values())) for grid in self.ranged_grids]
        return int(min(self.budget, len(self.first_candidates) + sum(sizes)))


def has_range(grid: Grid) -> bool:
    """Whether a budget decides the grid's candidates."""
    return any(isinstance(values, dict) for values in grid.values())


def values_in_words(values: Values) -> str:
    """A parameter's list or range, for a footnote."""
    return Range.of(values).in_words() if isinstance(values, dict) else ", ".join(map(str, values))


def _count(values: Values) -> float:
    if isinstance(values, list):
        return len(values)
    span = Range.of(values)
    return span.high - span.low + 1 if span.kind == "integers" else math.inf


def _combinations(grid: Grid) -> list[Params]:
    names = sorted(grid)
    return [dict(zip(names, values, strict=True)) for values in product(*(grid[name] for name in names))]


def _distinct(candidates: Iterable[Params]) -> list[Params]:
    return list({json.dumps(params, sort_keys=True): params for params in candidates}.values())


def _drawn(grids: list[Grid], count: int, taken: list[Params]) -> list[Params]:
    """`count` new candidates, if there are as many, from each grid in turn. Smaller values come first, to win ties."""
    streams = []
    for place, grid in enumerate(grids):
        share = len(range(place, count, len(grids)))
        streams.append(_spread(grid, max(share, 1)))
    in_turn = filter(None, chain.from_iterable(zip_longest(*streams)))
    return sorted(islice(_new(in_turn, taken), count), key=_in_order)


def _new(candidates: Iterable[Params], taken: list[Params]) -> Iterator[Params]:
    seen = list(taken)
    for params in candidates:
        if params not in seen:
            seen.append(params)
            yield params


def _in_order(params: Params) -> list[tuple[str, float, str]]:
    """Numbers ascending, then the rest."""
    return [
        (name, value, "") if isinstance(value, int | float) else (name, math.inf, json.dumps(value, sort_keys=True))
        for name, value in sorted(params.items())
    ]


def _spread(grid: Grid, count: int) -> Iterator[Params]:
    """`count` candidates that cover the grid evenly, and after them ever more."""
    varied = sorted(name for name, values in grid.items() if _count(values) > 1)  # a fixed one must not move the rest
    for refinement in range(_REFINEMENTS):
        for point in _design(count * 2**refinement, len(varied)):
            shares = dict(zip(varied, point.tolist(), strict=True))
            yield {name: _value_at(values, shares.get(name, 0)) for name, values in grid.items()}


def _value_at(values: Values, share: float) -> Any:
    return Range.of(values).at(share) if isinstance(values, dict) else values[int(share * len(values))]


def _design(count: int, dimensions: int) -> np.ndarray:
    """Sobol' points in the unit cube, each moved to the middle of one of `count` equal parts of every axis.

    A few points of the plain sequence can leave a decade of a range without a candidate.
    """
    from scipy.stats import qmc

    points = qmc.Sobol(dimensions, seed=0).random_base2(math.ceil(math.log2(count)))[:count]
    return (points.argsort(axis=0).argsort(axis=0) + 0.5) / count
