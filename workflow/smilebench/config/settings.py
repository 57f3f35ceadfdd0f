"""`Settings`: how one method is tuned and fitted."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from smilebench.config.protocol import Protocol
from smilebench.config.spaces import Grid, Params, Space
from smilebench.config.values import LivePath, estimators_in, holds_live_values

SPACE_KEYS = ("grid", "first_candidates", "wide_grid", "wide_first_candidates")

# What a finished split depends on
RESULT_SETTINGS = (
    "estimator",
    "rule",
    "params",
    *SPACE_KEYS,
    "budget",
    "wide_budget",
    "neighbors",
    "keeps",
    "sample",
    "preprocessing",
    "tuning_metric",
)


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
    metrics_at_fit: list[str] = field(default_factory=list)  # those to compute from its map or its class scores
    distance: str = "euclidean"  # the protocol's, like `predicts`
    predicts: bool = True
    # With `grid`, these make the Space. The plan reads no data, so it holds those for wide data too.
    first_candidates: list[Params] = field(default_factory=list)
    budget: int = 0  # 0 without a range
    wide_grid: Grid | list[Grid] | None = None  # None: `grid` and `first_candidates` serve there too
    wide_first_candidates: list[Params] = field(default_factory=list)
    wide_budget: int = 0
    preprocessing: list[str] | None = None  # in place of the dataset's steps
    in_users_terms: bool = True  # False in a stored run whose parameters name class codes and coded columns

    def protocol_on(self, shared: Protocol) -> Protocol:
        """A dataset's protocol, as this method meets it."""
        return shared if self.preprocessing is None else replace(shared, preprocessing=tuple(self.preprocessing))

    def with_fixed(self, params: Params) -> "Settings":
        """The same, with these parameters at one value each. The rest of the spaces is still tuned."""
        # `params` only describe an object, but a candidate's values are set on it.
        in_candidates = params if isinstance(self.estimator, LivePath) else {}
        in_grids = {name: [value] for name, value in in_candidates.items()}

        def changed(parts: Any, added: dict[str, Any]) -> list[dict[str, Any]]:
            listed = parts if isinstance(parts, list) else [parts]
            return [{name: part[name] for name in part if name not in params} | added for part in listed]

        return replace(
            self,
            params=self.params | params,
            grid=changed(self.grid, in_grids),
            first_candidates=changed(self.first_candidates, in_candidates),
            wide_grid=None if self.wide_grid is None else changed(self.wide_grid, in_grids),
            wide_first_candidates=changed(self.wide_first_candidates, in_candidates),
        )

    def space(self, is_wide: bool) -> Space:
        """What is tuned on a dataset that is wide, or is not."""
        if not is_wide:
            return Space(self.grids, self.first_candidates, self.budget)
        if self.wide_grid is None:
            return Space(self.grids, self.first_candidates, self.wide_budget)
        grids = self.wide_grid if isinstance(self.wide_grid, list) else [self.wide_grid]
        return Space(grids, self.wide_first_candidates, self.wide_budget)

    def candidates(self, is_wide: bool) -> list[Params]:
        """The parameters to try, in the order in which they win ties. An untuned method has one candidate."""
        return self.space(is_wide).candidates()

    @property
    def grids(self) -> list[Grid]:
        return self.grid if isinstance(self.grid, list) else [self.grid]

    @property
    def ks(self) -> Sequence[int | None]:
        """The values of k to try; a classifier has the one value None."""
        return self.neighbors or (None,)

    @property
    def is_tuned(self) -> bool:
        """Whether there is a k or a candidate to choose, on some dataset."""
        return len(self.neighbors) > 1 or any(self.space(is_wide).offers_a_choice for is_wide in (False, True))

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
