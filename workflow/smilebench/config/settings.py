"""`Settings`: how one method is tuned and fitted."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from smilebench.config.values import LivePath, estimators_in, holds_live_values

Grid = dict[str, list[Any]]

# What a finished split depends on
RESULT_SETTINGS = ("estimator", "rule", "params", "grid", "neighbors", "keeps", "sample", "tuning_metric")


@dataclass(frozen=True)
class Settings:
    """How a method is fitted. docs/configuration.md describes the fields."""

    estimator: str | None = None
    rule: str | None = None
    params: dict[str, Any] = field(default_factory=dict)
    grid: Grid | list[Grid] = field(default_factory=dict)
    neighbors: list[int] = field(default_factory=list)  # empty: no k-NN; one value: fixed; more: tuned
    time_limit: float | None = None
    limits: dict[str, int] = field(default_factory=dict)
    keeps: list[str] | None = None
    sources: list[str] = field(default_factory=list)
    sample: int | None = None
    tuning_metric: str = "accuracy"  # the config's, if there is anything to tune
    map_metrics: list[str] = field(default_factory=list)  # those to compute from the mapped test rows
    distance: str = "euclidean"  # the protocol's, like `predicts`
    predicts: bool = True

    @property
    def grids(self) -> list[Grid]:
        return self.grid if isinstance(self.grid, list) else [self.grid]

    @property
    def ks(self) -> Sequence[int | None]:
        """The values of k to try; a classifier has the one value None."""
        return self.neighbors or (None,)

    @property
    def is_tuned(self) -> bool:
        choices: list[list[Any]] = [self.grids, self.neighbors, *self.grids[0].values()]
        return any(len(values) > 1 for values in choices)

    @property
    def is_live(self) -> bool:
        """Whether it holds an object that `evaluate` was handed."""
        return holds_live_values([self.estimator, self.params, self.grid])

    @property
    def is_imported(self) -> bool:
        """Whether it is a user's by import path. It then runs in a new process, which has the files as they are now."""
        return self.is_users and not (self.rule or self.is_live)

    @property
    def is_users(self) -> bool:
        """Whether it runs code other than ours, scikit-learn's and metric-learn's."""
        if self.rule or isinstance(self.estimator, LivePath):
            return True
        paths = [str(self.estimator), *estimators_in([self.params, self.grid])]
        return any(path.partition(".")[0] not in ("smilebench", "sklearn", "metric_learn") for path in paths)
