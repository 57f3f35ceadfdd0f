"""A point of a run's sweep: the settings and the protocol at its values, and what sweep.csv has of its splits."""

import sys
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from smilebench._errors import SetupError
from smilebench._files import unguard
from smilebench.api.definitions import written
from smilebench.config.methods import Method
from smilebench.config.model import as_text
from smilebench.config.protocol import Protocol
from smilebench.config.settings import Settings
from smilebench.metrics import METRICS
from smilebench.pipeline.inspection import parameters_named
from smilebench.store.records import Fit, Origin
from smilebench.store.scores import column_types, fit_of


@dataclass(frozen=True)
class StoredPoint:
    """One method on one dataset, at one value of each swept key."""

    values: dict[str, Any]
    rows: pd.DataFrame  # of sweep.csv, one for each split

    @classmethod
    def find(cls, sweep: pd.DataFrame | None, dataset: str, method: str, given: Mapping[str, Any]) -> "StoredPoint":
        """The point with the `given` values, or an error that says which points there are."""
        if sweep is None:
            raise SetupError("This run has no sweep, and so no points.")
        keys = [column for column in sweep.columns if column not in column_types() and column not in METRICS]
        if not isinstance(given, Mapping) or set(given) != set(keys):
            raise SetupError(f"point must be a dict with a value for {' and '.join(keys)}, not {given!r}.")
        values, rows = written(given), sweep[(sweep["dataset"] == dataset) & (sweep["method"] == method)]
        if rows.empty:
            raise SetupError(f"The sweep does not have {method} on {dataset}.")
        for key, value in values.items():
            matches = [_is_read_from(stored, value) for stored in rows[key]]
            if not any(matches):
                swept = ", ".join(map(str, rows[key].unique()))
                raise SetupError(f"The sweep has {key} = {swept}, but not {as_text(value)}.")
            rows = rows[matches]
        return cls(values, rows)

    def protocol(self, of_table: Protocol) -> Protocol:
        """The dataset's, at this point."""
        return replace(of_table, **{key: value for key, value in self.values.items() if key in vars(of_table)})

    def settings(self, method: Method) -> Settings:
        """The method's, at this point."""
        settings, prefix = method.settings, f"{method.name}."
        params = {key.removeprefix(prefix): value for key, value in self.values.items() if key.startswith(prefix)}
        if "n_components" in self.values:
            found = parameters_named("n_components", {method.name: settings}, sys.path)[method.name]
            params |= dict.fromkeys(found or [], self.values["n_components"])
        if k := params.pop("neighbors", None):
            settings = replace(settings, neighbors=[k] if settings.predicts else [])
        return settings.with_fixed(params)

    def fit(self, split: int) -> Fit:
        """The scores and the choice of one split."""
        for row in self.rows[self.rows["split"] == split].itertuples():
            if row.status != "ok":
                raise SetupError(f"Split {split} has no result at this point. {row.reason}")
            return fit_of(row, Origin())
        raise SetupError(f"The sweep has no split {split}.")


def _is_read_from(stored: Any, value: Any) -> bool:
    """A column of sweep.csv is read as numbers if it has nothing else, and otherwise as text."""
    return unguard(stored) == as_text(value) if isinstance(stored, str) else stored == value
