"""What cross-validation chose, and whether a grid was too narrow."""

import json
import math
from collections import Counter
from dataclasses import dataclass
from typing import Any

import pandas as pd

from smilebench.config.model import shown
from smilebench.config.spaces import Space
from smilebench.reporting.results import Results


@dataclass(frozen=True)
class Choices:
    """One tuned parameter of one method. Values are as a config file spells them."""

    method: str
    parameter: str
    grid: list[str]
    edges: dict[str, str]  # "smallest" or "largest", by value; empty unless the grid is a list of numbers
    by_dataset: dict[str, Counter[str]]  # how many splits chose each value

    @property
    def counts(self) -> Counter[str]:
        return sum(self.by_dataset.values(), Counter())

    def crowded_edge(self, counts: Counter[str] | None = None) -> str | None:
        """The edge that more than half of the splits chose."""
        counts = self.counts if counts is None else counts
        return next((value for value in self.edges if 2 * counts[value] > counts.total()), None)

    def crowded_datasets(self) -> list[str]:
        return [name for name, counts in self.by_dataset.items() if self.crowded_edge(counts)]

    def at_edges(self) -> int:
        return sum(self.counts[value] for value in self.edges)


def chosen_values(results: Results) -> list[Choices]:
    """What was chosen for each tuned parameter of each method."""
    found = []
    for method, info in results.method_info.items():
        spaces = searched_spaces(results, method).values()
        values: dict[str, list[Any]] = {"neighbors": list(info.neighbors)}
        for candidate in (candidate for space in spaces for candidate in space.candidates()):
            for parameter, value in candidate.items():
                values.setdefault(parameter, []).append(value)
        has_ranges = any(space.ranged_grids for space in spaces)
        rows = results.ok[results.ok["method"] == method]
        chosen = [(row.dataset, json.loads(row.params or "{}")) for row in rows.itertuples()]
        for parameter, tried in values.items():
            by_dataset: dict[str, Counter[str]] = {}
            for dataset, choice in chosen:
                if parameter in choice:
                    by_dataset.setdefault(dataset, Counter())[shown(choice[parameter])] += 1
            # A range is sampled, so its smallest and largest candidates say nothing of its ends.
            is_sampled = has_ranges and parameter != "neighbors"
            spelled = list(dict.fromkeys(map(shown, sorted(tried, key=_size) if is_sampled else tried)))
            if len(spelled) > 1 and by_dataset:
                edges = {} if is_sampled else _edges(parameter, tried)
                found.append(Choices(method, parameter, spelled, edges, by_dataset))
    return found


def searched_spaces(results: Results, method: str) -> dict[bool, Space]:
    """The method's spaces on this run's datasets, by whether those are wide."""
    widths = {bool(source.summary and source.summary.is_wide) for source in results.provenance.datasets}
    return {is_wide: results.method_info[method].settings.space(is_wide) for is_wide in sorted(widths)}


def _size(value: Any) -> float:
    return value if type(value) in (int, float) else math.inf


def _edges(parameter: str, values: list[Any]) -> dict[str, str]:
    numbers = {value for value in values if type(value) in (int, float)}
    edges = {min(numbers): "smallest", max(numbers): "largest"} if len(numbers) > 1 else {}
    if parameter.endswith("neighbors"):
        edges.pop(1, None)  # no grid could go below it
    return {shown(value): side for value, side in edges.items()}


def choices_frame(all_choices: list[Choices]) -> pd.DataFrame:
    """The rows of statistics/choices.csv."""
    rows = [
        (choices.method, choices.parameter, dataset, value, counts[value], choices.edges.get(value, ""))
        for choices in all_choices
        for dataset, counts in choices.by_dataset.items()
        for value in choices.grid
    ]
    return pd.DataFrame(rows, columns=["method", "parameter", "dataset", "value", "n_splits", "edge"])
